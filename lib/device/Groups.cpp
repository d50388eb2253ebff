#include "weft/device/Groups.h"

#include "weft/device/ParallelFor.h"
#include "weft/device/Profile.h"
#include "weft/settings/Semantics.h"
#include "weft/settings/Settings.h"

#include <algorithm>
#include <bit>

namespace weft::device {
namespace {

constexpr uint64_t PreferredGroupSize = 256, GroupsPerWorker = 4;

uint64_t divideUp(uint64_t Value, uint64_t Unit) { return Value / Unit + (Value % Unit != 0 ? 1 : 0); }

/// The largest multiple of Step up to Limit that divides Value, or 0.
uint64_t largestDivisor(uint64_t Value, uint64_t Limit, uint64_t Step = 1) {
  uint64_t Divisor = Value % Step == 0 ? std::min(Value, Limit) / Step * Step : 0;
  while (Divisor != 0 && Value % Divisor != 0)
    Divisor -= Step;
  return Divisor;
}

/// Wanted is what leaves enough groups, and Limit what is allowed.
uint64_t chooseRow(uint64_t Global, uint64_t Wanted, uint64_t Limit, bool MustDivide) {
  Wanted = std::min(std::max(Wanted, PreferredRowMultiple), Limit);
  if (Global <= Wanted)
    return Global;
  if (const uint64_t Whole = largestDivisor(Global, Wanted, PreferredRowMultiple))
    return Whole;
  if (!MustDivide)
    return Wanted < PreferredRowMultiple ? Wanted : Wanted / PreferredRowMultiple * PreferredRowMultiple;
  // A row that fills a vector is worth more than many groups are.
  const uint64_t Short = largestDivisor(Global, Wanted);
  if (Short >= PreferredRowMultiple / 2)
    return Short;
  for (uint64_t Long = Wanted + 1; Long <= std::min(Limit, Global); ++Long)
    if (Global % Long == 0)
      return Long;
  return Short;
}

/// Each dimension in turn takes as much as it can of the room that is left; under a seed, of a part of that room.
/// Without a seed this is the reference's rule, which never changes.
Sizes repeatableLocalSize(const Sizes &Global, uint64_t Limit, std::optional<uint64_t> Seed) {
  constexpr uint64_t ReferenceGroupSize = 256, LargestShuffledGroup = 1024;
  Limit = std::min(Limit, Seed ? LargestShuffledGroup : ReferenceGroupSize);
  Sizes Local{1, 1, 1};
  for (const unsigned Axis : {0, 1, 2}) {
    uint64_t Room = std::min({Limit / volume(Local), profile().MaxItemSizes[Axis], Global[Axis]});
    if (Seed)
      Room >>= (*Seed + Axis) % std::bit_width(Room);
    Local[Axis] = largestDivisor(Global[Axis], Room);
  }
  return Local;
}

/// Halves its longest side until there are enough tiles to share out. Rows keep whole cache lines and vectors.
void shrinkLargeTile(Sizes &Local, const abi::VariantDescription &Variant, const Sizes &Global, uint32_t Workers) {
  constexpr uint64_t LeastItems = 256, LeastRows = 8;
  std::array<uint32_t, 3> Tile = Variant.Tile;
  while (volume(Local) > LeastItems && volume(Global) / volume(Local) < GroupsPerWorker * Workers) {
    const auto UnitOf = [&](unsigned Axis) { return Axis == Variant.Dimension ? abi::MaxWidth : LeastRows; };
    const auto Room = [&](unsigned Axis) { return Tile[Axis] >= 2 * UnitOf(Axis) ? Tile[Axis] : 0; };
    const unsigned Axis = std::ranges::max({0U, 1U, 2U}, {}, Room);
    if (Room(Axis) == 0)
      return;
    Tile[Axis] = divideUp(Tile[Axis] / 2, UnitOf(Axis)) * UnitOf(Axis);
    Local[Axis] = std::min<uint64_t>(Tile[Axis], Global[Axis]);
  }
}

} // namespace

uint64_t maxGroupSize(const abi::KernelDescription &Kernel) {
  constexpr uint64_t PrivateBytesPerGroup = uint64_t{32} << 20;
  const auto [X, Y, Z] = Kernel.RequiredLocalSize;
  const uint64_t Affordable = std::bit_floor(PrivateBytesPerGroup / std::max<uint64_t>(Kernel.PrivateBytes, 1));
  return std::min(profile().MaxGroupSize, std::max({Affordable, volume({X, Y, Z}), uint64_t{1}}));
}

Sizes chooseLocalSize(const abi::KernelDescription &Kernel, const Sizes &Global, uint32_t Workers) {
  if (const auto [X, Y, Z] = Kernel.RequiredLocalSize; X != 0)
    return {X, Y, Z};
  const uint64_t Limit = maxGroupSize(Kernel);
  if (processSemantics().isRepeatable())
    return repeatableLocalSize(Global, Limit, settings().ShuffleSeed);
  const Sizes &ItemLimits = profile().MaxItemSizes;
  const uint64_t Wanted = std::min({PreferredGroupSize, Limit, volume(Global) / (GroupsPerWorker * Workers)});
  const bool MustDivide = Kernel.RequiresUniformGroups || !profile().NonUniformGroups;
  Sizes Local{chooseRow(Global[0], Wanted, std::min(Limit, ItemLimits[0]), MustDivide), 1, 1};
  const uint64_t Enough = std::min(std::max(Wanted, PreferredRowMultiple), Limit);
  for (const unsigned Axis : {1, 2})
    Local[Axis] = largestDivisor(Global[Axis], std::clamp<uint64_t>(Enough / volume(Local), 1, ItemLimits[Axis]));
  return Local;
}

Sizes dissolvedLocalSize(const abi::VariantDescription &Variant, const Sizes &Global, uint32_t Workers,
                         uint64_t ExpectedNanoseconds) {
  constexpr uint64_t CacheLineItems = 64, MaxItems = 1 << 14, MaxBriefItems = 1 << 10;
  constexpr uint64_t LeastNanoseconds = 500, MaxScratchBytes = 256 << 10;
  // A dissolved kernel has frames only where its work-items take turns in a loop, which pays in long rows.
  const uint64_t PiecesPerWorker = Variant.ScratchBytesPerVector != 0 ? 4 : 32;
  const uint64_t Items = volume(Global);
  uint64_t Budget = std::min(scaled(Items, LeastNanoseconds, ExpectedNanoseconds / 2 + 1), MaxBriefItems);
  Budget = std::min(std::max(Budget, Items / (PiecesPerWorker * Workers)), MaxItems);
  if (Variant.ScratchBytesPerVector != 0)
    Budget = std::min(Budget, MaxScratchBytes / Variant.ScratchBytesPerVector * Variant.Width);

  // A few work-items that each do much are spread over the workers, down to a vector for each.
  const uint64_t RowMultiple =
      std::clamp<uint64_t>(std::bit_floor(Items / (2 * uint64_t{Workers})), Variant.Width, CacheLineItems);
  Sizes Local{1, 1, 1};
  for (const unsigned Axis : {0, 1, 2})
    if (Variant.Tile[Axis] != 0)
      Local[Axis] = std::min<uint64_t>(Variant.Tile[Axis], Global[Axis]);
  shrinkLargeTile(Local, Variant, Global, Workers);
  for (const unsigned Step : {0, 1, 2}) {
    const unsigned Axis = Step == 0 ? Variant.Dimension : Step - (Step <= Variant.Dimension ? 1 : 0);
    if (Variant.Tile[Axis] != 0)
      continue;
    // Equal pieces, as a short last one would cost as much to start as the others.
    const uint64_t Pieces = divideUp(Global[Axis], std::max<uint64_t>(Budget / volume(Local), 1));
    const uint64_t Multiple = Step == 0 ? RowMultiple : 1;
    Local[Axis] = std::min(divideUp(divideUp(Global[Axis], Pieces), Multiple) * Multiple, Global[Axis]);
  }
  return Local;
}

bool hasRaggedRows(const abi::VariantDescription &Variant, const NdRange &Range) {
  const uint64_t Row = Range.Local[Variant.Dimension], Last = Range.Global[Variant.Dimension] % Row;
  return volume(Range.Local) != Row && (Row % Variant.Width != 0 || Last % Variant.Width != 0);
}

} // namespace weft::device
