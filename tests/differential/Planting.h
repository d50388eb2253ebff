#pragma once

#include "Case.h"
#include "Random.h"

#include <optional>

namespace weft::differential {

struct PlantedCase {
  Case Test;
  std::string Change; ///< In words.
};

/// Removes one barrier, or shifts one index by one. The result need not have a bug. Gives nothing if there is no such
/// place.
std::optional<PlantedCase> plantBug(const Case &Correct, Random &Dice);

} // namespace weft::differential
