#include "Watcher.h"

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
              serve<&Watcher::arrive>, serve<&Watcher::leave>, serve<&Watcher::meet>},
             [](void *Self, uint64_t Address) { return static_cast<Watcher *>(Self)->Run.Memory.locate(Address); }},
      Races(Run.Table, Run.Cells, Run.Shape, Run.Code.Description.Width, Found) {}

Watcher::~Watcher() {
  for (const auto &[Key, Each] : Found.Distinct) {
    const std::lock_guard Guard(Run.Lock);
    Run.Found.add(Each);
  }
}

void Watcher::startGroup(uint64_t Number) {
  Group = Number;
  Faults = Arrived = Left = 0;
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
  const uint8_t Tag = Taint >> (std::countr_zero(Taint) / 8 * 8 % 32);
  for (size_t Back = 1; Back < Sites.size(); ++Back)
    if (const size_t Site = (Use + Sites.size() - Back) % Sites.size();
        Sites[Site].Kind == SiteKind::Origin && Sites[Site].Tag == Tag)
      return Site;
  return NoSite;
}

void Watcher::fault(const Lanes &Call) {
  const SiteKind Kind = Run.Table.Sites[Call.site()].Kind;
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
      New.Which = Check::Uninitialized;
      New.OtherSite = originOf(Call.site(), Call[FirstDetail][Lane]);
    }
    note(New);
  }
  if (++Faults > MostFaults + MostFaultsPerItem * device::volume(Run.Shape.Range.Local)) {
    Run.IsStopped = true;
    abandonGroup();
  }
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
