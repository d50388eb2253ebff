#pragma once

#include <functional>

namespace weft {

/// Runs Body on a detached thread that takes none of the host's signals. It may use all of hostCpus(), even if a pinned
/// worker started it. Returns false if the system has no more threads.
bool startServiceThread(const char *Name, std::function<void()> Body);

bool onServiceThread();

} // namespace weft
