#include "Races.h"

#include "DenseRun.h"

#include <atomic>

namespace weft::check {
namespace {

using abi::Touch;

/// Who else is behind a stamp, within its group.
enum Crowd : uint64_t { Alone, SubGroup, WholeGroup };

template <class T> T load(T &Shared) { return std::atomic_ref(Shared).load(std::memory_order_relaxed); }
template <class T> void store(T &Shared, T Value) { std::atomic_ref(Shared).store(Value, std::memory_order_relaxed); }

uint64_t lowBits(unsigned Count) { return (uint64_t{1} << Count) - 1; }
uint64_t field(uint64_t Stamp, unsigned From, unsigned To) { return Stamp >> From & lowBits(To - From); }

} // namespace

/// The accesses that some lanes make at one site and time, to one object.
class RaceDetector::Sweep {
public:
  Sweep(RaceDetector &Owner, const Lanes &Call, unsigned Lane)
      : Owner(Owner), Call(Call), Site(Owner.Table.Sites[Call.site()]),
        ObjectNumber(Site.IsDynamic ? Call[TrackedObject][Lane] : Site.Object),
        Length(Site.IsDynamic ? Call[TrackedBytes][Lane] : Site.Bytes), Shadow(Owner.Shared.ByObject[ObjectNumber]),
        Format(Owner.Shared.Formats[Shadow.Space]), Now(Call[TrackedTime][Lane]) {}

  void run(uint64_t Active) {
    const uint64_t Epoch = Now >> 32U, SubGroupTime = Now & UINT32_MAX;
    // Where time has run out of bits, accesses go unseen.
    if (!cellsOf(Site.How) || Epoch >> (Format.Group - Format.Epoch) != 0 ||
        SubGroupTime >> (Format.Crowd - Format.SubGroupTime) != 0)
      return;
    GroupStart = Format.Base + (isLocal() ? 0 : Owner.Group << Format.Group);
    EpochsBefore = Epoch << Format.Epoch;
    Common = GroupStart + EpochsBefore + (SubGroupTime << Format.SubGroupTime) + (uint64_t{Call.site()} << Format.Site);
    Active = visitDenseRun(Active);
    if (Active == 0)
      return;
    switch (Site.How) {
    case Touch::Read: return visit<Touch::Read>(Active);
    case Touch::Write: return visit<Touch::Write>(Active);
    case Touch::AtomicRead: return visit<Touch::AtomicRead>(Active);
    case Touch::AtomicWrite: return visit<Touch::AtomicWrite>(Active);
    }
  }

private:
  bool isLocal() const { return Shadow.Space == abi::LocalFence; }
  uint64_t groupOf(uint64_t Stamp) const {
    return isLocal() ? Owner.Group : field(Stamp, Format.Group, Format.SeveralGroups);
  }
  uint64_t epochOf(uint64_t Stamp) const { return field(Stamp, Format.Epoch, Format.Group); }
  uint64_t crowdOf(uint64_t Stamp) const { return field(Stamp, Format.Crowd, Format.Epoch); }
  uint64_t itemOf(uint64_t Stamp) const { return field(Stamp, Format.Item, Format.SubGroupTime); }
  uint64_t siteOf(uint64_t Stamp) const { return field(Stamp, Format.Site, Format.Releases); }
  uint64_t extraOf(uint64_t Stamp) const { return field(Stamp, 0, Format.Site); }
  bool isOwnGroup(uint64_t Stamp) const { return (Stamp - GroupStart) >> Format.Group == 0; }
  bool namesSameItem(uint64_t Old, uint64_t Own) const {
    return groupOf(Old) == Owner.Group && itemOf(Old) == itemOf(Own);
  }
  /// Never, where sub-groups have no barriers.
  bool isOwnSubGroup(uint64_t Old, uint64_t Own) const {
    return Format.Crowd != Format.SubGroupTime && isOwnGroup(Old) && crowdOf(Old) <= SubGroup &&
           itemOf(Old) / Owner.SubGroupSize == itemOf(Own) / Owner.SubGroupSize;
  }

