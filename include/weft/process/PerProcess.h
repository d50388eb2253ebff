#pragma once

#include "weft/process/ForkSafe.h"

#include <atomic>

namespace weft {

/// The process's one T, made on first use and reached without a lock. A forked child makes its own. It is never
/// destroyed, as threads may outlive exit().
template <class T> class PerProcess {
public:
  static T &get() {
    if (T *Existing = ifMade()) [[likely]]
      return *Existing;
    const ForkSafe<Creation> Lock;
    if (!ifMade())
      Instance.store(new T, std::memory_order_release);
    return *ifMade();
  }

  static T *ifMade() { return Instance.load(std::memory_order_acquire); }

private:
  struct Creation {
    void forgetParent() {
      if (T *Old = Instance.exchange(nullptr))
        Inherited = Old;
    }
    T *Inherited = nullptr; ///< Still reachable, so that leak checkers stay quiet.
  };

  static inline std::atomic<T *> Instance{nullptr};
};

} // namespace weft
