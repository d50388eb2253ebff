#include "weft/device/Scheduler.h"

#include "Pool.h"

#include "weft/device/Machine.h"

namespace weft::device {
namespace {

/// A caller looks no further for a task of its own; the workers reach those behind.
constexpr size_t SearchDepth = 32;

/// A sub-device's work stays on the sub-device's CPUs.
bool mayRunOnCaller(const Task &Ready) { return Ready.Workers->size() == workerBudget().Count; }

} // namespace

void post(Task &Ready, bool Brief) noexcept { Pool::get().post(Ready, Brief); }

void flushTasks() noexcept {
  if (Pool *Workers = PerProcess<Pool>::ifMade())
    Workers->rouseForWaitingTasks();
}

bool runOwnTasks(const Interest &Own, Task *First) noexcept {
  const auto Mine = [&](const Task &Ready) { return Own.covers(Ready) && mayRunOnCaller(Ready); };
  Pool *Workers = PerProcess<Pool>::ifMade();
  Task *Next = First || !Workers ? First : Workers->inboxOf(Own.Stream, Own.Rank).take(Mine, SearchDepth);
  if (!Next)
    return false;
  while (Next && Mine(*Next))
    Next = Next->run();
  if (Next)
    post(*Next, false);
  return true;
}

uint64_t spinNanoseconds() {
  const Pool *Workers = PerProcess<Pool>::ifMade();
  const bool InTheWay = Workers && !Pool::onWorker() && Workers->isBusy(Pool::seatOfThisThread());
  return workerBudget().MaySpin && !InTheWay ? Pool::SpinNanoseconds : 0;
}

} // namespace weft::device
