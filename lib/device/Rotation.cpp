#include "Rotation.h"

#include "Pool.h"
#include "weft/device/Machine.h"

#include <algorithm>
#include <mutex>
#include <sched.h>
#include <utility>

namespace weft::device {
namespace {

/// A turn ends once the group has come back this often with no work-item fewer waiting.
constexpr unsigned CallsInTurn = 4;
/// Of so many calls in a row that get nowhere, one lets the lanes go one by one.
constexpr unsigned CallsInStep = 16;
/// More groups start once each has had this many turns and none has finished.
constexpr uint64_t TurnsBeforeGrowing = 16;
/// Past so many groups, what they wait for is more often a slow group than one that has not started. So their number
/// then doubles only now and then.
constexpr uint64_t QuickGroups = 64, GrowthNanoseconds = 10'000'000;
constexpr uint64_t ItemsInClaim = 1024, MostGroupsInClaim = 128;
constexpr uint64_t MostArenaBytes = uint64_t{256} << 20;

/// What a thread does for the rest of the process while none of its groups finishes.
class Courtesy {
public:
  void afterTurn(const std::function<void()> &WhileHeld) {
    const uint64_t Now = now();
    if (Now - std::exchange(LastTurn, Now) > BriefTurnNanoseconds) {
      SpinningSince = Now;
    } else if (Now - SpinningSince > SpinningNanoseconds) {
      // The thread that this one waits for may need its CPU.
      sched_yield();
      LastTurn = 0;
    }
    if (HeldSince == 0) {
      HeldSince = Now;
    } else if (Now - HeldSince > HeldNanoseconds) {
      // The launch may be waiting for a command that finds no worker free.
      Pool::get().relieve(std::exchange(HeldSince, Now));
      WhileHeld();
    }
  }

private:
  static constexpr uint64_t BriefTurnNanoseconds = 20'000, SpinningNanoseconds = 50'000, HeldNanoseconds = 10'000'000;

  uint64_t LastTurn = 0;
  uint64_t SpinningSince = 0;
  uint64_t HeldSince = 0;
};

} // namespace

uint64_t Rotation::mostAtOnce(size_t ArenaBytes) {
  return std::max<uint64_t>(MostArenaBytes / ArenaBytes, workerBudget().Count);
}

Rotation::Rotation(Groups Given) : Launch(std::move(Given)) {
  const uint64_t FairShare = std::min(Launch.Count, mostAtOnce(Launch.ArenaBytes)) / (16 * Launch.Threads);
  const uint64_t Worthwhile = std::min(ItemsInClaim / Launch.ItemsEach, MostGroupsInClaim);
  ClaimSize = Launch.IsRepeatable ? 1 : std::max<uint64_t>(std::min(FairShare, Worthwhile), 1);
}

abi::WaitRecord &Rotation::recordOf(const Group &Each) const {
  return *reinterpret_cast<abi::WaitRecord *>(Each.Arena.data() + Launch.RecordOffset);
}

void Rotation::serve() noexcept {
  Hand Own;
  Claim Places;
  while (takeQueued(Own) || start(Own, Places)) {
    for (Courtesy ToOthers; !takeTurn(Own.front()); ToOthers.afterTurn(Launch.WhileHeld))
      giveWay(Own, Places);
    if (++Places.Finished; Places.Next == Places.End)
      report(Places);
  }
}

void Rotation::report(Claim &Places) {
  if (Places.Finished != 0)
    Finished.fetch_add(std::exchange(Places.Finished, 0), std::memory_order_relaxed);
}

/// Uses the arena in the hand, if there is one.
bool Rotation::start(Hand &Own, Claim &Places) try {
  if (Places.Next == Places.End && Claimed.load(std::memory_order_relaxed) >= Launch.Count)
    return false;
  if (Own.empty())
    Own.push_back({Allocation(Launch.ArenaBytes)});
  if (Places.Next == Places.End) {
    const uint64_t Size = ClaimSize.load(std::memory_order_relaxed);
    Places.Next = std::min(Claimed.fetch_add(Size, std::memory_order_relaxed), Launch.Count);
    Places.End = std::min(Places.Next + Size, Launch.Count);
    if (Places.Next == Places.End)
      return false;
  }
  Group &New = Own.front();
  New.Number = Launch.Start(Places.Next++, New.Arena.data());
  New.IdleCalls = 0;
  recordOf(New) = {};
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

bool Rotation::takeQueued(Hand &Own) {
  if (!HasQueued.load(std::memory_order_relaxed))
    return false;
  Hand Taken;
  const std::lock_guard Guard(Lock);
  if (Queue.empty())
    return false;
  Taken.splice(Taken.end(), Queue, Queue.begin());
  HasQueued.store(!Queue.empty(), std::memory_order_relaxed);
  Own.swap(Taken);
  return true;
}

/// Returns whether the group has finished.
bool Rotation::takeTurn(Group &Own) {
  abi::WaitRecord &Record = recordOf(Own);
  for (unsigned Calls = 0; Calls < CallsInTurn;) {
    Record.OneByOne = (Own.IdleCalls + 1) % CallsInStep == 0;
    const abi::WaitRecord Before = Record;
    Launch.Run(Own.Number, Own.Arena.data());
    if (Record.Place == 0)
      return true;
    const bool HasAdvanced = Record.Place == Before.Place && Record.Items < Before.Items;
    Own.IdleCalls = HasAdvanced || Record.Place != Before.Place ? 0 : Own.IdleCalls + 1;
    if (!HasAdvanced) {
      ++Calls;
      pauseProcessor();
    }
  }
  return false;
}

/// Leaves in the hand the group whose turn is next, which may be the same.
void Rotation::giveWay(Hand &Own, Claim &Places) {
  report(Places);
  if (ClaimSize.load(std::memory_order_relaxed) != 1)
    ClaimSize.store(1, std::memory_order_relaxed);
  const bool HasClaimed = Places.Next != Places.End;
  if (!HasClaimed && !HasQueued.load(std::memory_order_relaxed) &&
      Claimed.load(std::memory_order_relaxed) >= Launch.Count)
    return;
  Hand New;
  const bool IsNew = (HasClaimed || wantsAnother()) && start(New, Places);
  const std::lock_guard Guard(Lock);
  Queue.splice(Queue.end(), Own);
  Hand &Source = IsNew ? New : Queue;
  Own.splice(Own.end(), Source, Source.begin());
  HasQueued.store(!Queue.empty(), std::memory_order_relaxed);
}

bool Rotation::wantsAnother() {
  const std::lock_guard Guard(Lock);
  const uint64_t Done = Finished.load(std::memory_order_relaxed), Now = now();
  const uint64_t Running = Claimed.load(std::memory_order_relaxed) - Done;
  if (std::exchange(FinishedBefore, Done) != Done || IdleTurns == 0) {
    IdleTurns = 0;
    IdleSince = Now;
  }
  if (++IdleTurns > TurnsBeforeGrowing * Running &&
      (Launch.IsRepeatable || Running < std::max<uint64_t>(QuickGroups, workerBudget().Count) ||
       Now - IdleSince > GrowthNanoseconds)) {
    Wanted = Running;
    IdleTurns = 0;
  }
  if (Wanted == 0 || Running >= mostAtOnce(Launch.ArenaBytes)) {
    Wanted = 0;
    return false;
  }
  --Wanted;
  return true;
}

} // namespace weft::device
