#pragma once

#include <functional>
#include <vector>

namespace weft {

/// Runs Body on a detached thread that takes none of the host's signals. It may use the CPUs of the host's main
/// thread, even if a pinned worker started it. Returns false if the system has no more threads.
bool startServiceThread(const char *Name, std::function<void()> Body);

/// The CPUs that such a thread may use, in ascending order.
std::vector<unsigned> serviceCpus();
unsigned serviceCpuCount();

} // namespace weft
