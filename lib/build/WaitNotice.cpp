#include "WaitNotice.h"

#include "weft/process/ServiceThread.h"
#include "weft/settings/Settings.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <unistd.h>

namespace weft::build {

using namespace std::chrono_literals;

/// Only its two threads know of it, and a forked child has neither.
struct WaitNotice::Watch {
  static constexpr std::chrono::seconds Interval = 30s;

  void run(std::chrono::seconds Due) {
    std::unique_lock Held(Lock);
    for (; Due == 0s || !Changed.wait_until(Held, Start + Due, [&] { return WaitIsOver; }); Due += Interval)
      dprintf(STDERR_FILENO, "weft: waiting for the compiler to %s (%lld s so far)\n", Subject.c_str(),
              static_cast<long long>(Due.count()));
    HasEnded = true;
    Changed.notify_all();
  }

  void stop() {
    std::unique_lock Held(Lock);
    WaitIsOver = true;
    Changed.notify_all();
    Changed.wait(Held, [&] { return HasEnded; });
  }

  std::string Subject;
  std::chrono::steady_clock::time_point Start = std::chrono::steady_clock::now();
  std::mutex Lock;
  std::condition_variable Changed;
  bool WaitIsOver = false, HasEnded = false;
};

WaitNotice::WaitNotice(std::string Subject) {
  const std::optional<uint32_t> Seconds = settings().BuildNoticeSeconds;
  if (!Seconds || isatty(STDERR_FILENO) == 0)
    return;
  auto Started = std::make_shared<Watch>();
  Started->Subject = std::move(Subject);
  if (startServiceThread("weft-notice", [Started, Due = std::chrono::seconds(*Seconds)] { Started->run(Due); }))
    Watching = std::move(Started);
}

WaitNotice::~WaitNotice() {
  if (Watching)
    Watching->stop();
}

} // namespace weft::build
