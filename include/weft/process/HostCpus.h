#pragma once

#include <vector>

namespace weft {

/// The CPUs that the host has been given, in ascending order: those of its main thread, or those that this had before
/// OpenMP bound it to one place. Empty if the system does not say.
std::vector<unsigned> hostCpus();

/// At least 1.
unsigned hostCpuCount();

/// Lets the calling thread run on these CPUs alone. Does nothing if the system refuses.
void bindThisThread(const std::vector<unsigned> &Cpus);

} // namespace weft
