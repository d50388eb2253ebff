#include "Watcher.h"

#include <cstring>
#include <utility>

namespace weft::check {
namespace {

using abi::Check;
using abi::SiteKind;

/// The operands that follow the three ids.
constexpr unsigned FirstDetail = 3;

/// A search that has run off its buffer reads zeros, and may never end.
constexpr uint64_t MostFaults = 1 << 19, MostFaultsPerItem = 1 << 10;

Incident incidentOf(Check Which, const Lanes &Call, unsigned Lane) {
  Incident New{.Which = Which, .Site = Call.site()};
  for (const unsigned Axis : {0, 1, 2})
    New.Item[Axis] = Call[Axis][Lane];
  return New;
}

} // namespace

Watcher::Watcher(Session &Run, const abi::Launch &Plain)
    : Run(Run),
      Record{Plain,
             Run.Memory.Bounds.data(),
             this,
             {serve<&Watcher::fault>, serve<&Watcher::track>, serve<&Watcher::release>, serve<&Watcher::acquire>,
              serve<&Watcher::arrive>, serve<&Watcher::leave>, serve<&Watcher::meet>, serve<&Watcher::agree>,
              serve<&Watcher::scope>, serve<&Watcher::count>},
             [](void *Self, uint64_t Address) { return static_cast<Watcher *>(Self)->Run.Memory.locate(Address); }},
      Races(Run.Table, Run.Cells, Run.Shape, Run.Code.Description.Width, Found) {}

Watcher::~Watcher() try {
  const std::lock_guard Guard(Run.Lock);
  for (const auto &[Key, Each] : Found.Distinct)
    Run.Found.add(Each);
  for (const auto &[Key, Bytes] : Touched)
    Run.Touched[Key].add(Bytes);
  for (const auto &[Key, Count] : Covered)
    Run.Covered[Key] += Count;
} catch (const std::bad_alloc &) {
  return;
}

void Watcher::startGroup(uint64_t Number) {
  Group = Number;
  Faults = Arrived = Left = Agreeing = 0;
  HasWideAtomic = false;
  Races.startGroup(Number);
}

bool Watcher::enter(void *LocalArguments, void *Scratch) {
  if (setjmp(Exit) != 0)
    return false;
  Run.Code.Entry(&Record.Plain, Group, Group + 1, LocalArguments, Scratch);
  return true;
}

void Watcher::note(const Incident &New) {
  if (abi::includes(Run.Table.Checks, New.Which))
    Found.add(New);
}

void Watcher::noteBadAccess(const Lanes &Call, unsigned Lane) {
  const abi::CheckSite &Site = Run.Table.Sites[Call.site()];
  Incident New = incidentOf(Check::Bounds, Call, Lane);
  New.Offset = Call[FirstDetail][Lane];
  New.Object = Site.IsDynamic ? Call[FirstDetail + 1][Lane] : Site.Object;
  New.Bytes = Site.IsDynamic ? Call[FirstDetail + 2][Lane] : Site.Bytes;
  const abi::ObjectBounds &Bounds = Run.Memory.Bounds[New.Object];
  if (const auto Offset = static_cast<uint64_t>(New.Offset);
      Offset <= Bounds.Size && New.Bytes <= Bounds.Size - Offset) {
    if (abi::isWrite(Site.How) && Bounds.WritableSize == 0)
      New.Which = Check::ReadOnly;
    else if (Offset % Site.Alignment != 0)
      New.Which = Check::Alignment;
    else // The address is uninitialised, which has been noted.
      return;
  }
  note(New);
}

/// The nearest read before the use that has the taint's tag, and else the nearest from the kernel's end.
uint32_t Watcher::originOf(uint32_t Use, uint32_t Taint) const {
  const std::vector<abi::CheckSite> &Sites = Run.Table.Sites;
  const uint8_t Tag = Taint >> (std::countr_zero(Taint) / 8 * 8 % 32) & (abi::DerivedBit - 1);
  for (size_t Back = 1; Back < Sites.size(); ++Back)
    if (const size_t Site = (Use + Sites.size() - Back) % Sites.size();
        Sites[Site].Kind == SiteKind::Origin && Sites[Site].Tag == Tag)
      return Site;
  return NoSite;
}

void Watcher::noteBrokenRules(const Lanes &Call) {
  uint32_t Any = 0;
  forEachLane(Call.Active, [&](unsigned Lane) { Any |= Call[FirstDetail][Lane]; });
  forEachLane(Any, [&](unsigned Rule) {
    uint64_t Breakers = 0;
    forEachLane(Call.Active,
                [&](unsigned Lane) { Breakers |= (Call[FirstDetail][Lane] >> Rule & uint64_t{1}) << Lane; });
    Incident New = incidentOf(Run.Table.Sites[Call.site() + Rule].Broken, Call, std::countr_zero(Breakers));
    New.Site += Rule;
    New.Count = std::popcount(Breakers);
    note(New);
  });
}

void Watcher::fault(const Lanes &Call) {
  const SiteKind Kind = Run.Table.Sites[Call.site()].Kind;
  if (Kind == SiteKind::Rule)
    return noteBrokenRules(Call);
  if (Kind == SiteKind::Access) {
    forEachLane(Call.Active, [&](unsigned Lane) { noteBadAccess(Call, Lane); });
  } else {
    const unsigned Lane = Call.first();
    Incident New = incidentOf(Check::Division, Call, Lane);
    New.Count = std::popcount(Call.Active);
    if (Kind == SiteKind::ImageAccess) {
      New.Which = Check::Bounds;
      New.Offset = Call[FirstDetail][Lane];
      for (const unsigned Axis : {0, 1, 2})
        New.Numbers[Axis] = Call[FirstDetail + 1 + Axis][Lane];
    } else if (Kind != SiteKind::Division) {
      New.OtherSite = originOf(Call.site(), Call[FirstDetail][Lane]);
      New.Which =
          New.OtherSite != NoSite && Run.Table.Sites[New.OtherSite].IsGlobal ? Check::Unwritten : Check::Uninitialized;
    }
    note(New);
    if (Kind == SiteKind::Output)
      return;
  }
  if (++Faults > MostFaults + MostFaultsPerItem * device::volume(Run.Shape.Range.Local)) {
    Run.IsStopped = true;
    abandonGroup();
  }
}

void Watcher::trace(const Lanes &Call, unsigned Lane, uint64_t Bytes) {
  const abi::CheckSite &Site = Run.Table.Sites[Call.site()];
  const uint32_t Object = Site.IsDynamic ? Call[TrackedObject][Lane] : Site.Object;
  const Traces::OfObject &Wanted = Run.Host.ByObject[Object];
  const int64_t Offset = Call[TrackedOffset][Lane];
  if (Wanted.Shadow && abi::isWrite(Site.How))
    std::memset(Wanted.Shadow + Offset, 0, Bytes);
  if (Wanted.IsWriteOnly && !abi::isWrite(Site.How))
    note({.Which = Check::WriteOnly,
          .Site = Call.site(),
          .Item = Run.Shape.itemAt(Group, Call[TrackedItem][Lane]),
          .Object = Object,
          .Offset = Offset,
          .Bytes = Site.IsDynamic ? Bytes : Site.Bytes});
  if (const uint64_t Start = Run.Memory.Bounds[Object].Address + Offset; Wanted.IsTraced)
    Touched[{Object, Site.How}].add({Start, Start + Bytes});
}

void Watcher::track(const Lanes &Call) {
  Races.track(Call);
  const abi::CheckSite &Site = Run.Table.Sites[Call.site()];
  if (Site.IsDynamic)
    return forEachLane(Call.Active, [&](unsigned Lane) { trace(Call, Lane, Call[TrackedBytes][Lane]); });
  const Traces::OfObject &Wanted = Run.Host.ByObject[Site.Object];
  if (!Wanted.IsTraced && !(abi::isWrite(Site.How) ? Wanted.Shadow != nullptr : Wanted.IsWriteOnly))
    return;
  const unsigned First = Call.first(), Count = std::popcount(Call.Active);
  if (Call[TrackedOffset].hasStride(0))
    trace(Call, First, Site.Bytes);
  else if (Call[TrackedOffset].hasStride(Site.Bytes) &&
           std::countr_one(Call.Active >> First) == static_cast<int>(Count))
    trace(Call, First, Count * Site.Bytes);
  else
    forEachLane(Call.Active, [&](unsigned Lane) { trace(Call, Lane, Site.Bytes); });
}

void Watcher::agree(const Lanes &Call) {
  forEachLane(Call.Active, [&](unsigned Lane) {
    Incident Own = incidentOf(Check::AsyncCopy, Call, Lane);
    Own.Offset = Call[FirstDetail][Lane];
    if (Agreeing == 0 || Own.Site != Proposer.Site) {
      Proposer = Own;
      Agreeing = 0;
    } else if (Own.Offset != Proposer.Offset) {
      Own.OtherItem = Proposer.Item;
      note(Own);
    }
    Agreeing = (Agreeing + 1) % device::volume(Run.Shape.sizeOf(Run.Shape.groupAt(Group)));
  });
}

void Watcher::scope(const Lanes &Call) {
  forEachLane(Call.Active, [&](unsigned Lane) {
    const uint64_t Address = Call[FirstDetail][Lane];
    const auto Scope = abi::MemoryScope(Call[FirstDetail + 1][Lane]);
    const bool IsWide = Scope == abi::MemoryScope::Device || Scope == abi::MemoryScope::AllDevices;
    Incident New = incidentOf(Check::AtomicScope, Call, Lane);
    New.Object = Run.Memory.locate(Address);
    if (New.Object == abi::UnknownObject || (HasWideAtomic && Run.Table.HandsOver))
      return;
    HasWideAtomic |= IsWide;
    const uint64_t SubGroup = Run.Shape.linearIdOf(New.Item) / Run.Code.Description.Width;
    const std::lock_guard Guard(Run.Lock);
    if (const auto Other = Run.Scopes.add(Address, {New.Site, Scope, Group, SubGroup, New.Item})) {
      New.Offset = static_cast<int64_t>(Address - Run.Memory.Bounds[New.Object].Address);
      New.OtherSite = IsWide ? std::exchange(New.Site, Other->Site) : Other->Site;
      New.OtherItem = IsWide ? std::exchange(New.Item, Other->Item) : Other->Item;
      note(New);
    }
  });
}

void Watcher::count(const Lanes &Call) {
  if (Call[0].hasStride(0))
    Covered[{Call.site(), Call[0][0]}] += std::popcount(Call.Active);
  else
    forEachLane(Call.Active, [&](unsigned Lane) { ++Covered[{Call.site(), Call[0][Lane]}]; });
}

void Watcher::arrive(const Lanes &Call) {
  const Incident Here = incidentOf(Check::Barriers, Call, Call.first());
  if (Arrived == 0) {
    Waiting = Here;
  } else if (Here.Site != Waiting.Site) {
    Waiting.OtherSite = Here.Site;
    Waiting.OtherItem = Here.Item;
    note(Waiting);
    // All would go on from one of the two, with values that were saved for the other.
    abandonGroup();
  }
  Arrived += std::popcount(Call.Active);
  passBarrierIfDue();
}

void Watcher::leave(const Lanes &Call) {
  Left += std::popcount(Call.Active);
  passBarrierIfDue();
}

void Watcher::passBarrierIfDue() {
  const uint64_t Items = device::volume(Run.Shape.sizeOf(Run.Shape.groupAt(Group)));
  if (Arrived == 0 || Arrived + Left < Items)
    return;
  Waiting.Numbers = {static_cast<int64_t>(Arrived), static_cast<int64_t>(Items)};
  if (Left != 0)
    note(Waiting);
  Arrived = 0;
}

void Watcher::meet(const Lanes &Call) {
  Incident New = incidentOf(Check::Barriers, Call, Call.first());
  const int64_t Width = Run.Code.Description.Width, Present = std::popcount(Call.Active);
  if (Present == Width)
    return;
  const int64_t Items = device::volume(Run.Shape.sizeOf(Run.Shape.groupOf(New.Item)));
  New.Numbers = {Present, std::min<int64_t>(Width, Items - Run.Shape.linearIdOf(New.Item) / Width * Width)};
  if (New.Numbers[0] < New.Numbers[1])
    note(New);
}

} // namespace weft::check
