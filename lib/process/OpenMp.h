#pragma once

#include <vector>

namespace weft {

/// Under OMP_PROC_BIND an OpenMP runtime binds the main thread to one of its places, which it has cut from the CPUs
/// that the process started with. If Bound is such a place, this gives the CPUs of all of them, and otherwise Bound.
std::vector<unsigned> cpusBeforeOpenMpBinding(const std::vector<unsigned> &Bound);

} // namespace weft