  /// Whether its work-item has since made a release, or its group has after a barrier. Which atomic took the news is
  /// not followed.
  bool isHandedOver(uint64_t Old, uint64_t Own) const {
    if (!Owner.HasAcquired)
      return false;
    const uint64_t Releases = field(Old, Format.Releases, Format.Item);
    return namesSameItem(Old, Own) || Releases == lowBits(Format.Item - Format.Releases) ||
           load(Owner.releasesOf(groupOf(Old), itemOf(Old))) > Releases ||
           load(Owner.Shared.ReleasedEpochs[2 * groupOf(Old) + Shadow.Space]) > epochOf(Old);
  }

  /// For a stamp of this launch that is not from an earlier epoch of this group.
  bool isOrdered(uint64_t Old, uint64_t Own) const {
    const auto TimeOf = [&](uint64_t Stamp) { return field(Stamp, Format.SubGroupTime, Format.Crowd); };
    if (isOwnSubGroup(Old, Own) && TimeOf(Old) < TimeOf(Own))
      return true;
    return isHandedOver(Old, Own);
  }

  /// A stamp that comes before only what both come before.
  uint64_t join(uint64_t Old, uint64_t Own, Touch How) const {
    if (How != Touch::Write)
      Own |= namesSameItem(Old, Own) ? extraOf(Old) : siteOf(Old);
    if (!isOwnGroup(Old))
      return Own | uint64_t{1} << Format.SeveralGroups;
    return Own | (isOwnSubGroup(Old, Own) ? SubGroup : WholeGroup) << Format.Crowd;
  }

  void reportRace(uint64_t Old, Touch Before, uint64_t Own, uint64_t Cell) const {
    // A crowd's stamp may name the very work-item that now races with the rest.
    const bool IsNamed = !namesSameItem(Old, Own);
    // Lanes that store in one instruction have no order even in a warp.
    const bool IsInStep = Owner.Table.RunsInWarps && isOwnSubGroup(Old, Own) && siteOf(Old) != Call.site();
    const abi::Check Which = IsInStep ? abi::Check::LockStep : abi::Check::Races;
    if (!abi::includes(Owner.Table.Checks, Which))
      return;
    Owner.Found.add({.Which = Which,
                     .Site = Call.site(),
                     .OtherSite = static_cast<uint32_t>(IsNamed || Before == Touch::Write ? siteOf(Old) : extraOf(Old)),
                     .Item = Owner.Shape.itemAt(Owner.Group, itemOf(Own)),
                     .OtherItem = IsNamed ? std::optional(Owner.Shape.itemAt(groupOf(Old), itemOf(Old))) : std::nullopt,
                     .Object = ObjectNumber,
                     .Offset = static_cast<int64_t>((Cell << Shadow.GranuleBits) - Shadow.Bias),
                     .Bytes = Length});
  }

  /// Returns the stamp that the cell is to hold, if that is of the access's own kind.
  [[gnu::noinline]] uint64_t meet(uint64_t Old, Touch Before, uint64_t Own, uint64_t Cell) const {
    // The atomic that hands over comes after its own release.
    if (isOrdered(Old, Own) || (Before == Touch::AtomicWrite && Site.How == Touch::Write && Owner.HasAcquired))
      return Own;
    const bool IsSameValue = Before == Touch::Write && Site.HasValue && extraOf(Old) == extraOf(Own) &&
                             Owner.Table.Sites[siteOf(Old)].HasValue;
    if (!conflict(Before, Site.How) || IsSameValue)
      return join(Old, Own, Site.How);
    reportRace(Old, Before, Own, Cell);
    return Own;
  }

