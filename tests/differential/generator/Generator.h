#pragma once

#include "Case.h"
#include "generator/Construct.h"

namespace weft::differential {

struct GeneratedCase {
  Case Test;
  ConstructCounts Constructs{};
};

/// Writes a kernel that ends, does not race and has one right result, and some launches of it.
/// Signals that are merely volatile work, but the checks rightly take them for races.
enum class Signals : uint8_t { AtomicOrVolatile, Atomic };

GeneratedCase generateCase(uint64_t Seed, Signals Allowed = Signals::AtomicOrVolatile);

} // namespace weft::differential
