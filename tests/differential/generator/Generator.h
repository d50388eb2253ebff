#pragma once

#include "Case.h"
#include "generator/Construct.h"

namespace weft::differential {

struct GeneratedCase {
  Case Test;
  ConstructCounts Constructs{};
};

/// Writes a kernel that ends, does not race and has one right result, and some launches of it.
GeneratedCase generateCase(uint64_t Seed);

} // namespace weft::differential