  /// Of the granule's own bytes where those are known. Single bytes stay as they are.
  uint64_t hashOf(uint64_t Value, uint64_t Granule) const {
    if (const unsigned Bits = 8U << Shadow.GranuleBits; Length <= sizeof Value && Bits < 64)
      Value = Value >> Granule * Bits & lowBits(Bits);
    hashInPlace(Value);
    return Value;
  }

  uint64_t *cellsOf(Touch Kind) const {
    const uint64_t First = Shadow.Cells[static_cast<size_t>(Kind)];
    return First == ObjectShadow::None ? nullptr
                                       : (isLocal() ? Owner.LocalCells.data() : Owner.Shared.globalCells()) + First;
  }

  /// Returns the lanes that are left to visit.
  uint64_t visitDenseRun(uint64_t Active) const {
    const unsigned Lane = std::countr_zero(Active);
    const uint64_t Position = Shadow.Bias + Call[TrackedOffset][Lane], Cell = Position >> Shadow.GranuleBits;
    const bool IsWrite = Site.How == Touch::Write;
    if (Length != uint64_t{1} << Shadow.GranuleBits || Cell << Shadow.GranuleBits != Position ||
        !Call[TrackedOffset].hasStride(Length) || !Call[TrackedItem].hasStride(1) || Owner.Table.HandsOver ||
        Format.Crowd != Format.SubGroupTime || cellsOf(Touch::AtomicRead) || cellsOf(Touch::AtomicWrite) ||
        (IsWrite && !Site.HasValue))
      return Active;
    const unsigned Count = std::countr_one(Active >> Lane);
    std::array<int64_t, abi::MaxLanes> Values;
    for (unsigned Index = 0; IsWrite && Index < Count; ++Index)
      Values[Index] = Call[TrackedValue][Lane + Index];
    const uint64_t *Other = cellsOf(IsWrite ? Touch::Read : Touch::Write);
    const unsigned Done =
        stampDenseRun({.Count = Count,
                       .Own = cellsOf(Site.How) + Cell,
                       .Other = Other ? Other + Cell : nullptr,
                       .Values = IsWrite ? Values.data() : nullptr,
                       .FirstStamp = Common + (static_cast<uint64_t>(Call[TrackedItem][Lane]) << Format.Item),
                       .Base = Format.Base,
                       .GroupStart = GroupStart,
                       .EpochsBefore = EpochsBefore,
                       .SeveralGroups = Format.Base + (uint64_t{1} << Format.SeveralGroups),
                       .WholeGroup = WholeGroup << Format.Crowd,
                       .SiteBit = Format.Site,
                       .ItemBit = Format.Item,
                       .CrowdBit = Format.Crowd,
                       .SiteMask = lowBits(Format.Releases - Format.Site)});
    return Lane + Done == abi::MaxLanes ? 0 : Active & ~lowBits(Lane + Done);
  }

