#include "Admission.h"

#include "weft/abi/Semantics.h"

#include <algorithm>
#include <queue>

namespace weft::compare {
namespace {

/// Rises with the number. NaNs come last.
long double rankOf(Number N) {
  if (N.isFloat())
    return N.isNan() ? INFINITY : std::clamp<long double>(N.value(), -0x1p1024L, 0x1p1024L);
  return N.Kind == abi::NumberKind::Signed ? static_cast<long double>(bounds::signExtend(N.Bits, 8 * N.Bytes))
                                           : static_cast<long double>(N.Bits);
}

} // namespace

Bound::Bound(const bounds::Bounds &All, const Output &Of, const Disagreement &At)
    : Low(At.Reference), High(At.Reference) {
  const unsigned Width = 8 * Low.Bytes;
  Bits = All.at({Of.Region, At.Offset}, Low.Bytes);
  Why = Bits.Why | (Of.IsRounded ? bounds::bitOf(Cause::PixelRounding) : 0);
  const bool IsPacked = !Bits.IsFloat && (Bits.Seams != 0 || Bits.Zeros >= 8) && !Of.IsRounded;
  for (unsigned Byte = 0; IsPacked && Byte < Low.Bytes; ++Byte)
    Packed.push_back(All.at({Of.Region, At.Offset + Byte}, 1));
  if (Low.isFloat()) {
    bounds::Range Numbers = bounds::rangeOf(Bits, Width);
    if (Of.IsRounded && std::isfinite(Numbers.size()) && Numbers.hasNumbers())
      Numbers = {Numbers.Low - bounds::ulpOf(Numbers.Low, Width), Numbers.High + bounds::ulpOf(Numbers.High, Width),
                 Numbers.MayBeNan};
    std::tie(Low.Bits, High.Bits) = std::pair(bounds::bitsOf(Numbers.Low, Width), bounds::bitsOf(Numbers.High, Width));
    std::tie(HasNumbers, MayBeNan) = std::pair(Numbers.hasNumbers(), Numbers.MayBeNan);
    return;
  }
  const bool Signed = Low.Kind == abi::NumberKind::Signed;
  auto [Least, Greatest] = bounds::limitsOf(Bits, Width, Signed);
  if (Of.IsRounded) {
    const auto [Floor, Ceiling] = bounds::limitsOf(bounds::anything(Width, 0), Width, Signed);
    std::tie(Least, Greatest) = std::pair(std::max(Least - 1, Floor), std::min(Greatest + 1, Ceiling));
    Bits = bounds::integers(Least, Greatest - Least, 0, Width, Why);
  }
  std::tie(Low.Bits, High.Bits) = std::pair(Least & bounds::maskOf(Width), Greatest & bounds::maskOf(Width));
}

bool Bound::admits(Number Value) const {
  for (unsigned Byte = 0; Byte < Packed.size() && !Value.isNan(); ++Byte)
    if (!bounds::contains(Packed[Byte], bounds::exactly(Value.Bits >> 8 * Byte & 0xffU), 8))
      return false;
  if (!Value.isFloat())
    return bounds::contains(Bits, bounds::exactly(Value.Bits), 8 * Value.Bytes);
  return Value.isNan() ? MayBeNan : Low.value() <= Value.value() && Value.value() <= High.value();
}

bool Bound::isBeyondJudging(Number Value) const {
  if ((Why & (bounds::Forked | bounds::Undefined)) != 0)
    return true;
  // Floats in an array of bytes, or packed colours, are judged as the floats that they were made of.
  if (!Value.isFloat())
    return Value.Bytes > 1 && !Bits.IsFloat &&
           bounds::widthOf(Bits, 8 * Value.Bytes) > std::max<long double>(2, std::abs(rankOf(Value)) / 2);
  return HasNumbers && radius() > 1 && (MayBeNan || !(High.value() - Low.value() <= std::abs(Value.value()) / 2));
}

std::vector<Reordering> reorder(Replayer &Replays, const Differences &Found) {
  std::vector<Reordering> Effects(Found.outputs().size());
  for (const char *Order : {"order=1", "order=2", "order=3"}) {
    const bool Differs = Replays.vary(Order) && Found.replayDiffers();
    for (size_t Index = 0; Differs && Index < Effects.size(); ++Index) {
      uint64_t Balance = 0;
      bool Moved = false;
      Found.scanAll(Index, [&](const Disagreement &At) {
        const uint64_t Column = abi::scramble(At.Part->Offset + At.Lane);
        Balance += abi::scramble(At.Replayed.Bits + Column) - abi::scramble(At.Reference.Bits + Column);
        Moved |= At.Replayed.Bits != At.Reference.Bits;
      });
      if (Moved)
        Effects[Index] = std::max(Effects[Index], Balance == 0 ? Reordering::Permutes : Reordering::Changes);
    }
  }
  return Effects;
}

std::vector<uint64_t> unmatched(const bounds::Bounds &All, const Differences &Found, size_t InOutput) {
  struct Column {
    std::vector<std::pair<long double, uint64_t>> Values; ///< With the complement of the index, so equal ones go first.
    std::vector<std::pair<long double, long double>> Bounds;
  };
  std::map<std::pair<uint64_t, uint64_t>, Column> Columns;
  Found.scanAll(InOutput, [&](const Disagreement &At) {
    Column &Into = Columns[{At.Part->Offset, At.Lane}];
    const Bound Here(All, Found.outputs()[InOutput], At);
    Into.Values.emplace_back(rankOf(At.Vendor), ~At.Index);
    Into.Bounds.emplace_back(Here.HasNumbers ? rankOf(Here.Low) : INFINITY,
                             Here.MayBeNan ? INFINITY : rankOf(Here.High));
  });
  std::vector<uint64_t> Left;
  for (auto &[Key, Each] : Columns) {
    std::ranges::sort(Each.Values);
    std::ranges::sort(Each.Bounds);
    // From the least value up, each takes the bound that would end first.
    std::priority_queue<long double, std::vector<long double>, std::greater<>> Ends;
    auto Next = Each.Bounds.begin();
    for (const auto &[Value, Complement] : Each.Values) {
      for (; Next != Each.Bounds.end() && Next->first <= Value; ++Next)
        Ends.push(Next->second);
      while (!Ends.empty() && Ends.top() < Value)
        Ends.pop();
      if (!Ends.empty())
        Ends.pop();
      else if (Complement != 0)
        Left.push_back(~Complement);
    }
  }
  std::ranges::sort(Left);
  return Left;
}

} // namespace weft::compare
