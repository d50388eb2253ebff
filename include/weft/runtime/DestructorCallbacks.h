#pragma once

#include "weft/check/Host.h"
#include "weft/device/Futex.h"

#include <functional>
#include <mutex>
#include <vector>

namespace weft {

/// What the application wants called when an object goes.
class DestructorCallbacks {
public:
  void add(std::function<void()> Callback) {
    const std::lock_guard Guard(Lock);
    Callbacks.push_back(std::move(Callback));
  }

  /// Calls the last one first.
  void run() {
    if (check::host::IsWatching && !Callbacks.empty())
      check::host::returnHostMemory();
    for (; !Callbacks.empty(); Callbacks.pop_back())
      Callbacks.back()();
  }

private:
  device::SpinLock Lock;
  std::vector<std::function<void()>> Callbacks;
};

} // namespace weft