  template <Touch How> void visit(uint64_t Active) const {
    // Copies, as each store to a cell could change a member for all that the compiler knows.
    const Operand Offsets = Call[TrackedOffset], Items = Call[TrackedItem], Values = Call[TrackedValue];
    const uint64_t Base = Format.Base, Start = GroupStart, Before = EpochsBefore, Template = Common, Bias = Shadow.Bias;
    const unsigned ItemBit = Format.Item, CrowdBit = Format.Crowd, GranuleBits = Shadow.GranuleBits;
    const uint64_t Granules = (Length + lowBits(GranuleBits)) >> GranuleBits;
    const uint64_t SeveralGroups = Base + (uint64_t{1} << Format.SeveralGroups);
    const bool HandsOver = Owner.Table.HandsOver, HasValue = How == Touch::Write && Site.HasValue;
    std::array<uint64_t *, abi::TouchCount> Cells{};
    for (unsigned Kind = 0; Kind < abi::TouchCount; ++Kind)
      Cells[Kind] = cellsOf(Touch(Kind));
    // Two lanes make a crowd as well as all do.
    if (How != Touch::Write && Offsets.hasStride(0))
      Active = std::bit_floor(Active) | (Active & -Active);

    forEachLane(Active, [&](unsigned Lane) {
      const uint64_t Position = Bias + Offsets[Lane], First = Position >> GranuleBits;
      if (First << GranuleBits != Position)
        return;
      uint64_t Stamp = Template + (static_cast<uint64_t>(Items[Lane]) << ItemBit);
      if (HandsOver)
        Stamp += uint64_t{load(Owner.releasesOf(Owner.Group, Items[Lane]))} << Format.Releases;
      const auto IsPast = [&](uint64_t Old) {
        return Old - Start < Before || Old < Base || (Old ^ Stamp) >> ItemBit == 0;
      };
      for (uint64_t Cell = First; Cell < First + Granules; ++Cell) {
        const uint64_t Own = HasValue ? Stamp | hashOf(Values[Lane], Cell - First) : Stamp;
#pragma GCC unroll 4
        for (unsigned Kind = 0; Kind < abi::TouchCount; ++Kind)
          if (Touch(Kind) != How && conflict(Touch(Kind), How) && Cells[Kind])
            if (const uint64_t Old = load(Cells[Kind][Cell]); !IsPast(Old)) [[unlikely]]
              meet(Old, Touch(Kind), Own, Cell);
        uint64_t &Same = Cells[static_cast<size_t>(How)][Cell];
        const uint64_t Old = load(Same);
        if (IsPast(Old))
          store(Same, Own);
        else if (How == Touch::Write || (Old < SeveralGroups && (Old ^ Stamp) >> CrowdBit != WholeGroup))
          store(Same, meet(Old, How, Own, Cell));
      }
    });
  }

  RaceDetector &Owner;
  const Lanes &Call;
  const abi::CheckSite &Site;
  const uint32_t ObjectNumber;
  const uint64_t Length;
  const ObjectShadow &Shadow;
  const StampFormat &Format;
  const uint64_t Now;
  uint64_t GroupStart = 0;   ///< The group's lowest stamp.
  uint64_t EpochsBefore = 0; ///< How far this epoch's stamps start above that.
  uint64_t Common = 0;       ///< What the lanes' stamps share.
};

RaceDetector::RaceDetector(const abi::CheckTable &Table, Shadows &Shared, const Geometry &Shape, uint32_t SubGroupSize,
                           Incidents &Found)
    : Table(Table), Shared(Shared), Shape(Shape), SubGroupSize(SubGroupSize), Found(Found),
      LocalCells(Shared.LocalCells) {}

void RaceDetector::startGroup(uint64_t Number) {
  std::ranges::fill(LocalCells, 0);
  Group = Number;
  HasAcquired = false;
}

void RaceDetector::track(const Lanes &Call) {
  const bool IsUniform =
      Call[TrackedTime].hasStride(0) &&
      (!Table.Sites[Call.site()].IsDynamic || (Call[TrackedObject].hasStride(0) && Call[TrackedBytes].hasStride(0)));
  for (uint64_t Rest = Call.Active; Rest != 0;) {
    const uint64_t Together = IsUniform ? Rest : Rest & -Rest;
    Sweep(*this, Call, std::countr_zero(Rest)).run(Together);
    Rest ^= Together;
  }
}

void RaceDetector::release(const Lanes &Call) {
  const StampFormat &Format = Shared.Formats[abi::LocalFence];
  forEachLane(Call.Active, [&](unsigned Lane) {
    uint8_t &Count = releasesOf(Group, Call[TrackedItem][Lane]);
    store<uint8_t>(Count, std::min<uint64_t>(load(Count) + 1, lowBits(Format.Item - Format.Releases)));
  });
  for (const unsigned Space : {abi::LocalFence, abi::GlobalFence})
    store<uint32_t>(Shared.ReleasedEpochs[2 * Group + Space], Call[1 + Space][Call.first()] >> 32);
}

} // namespace weft::check
