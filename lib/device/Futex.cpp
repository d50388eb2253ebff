#include "weft/device/Futex.h"

#include <climits>
#include <ctime>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace weft::device {

constexpr uint64_t Second = 1'000'000'000;

uint64_t now() {
  timespec Time{};
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * Second + Time.tv_nsec;
}

void sleepOn(const std::atomic<uint32_t> &Word, uint32_t Expected, uint64_t Nanoseconds) {
  const timespec Limit{static_cast<time_t>(Nanoseconds / Second), static_cast<long>(Nanoseconds % Second)};
  syscall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Expected, Nanoseconds == Forever ? nullptr : &Limit);
}

void wakeAll(const std::atomic<uint32_t> &Word) { syscall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, INT_MAX); }

void SpinLock::lockContended() {
  constexpr uint64_t PatienceNanoseconds = 20'000;
  const auto Taken = [this] {
    return !Held.load(std::memory_order_relaxed) && !Held.exchange(true, std::memory_order_acquire);
  };
  // A holder that takes longer has lost its CPU, maybe to this thread. Yielding would not help one of lower priority.
  while (!spinUntil(Taken, PatienceNanoseconds))
    usleep(1);
}

} // namespace weft::device
