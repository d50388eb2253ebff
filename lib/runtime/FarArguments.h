#pragma once

namespace weft {

class Kernel;

/// Whether an argument holds the distance from a pointer argument to another block of shared memory, which is too far
/// for the offsets of the usual variant.
bool holdsFarDistance(const Kernel &Launched);

} // namespace weft
