// Which commands follow which, by the queues' rules and by what the host has waited for.
#include "Ledger.h"

#include "../Shadows.h"
#include "weft/device/Scheduler.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace weft::check::host {

struct QueueOrder {
  explicit QueueOrder(size_t Count) : Lanes(Count) { Books()->Lanes += Lanes; }
  ~QueueOrder() { Books()->Lanes -= Lanes; }

  size_t Lanes;
  Past Everything;
  Past Barrier;
  std::shared_ptr<Step> Newest; ///< Keeps it for Storage::LastUser.
};

namespace {

const char *verbOf(abi::Touch How) { return abi::isWrite(How) ? "writes" : "reads"; }

std::string spell(const Access &Touched, ByteRange Bytes) {
  if (!Touched.Where)
    return std::to_string(Bytes.size()) + " bytes of the host's memory";
  return std::to_string(Bytes.size()) + " bytes at offset " +
         std::to_string(Bytes.Start - Touched.Where->range().Start) + " in " + Touched.Where->spell();
}

void checkPair(Books &All, const Step &First, const Step &Second) {
  if (Second.Follows.holds(First.Number))
    return;
  for (const Access &Own : Second.Accesses)
    for (const Access &Other : First.Accesses) {
      if (Own.Where != Other.Where || !conflict(Own.How, Other.How) ||
          (Own.Where && Own.Where->Kind == NewStorage::Reach::Atomic))
        continue;
      if (const std::optional<ByteRange> Common = Own.Bytes.firstInCommon(Other.Bytes))
        return All.complain({abi::Check::Ordering,
                             Second.Kernel,
                             Second.spell() + ' ' + verbOf(Own.How) + ' ' + spell(Own, *Common) +
                                 ", and nothing orders it with another command",
                             {{"", Second.Call}, {First.spell() + ' ' + verbOf(Other.How) + " them", First.Call}}});
    }
}

void checkOrder(Books &All, Step &Ended) {
  while (!All->Recent.empty() &&
         (All->Recent.size() >= Past::Window || All->Recent.front()->Number + Past::Window < Ended.Number)) {
    All->Recent.front()->Accesses = {};
    All->Recent.pop_front();
  }
  for (const std::shared_ptr<Step> &Other : All->Recent)
    Other->Number < Ended.Number ? checkPair(All, *Other, Ended) : checkPair(All, Ended, *Other);
  All->Recent.push_back(Ended.weak_from_this().lock());
}

} // namespace

std::shared_ptr<QueueOrder> newQueueOrder(bool IsInOrder) { return std::make_shared<QueueOrder>(IsInOrder ? 1 : 2); }

std::shared_ptr<Step> enqueue(QueueOrder &Order, const Enqueued &Call) {
  const auto Own = std::make_shared<Step>();
  Own->Command = Call.Command;
  Own->Call = captureStack();
  Books All;
  inspectBait(All, /*IsLast=*/false);
  Own->Number = ++All->Steps;
  Clock = Own->Number;
  Own->Follows = All->Observed;
  Own->Follows.add(Call.FollowsAllOlder ? Order.Everything : Order.Barrier);
  for (const Step *Earlier : Call.Waits)
    Own->Follows.add(Earlier->Follows);
  Own->Follows.add(Own->Number);
  Order.Everything.add(Own->Follows);
  if (Call.IsBarrier)
    Order.Barrier = Own->Follows;
  Order.Newest = Own;

  std::erase_if(All->Gates, [&](const auto &Gate) { return Gate->HasEnded && All->Observed.holds(Gate->Number); });
  Own->IsGated = Call.WaitsForUser ||
                 std::ranges::any_of(All->Gates, [&](const auto &Gate) { return Own->Follows.holds(Gate->Number); });
  All->Unended += Own->IsGated ? 0 : 1;
  // One that is a window old stands for all that are newer.
  if (Call.WaitsForUser && All->Gates.size() <= Past::Window)
    All->Gates.push_back(Own);
  return Own;
}

void declareLaunch(Step &Own, const std::string &Kernel) {
  const Books All;
  Own.Kernel = Kernel;
  ++All->Launches;
}

void declareReach(Step &Own) {
  Books All;
  All->LastReach = Own.Number;
  releaseClaims(All, /*IsChecked=*/true);
}

void noteFill(Step &Own, Box Target) {
  Books All;
  const std::shared_ptr<Storage> Filled = All->storageAt(addressOf(Target.Place.Start));
  Own.Accesses.push_back({Filled, abi::Touch::Write, ByteRanges(Target)});
  if (!Filled)
    return;
  use(All, Own, Filled, /*Reads=*/false, /*Writes=*/true);
  if (hullOf(Target).End <= Filled->range().End)
    forEachRow(Target, [&](std::byte *Row) { Filled->Bytes.markWritten(Filled->offsetOf(Row), Target.Size.RowBytes); });
}

void noteHostWork(Step &Own) {
  observe(Own);
  Books All;
  roam(All, Own);
}

void finish(Step &Own) noexcept try {
  // This goes after the books, which report when they go.
  const std::unique_ptr<Step, void (*)(Step *)> Counted(Own.IsGated ? nullptr : &Own,
                                                        [](Step *) { --Books()->Unended; });
  Books All;
  Own.HasEnded = true;
  All->Roamers -= Own.IsRoaming ? 1 : 0;
  endClaim(All, Own);
  for (const std::shared_ptr<Storage> &Each : std::exchange(Own.Used, {}))
    endUse(All, *Each);
  if (!Own.IsGated && !Own.IsMapping)
    checkAgainstMappings(All, Own);
  if (!Own.IsGated && !Own.Accesses.empty() && asks(abi::Check::Ordering))
    checkOrder(All, Own);
  else
    Own.Accesses = {};
} catch (const std::bad_alloc &) {
  return;
}

void observe(const Step &Ended) noexcept try {
  Books All;
  All->Observed.add(Ended.Follows);
  for (auto Next = All->Claimants.begin(); Next != All->Claimants.end();)
    if (const std::shared_ptr<Step> Owner = *Next++; All->Observed.holds(Owner->Number))
      releaseClaim(All, *Owner, /*IsChecked=*/Owner->Number + Past::Window > All->Steps);
  armBait(All);
} catch (const std::bad_alloc &) {
  return;
}

void settle() noexcept {
  // A kernel may be waiting for the host.
  constexpr std::chrono::seconds Patience{60};
  for (const auto Start = std::chrono::steady_clock::now();
       IsWatching && Books()->Unended != 0 && std::chrono::steady_clock::now() - Start < Patience;) {
    device::flushTasks();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (Books All; IsWatching)
    inspectBait(All, /*IsLast=*/true);
}

void returnHostMemory() noexcept {
  Books All;
  releaseClaims(All, /*IsChecked=*/false);
}

} // namespace weft::check::host
