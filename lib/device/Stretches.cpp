#include "weft/device/Stretches.h"

#include "weft/device/ParallelFor.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace weft::device {
namespace {

uint64_t divideUp(uint64_t Value, uint64_t Unit) { return Value / Unit + (Value % Unit != 0 ? 1 : 0); }

/// A multiple of Unit that is at least Unit past Start; or Limit, if that would leave less than Unit.
uint64_t endAfter(uint64_t Start, uint64_t Unit, uint64_t Limit) {
  const uint64_t Units = divideUp(Start, Unit) + 1;
  return Units < Limit / Unit ? Units * Unit : Limit;
}

} // namespace

Stretches::Stretches(const NdRange &Whole, uint32_t Workers, uint64_t LeastGroups)
    : Range(Whole), Workers(Workers), LeastGroups(LeastGroups), Axis(2) {
  while (Axis != 0 && Range.Global[Axis] == 1)
    --Axis;
}

/// Slabs start at multiples of this, so that vectors stay aligned and small tiles whole. A slab as thick as a large
/// tile might have work for only one thread.
uint64_t Stretches::stepOf(const abi::VariantDescription &Dissolved) const {
  return std::max(std::min(std::bit_floor(Dissolved.Tile[Axis]), abi::MaxWidth),
                  Dissolved.Dimension == Axis ? Dissolved.Width : 1U);
}

uint64_t Stretches::groupsInLayer(const Sizes &Local) const {
  uint64_t Count = 1;
  for (unsigned Faster = 0; Faster < Axis; ++Faster)
    Count *= divideUp(Range.Global[Faster], Local[Faster]);
  return Count;
}

/// The last group along any axis may be short.
uint64_t Stretches::itemsBefore(uint64_t Group) const {
  uint64_t Before = 0, Across = 1;
  for (unsigned Each = 0; Each <= Axis; ++Each) {
    const uint64_t Global = Range.Global[Each], Local = Range.Local[Each], Count = divideUp(Global, Local);
    const uint64_t Place = Each == Axis ? Group : Group % Count;
    const uint64_t Start = Place == Count ? Global : Place * Local;
    Before = Start * Across + Before * std::min(Local, Global - Start);
    Across *= Global;
    Group /= Count;
  }
  return Before;
}

bool Stretches::admits(const abi::VariantDescription &Variant, bool Dissolves) const {
  if (!canBeCut(Variant))
    return ItemsDone == 0;
  return Dissolves ? GroupsPast == 0 && Position % stepOf(Variant) == 0 : Position % Range.Local[Axis] == 0;
}

Stretch Stretches::take(const abi::VariantDescription &Variant, bool Dissolves, uint64_t Items,
                        uint64_t ExpectedNanoseconds) {
  Items = canBeCut(Variant) ? std::min(Items, itemsLeft()) : itemsLeft();
  const Stretch Taken = Dissolves ? takeSlab(Variant, Items, ExpectedNanoseconds) : takeGroups(Items);
  ItemsDone += Taken.Items;
  return Taken;
}

Stretch Stretches::takeGroups(uint64_t Items) {
  const uint64_t Layer = groupsInLayer(Range.Local), Count = Layer * divideUp(Range.Global[Axis], Range.Local[Axis]);
  const uint64_t First = Position / Range.Local[Axis] * Layer + GroupsPast;
  const uint64_t Wanted = std::max(Items / volume(Range.Local), LeastGroups);
  // Ends that are round numbers let other variants take over.
  const uint64_t Unit = Wanted >= Layer ? std::bit_floor(Wanted / Layer) * Layer : Wanted;
  uint64_t End = Items == itemsLeft() ? Count : endAfter(First, Unit, Count);
  if (const uint64_t LayerEnd = (First / Layer + 1) * Layer; Wanted < Layer && End != Count && End + Unit > LayerEnd)
    End = std::max(End / Layer * Layer, LayerEnd);
  Position = End / Layer * Range.Local[Axis];
  GroupsPast = End % Layer;
  return {Range.Local, {First, End}, itemsBefore(End) - ItemsDone};
}

Stretch Stretches::takeSlab(const abi::VariantDescription &Variant, uint64_t Items, uint64_t ExpectedNanoseconds) {
  const uint64_t Length = Range.Global[Axis], Across = volume(Range.Global) / Length, Step = stepOf(Variant);
  const uint64_t Least = std::bit_ceil(divideUp(LeastGroups * Variant.Width, Across));
  const uint64_t Unit = std::max({std::bit_floor(Items / Across), Least, Step});
  const uint64_t Start = Position;
  Position = Items == itemsLeft() ? Length : endAfter(Start, Unit, Length);

  Sizes Slab = Range.Global;
  Slab[Axis] = Position - Start;
  Sizes Local = dissolvedLocalSize(Variant, Slab, Workers, scaled(ExpectedNanoseconds, Slab[Axis], Length));
  if (const uint64_t Bounds = std::gcd(Start, Position == Length ? 0 : Position); Bounds != 0)
    Local[Axis] = std::gcd(std::max(std::bit_floor(Local[Axis]), Step), Bounds);
  const uint64_t Layer = groupsInLayer(Local);
  return {Local, {Start / Local[Axis] * Layer, divideUp(Position, Local[Axis]) * Layer}, volume(Slab)};
}

} // namespace weft::device
