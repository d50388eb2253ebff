#pragma once

#include <functional>

namespace weft::build {

/// Runs Body on a detached thread that takes none of the host's signals. It may use the CPUs of the host's main
/// thread, even if a pinned worker started it. Returns false if the system has no more threads.
bool startServiceThread(const char *Name, std::function<void()> Body);

/// How many CPUs such a thread may use.
unsigned serviceCpuCount();

} // namespace weft::build
