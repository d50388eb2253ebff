#pragma once

#include "Case.h"

namespace weft::differential {

/// Writes a kernel of a shape that some restructuring looks for, with one launch that is large enough for it. Many are
/// near misses, which it must leave alone.
Case generateShape(uint64_t Seed);

} // namespace weft::differential
