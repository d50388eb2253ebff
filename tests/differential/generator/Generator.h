#pragma once

#include "Case.h"
#include "generator/Construct.h"

#include <climits>

namespace weft::differential {

struct GeneratedCase {
  Case Test;
  ConstructCounts Constructs{};
};

/// Signals that are merely volatile work, but the checks rightly take them for races.
enum class Signals : uint8_t { AtomicOrVolatile, Atomic };

/// Writes a kernel that ends, does not race and has one right result, and some launches of it. A body gets no new
/// statement past MostStatements, but finishes those that it has begun.
GeneratedCase generateCase(uint64_t Seed, Signals Allowed = Signals::AtomicOrVolatile, int MostStatements = INT_MAX);

} // namespace weft::differential
