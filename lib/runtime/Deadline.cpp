#include "Deadline.h"

#include "Trace.h"

#include "weft/process/PerProcess.h"
#include "weft/process/ServiceThread.h"
#include "weft/runtime/Error.h"
#include "weft/settings/Settings.h"

#include <cstdio>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace weft {
namespace {

using Clock = std::chrono::steady_clock;

/// As timeout(1) has it.
constexpr int TimedOutStatus = 124;

Clock::time_point dueFromNow() { return Clock::now() + std::chrono::seconds(settings().KernelSeconds); }

struct Watchdog {
  Watchdog() {
    require(startServiceThread("weft-watchdog", [this] { watch(); }), CL_OUT_OF_HOST_MEMORY,
            "the system has no thread to watch kernels");
  }

  /// All launches have the same allowance, so none that starts during a sleep is due before its end.
  [[noreturn]] void watch() {
    for (;;) {
      std::unique_lock Guard(Lock);
      const Clock::time_point Next = Running.empty() ? dueFromNow() : Running.front().Due;
      if (!Running.empty() && Next <= Clock::now()) {
        dprintf(STDERR_FILENO, "weft: %s has run for more than %u s (WEFT_KERNEL_TIMEOUT); ending the process\n",
                Running.front().Launch.c_str(), settings().KernelSeconds);
        flushTrace();
        // A host's ThreadSanitizer would take over _exit, report on our threads, and change the status.
        syscall(SYS_exit_group, TimedOutStatus);
      }
      Guard.unlock();
      std::this_thread::sleep_until(Next);
    }
  }

  std::mutex Lock;
  std::list<Deadline::Entry> Running; ///< Oldest first.
};

} // namespace

Deadline::Deadline(std::string Launch) {
  Watchdog &Dog = PerProcess<Watchdog>::get();
  const std::lock_guard Guard(Dog.Lock);
  Own = Dog.Running.insert(Dog.Running.end(), {dueFromNow(), std::move(Launch)});
}

Deadline::~Deadline() {
  Watchdog &Dog = *PerProcess<Watchdog>::ifMade();
  const std::lock_guard Guard(Dog.Lock);
  Dog.Running.erase(Own);
}

} // namespace weft
