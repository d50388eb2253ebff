// Each workload runs on each driver in a process of its own, so that no driver can disturb, crash or hang another.
#pragma once

#include "Drivers.h"
#include "Workload.h"

#include <sys/types.h>

namespace weft::bench {

/// The worker's answer to a request. The two ends are the same program, so it travels as plain bytes.
struct Reply {
  bool Failed = false;
  double Seconds = 0;
  double Operations = 0;
  double Bytes = 0;
  double NativeSeconds = 0; ///< Zero unless it was asked for, and there is a baseline.
  char Text[2048] = {};     ///< The device's description, or why the request failed.
};

/// The hidden option with which this program starts itself as a worker.
inline constexpr char WorkerOption[] = "--worker";

/// The worker's own side: answers requests until there are no more.
void serveWorkload(const Workload &Served);

class WorkerProcess {
public:
  /// Scratch is a folder for this driver alone, which also holds its cache.
  WorkerProcess(const Driver &Used, const Workload &Served, const std::filesystem::path &Scratch, int TimeoutSeconds);
  WorkerProcess(const WorkerProcess &) = delete;
  ~WorkerProcess();

  /// Runs the workload at least once, and for about that long, and gives the median time of a run. The first request
  /// prepares it. With Check, the result is checked afterwards. Throws if anything fails.
  Reply run(double Seconds, bool Check, bool AlsoNative = false);

private:
  std::string stop();

  int Socket = -1;
  pid_t Id = 0;
};

} // namespace weft::bench
