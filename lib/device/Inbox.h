#pragma once

#include "weft/device/Futex.h"
#include "weft/device/Scheduler.h"

#include <mutex>

namespace weft::device {

/// Ready tasks, oldest first.
class alignas(SharingDistance) Inbox {
public:
  void push(Task &Ready) {
    const uint64_t Now = now();
    const std::lock_guard Guard(Lock);
    Ready.NextReady = nullptr;
    *End = &Ready;
    End = &Ready.NextReady;
    Pushes.store(Pushes.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    if (First == &Ready)
      FilledAt.store(Now);
  }

  /// Removes the first task that is Wanted, looking at no more than Depth.
  template <class Predicate> Task *take(Predicate Wanted, size_t Depth = SIZE_MAX) {
    if (empty())
      return nullptr;
    const std::lock_guard Guard(Lock);
    for (Task **Link = &First; *Link && Depth-- != 0; Link = &(*Link)->NextReady) {
      Task *Found = *Link;
      if (!Wanted(*Found))
        continue;
      *Link = Found->NextReady;
      if (!*Link)
        End = Link;
      if (!First)
        FilledAt.store(0, std::memory_order_relaxed);
      return Found;
    }
    return nullptr;
  }

  template <class Predicate> bool any(Predicate Holds) {
    if (empty())
      return false;
    const std::lock_guard Guard(Lock);
    const Task *Waiting = First;
    while (Waiting && !Holds(*Waiting))
      Waiting = Waiting->NextReady;
    return Waiting != nullptr;
  }

  bool empty() const { return FilledAt.load() == 0; }
  bool filledBefore(uint64_t Time) const {
    const uint64_t Since = FilledAt.load();
    return Since != 0 && Since < Time;
  }
  uint32_t pushes() const { return Pushes.load(std::memory_order_relaxed); }

private:
  SpinLock Lock;
  std::atomic<uint32_t> Pushes{0};
  std::atomic<uint64_t> FilledAt{0}; ///< Zero while it is empty.
  Task *First = nullptr;
  Task **End = &First;
};

} // namespace weft::device
