// The two ways in which Weft's threads wait for each other: briefly by spinning, or asleep in the kernel.
#pragma once

#include "weft/device/Processor.h"

#include <atomic>
#include <cstdint>

namespace weft::device {

/// Nanoseconds of CLOCK_MONOTONIC, which is both the device's and the host's timer.
uint64_t now();

inline constexpr uint64_t Forever = UINT64_MAX;

/// Sleeps if Word still holds Expected. May return early.
void sleepOn(const std::atomic<uint32_t> &Word, uint32_t Expected, uint64_t Nanoseconds = Forever);
void wakeAll(const std::atomic<uint32_t> &Word);

/// Guards a few instructions. Taking it costs one atomic operation, and giving it back none.
class SpinLock {
public:
  void lock() {
    if (Held.exchange(true, std::memory_order_acquire))
      lockContended();
  }
  void unlock() { Held.store(false, std::memory_order_release); }

private:
  void lockContended();

  std::atomic<bool> Held{false};
};

/// Data that different threads write is kept this far apart. Lines are fetched in pairs.
inline constexpr unsigned SharingDistance = 128;

/// Spins until the condition holds, and says whether it came to hold in time.
template <class Condition> bool spinUntil(Condition &&Holds, uint64_t Nanoseconds) {
  if (Holds())
    return true;
  for (const uint64_t Start = now(); now() - Start < Nanoseconds;) {
    pauseProcessor();
    if (Holds())
      return true;
  }
  return false;
}

} // namespace weft::device
