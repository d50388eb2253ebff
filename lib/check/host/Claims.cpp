// Host memory that a non-blocking command owns until the host has learnt of its end.
#include "Ledger.h"

#include "weft/process/ServiceThread.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

namespace weft::check::host {
namespace {

constexpr size_t MostHeldClaims = 256, MostStagedBytes = size_t{1} << 30;

/// An allocator that hands the memory out again has taken it back, although it may have written nothing there.
bool isFreed(ByteRange Memory) {
  void *volatile Probe = std::malloc(Memory.size());
  const bool IsReused = Memory.overlaps({addressOf(Probe), addressOf(Probe) + Memory.size()});
  std::free(Probe);
  return IsReused;
}

bool isIntact(const Claim &Own) {
  const ByteRange Whole = hullOf(Own.Memory);
  return isMapped(Whole) && digestOf(Own.Memory, Own.Pages.range()) == Own.Digest && !isFreed(Whole);
}

/// Rows lie one after another in a staged copy.
void copyRows(Claim &Own, bool ToHost) {
  std::byte *Next = Own.Staged.data();
  const size_t Bytes = Own.Memory.Size.RowBytes;
  forEachRow(Own.Memory,
             [&](std::byte *Row) { std::memcpy(ToHost ? Row : Next, ToHost ? Next : Row, Bytes), Next += Bytes; });
}

void unstage(Books &All, Claim &Own) {
  if (std::exchange(Own.Staged, {}).data())
    All->StagedBytes -= Own.Memory.Size.bytes();
}

/// Requires: the transfer has ended, and its memory is not held.
void deliver(Books &All, Step &Owner) {
  Claim &Own = *Owner.Claimed;
  if (Own.IsFilled && !Own.IsLost)
    copyRows(Own, /*ToHost=*/true);
  unstage(All, Own);
  const std::shared_ptr<Step> Kept = std::move(*Own.Place);
  All->Claimants.erase(Own.Place);
  Owner.Claimed.reset();
}

/// A host that polls its memory, or sleeps, in place of waiting would otherwise never get it.
void deliverToImpatientHosts() {
  constexpr uint32_t Patience = 4;
  for (;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    Books All;
    for (auto Next = All->Claimants.begin(); Next != All->Claimants.end();) {
      const std::shared_ptr<Step> Owner = *Next++;
      Claim &Own = *Owner->Claimed;
      if (Own.IsHeld && Own.IsFilled && !Own.IsLost &&
          (Own.Pages.range().size() == 0 ? ++Own.Age > Patience : Own.Pages.isTripped()))
        releaseClaim(All, *Owner);
    }
  }
}

void hold(Books &All, Claim &Own) {
  Own.Staged = device::Allocation(Own.Memory.Size.bytes());
  All->StagedBytes += Own.Memory.Size.bytes();
  ++All->HeldClaims;
  Own.IsHeld = true;
  if (!Own.IsTarget)
    copyRows(Own, /*ToHost=*/false);
  else if (hullOf(Own.Memory).size() == Own.Memory.Size.bytes())
    Own.Pages.set(hullOf(Own.Memory), Tripwire::Pages::Private);
  Own.Digest = digestOf(Own.Memory, Own.Pages.range());
  if (Own.IsTarget && Own.Pages.range().Start != hullOf(Own.Memory).Start)
    Own.FirstBytes.set({hullOf(Own.Memory).Start, hullOf(Own.Memory).Start + Own.Memory.Size.RowBytes});
  if (Own.IsTarget && !std::exchange(All->HasCourier, true))
    startServiceThread("weft-courier", deliverToImpatientHosts);
}

/// Returns whether the memory is then free of other transfers.
bool makeWay(Books &All, ByteRange Memory, bool IsTarget) {
  bool IsFree = true;
  for (auto Next = All->Claimants.begin(); Next != All->Claimants.end();) {
    const std::shared_ptr<Step> Owner = *Next++;
    if (const Claim &Other = *Owner->Claimed; (IsTarget || Other.IsTarget) && hullOf(Other.Memory).overlaps(Memory)) {
      releaseClaim(All, *Owner);
      IsFree &= !Owner->Claimed || Owner->Claimed->usesSnapshot();
    }
  }
  return IsFree;
}

} // namespace

bool isQuiet(Books &All, ByteRange Memory) {
  return std::ranges::none_of(All->Claimants, [&](const std::shared_ptr<Step> &Owner) {
    return !Owner->Claimed->usesSnapshot() && hullOf(Owner->Claimed->Memory).overlaps(Memory);
  });
}

void releaseClaim(Books &All, Step &Owner, bool IsChecked) {
  Claim &Own = *Owner.Claimed;
  if (std::exchange(Own.IsHeld, false)) {
    --All->HeldClaims;
    const bool IsTouched = Own.FirstBytes.clear();
    Own.IsLost = Own.IsTarget && (!isMapped(hullOf(Own.Memory)) || (IsChecked && isFreed(hullOf(Own.Memory))));
    const bool IsChanged = IsChecked && (Own.IsLost || !isIntact(Own));
    if (((Own.Pages.clear() || IsTouched) && IsChecked) || IsChanged)
      All.complain({.Which = abi::Check::Transfers,
                    .Message = std::string("the host has ") + (IsChanged ? "changed or freed" : "used") + " the " +
                               std::to_string(Own.Memory.Size.bytes()) + " bytes that " + Owner.spell() +
                               (Own.IsTarget ? " writes" : " reads") + ", before it waited for that command",
                    .Notes = {{"", Owner.Call}}});
  }
  if (Owner.HasEnded)
    deliver(All, Owner);
}

void releaseClaims(Books &All, bool IsChecked) {
  for (auto Next = All->Claimants.begin(); Next != All->Claimants.end();)
    releaseClaim(All, *std::shared_ptr(*Next++), IsChecked);
}

void reportUnawaitedReads(Books &All) {
  for (const std::shared_ptr<Step> &Owner : All->Claimants)
    if (Claim &Own = *Owner->Claimed;
        Own.IsHeld && Own.IsTarget && !Owner->IsMapping && !std::exchange(Own.IsLost, true))
      All.complain({.Which = abi::Check::Transfers,
                    .Message = "the host never waits for " + Owner->spell() + ", so it cannot count on the result",
                    .Notes = {{"", Owner->Call}}});
}

void endClaim(Books &All, Step &Ended) {
  if (!Ended.Claimed)
    return;
  if (!Ended.Claimed->IsHeld)
    deliver(All, Ended);
  else if (!Ended.Claimed->IsTarget)
    unstage(All, *Ended.Claimed);
}

void declareFill(Step &Own, Box Target) {
  declareUse(Own, Target.Place.Start);
  if (!Books()->storageAt(addressOf(Target.Place.Start)))
    declareReach(Own);
}

void declareTransfer(Step &Own, const Transfer &Planned, bool IsBlocking) {
  declareUse(Own, Planned.To.Start);
  declareUse(Own, Planned.From.Start);
  Books All;
  const bool ToHost = !All->storageAt(addressOf(Planned.To.Start)),
             FromHost = !All->storageAt(addressOf(Planned.From.Start));
  if ((!ToHost && !FromHost) || Planned.Size.bytes() == 0)
    return;
  const Box Memory{ToHost ? Planned.To : Planned.From, Planned.Size};
  bool MayHold = makeWay(All, hullOf(Memory), ToHost);
  forgetLentDigests(All, hullOf(Memory));
  if (ToHost && FromHost) {
    All->LastReach = Own.Number;
    makeWay(All, hullOf({Planned.From, Planned.Size}), /*IsTarget=*/false);
  }
  if (Own.IsGated)
    return;
  MayHold &= !IsBlocking && All->Observed.holds(All->LastReach) && All->HeldClaims < MostHeldClaims &&
             All->StagedBytes + Planned.Size.bytes() <= MostStagedBytes && isMapped(hullOf(Memory));
  const bool IsUnmap = Planned.For == Transfer::Purpose::Unmap;
  Claim &New = Own.Claimed.emplace(Claim{.Memory = Memory, .IsTarget = ToHost});
  New.Place = All->Claimants.insert(All->Claimants.end(), Own.shared_from_this());
  // A mapping that is open beside this one may show the same bytes.
  const std::shared_ptr<Storage> Device = All->storageAt(addressOf((ToHost ? Planned.From : Planned.To).Start));
  if (!MayHold || !asks(IsUnmap ? abi::Check::Mapping : abi::Check::Transfers) ||
      (Own.IsMapping && Device && Device->OpenMappings > 1))
    return;
  hold(All, New);
  // What the host does to a view from now on is a matter of mapping.
  if (IsUnmap)
    releaseClaim(All, Own, /*IsChecked=*/false);
}

} // namespace weft::check::host
