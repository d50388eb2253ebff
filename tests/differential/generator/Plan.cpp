#include "generator/Plan.h"

#include <algorithm>
#include <climits>

namespace weft::differential {
namespace {

using Coordinates = Plan::Coordinates;

constexpr int LaunchesPerCase = 3;

Type drawType(Random &Dice, bool MayBeVector) {
  Type T = Dice.chance(35) ? Dice.pick({Float, Float, Double}) : Dice.pick(IntegerTypes);
  if (MayBeVector && Dice.chance(50))
    T.Lanes = Dice.pick({2, 2, 3, 3, 4, 4, 4, 4, 8, 16});
  return T.bytes() <= 64 ? T : T.element();
}

/// Around each vector width, and primes.
std::array<uint64_t, 3> drawLocalSize(Random &Dice, const Plan &P, int Dimensions) {
  const int Longest = Dice.chance(75) ? std::min(P.DenseDimension, Dimensions - 1) : Dice.below(Dimensions);
  std::array<uint64_t, 3> Size{1, 1, 1};
  Size[Longest] =
      Dice.pick({1, 2, 3, 4, 5, 7, 8, 8, 9, 13, 15, 16, 16, 16, 17, 24, 30, 31, 32, 32, 33, 63, 64, 64, 65});
  if (Dimensions == 1 && Dice.chance(10))
    Size[0] = Dice.pick({96, 127, 128, 129, 256});
  for (int D = 0; D < Dimensions; ++D)
    if (const uint64_t Other = Dice.pick({1, 2, 2, 3, 4, 4, 5, 8, 16});
        D != Longest && Other * Size[0] * Size[1] * Size[2] <= MaxGroupSize / 2)
      Size[D] = Other;
  return Size;
}

uint64_t drawOffset(Random &Dice, const Plan &P) {
  if (P.ExtentsAreQueried && P.Ids == Coordinates::GlobalId)
    return 0;
  if (P.Ids == Coordinates::GlobalId || Dice.chance(70))
    return Dice.pick({0, 1, 2, 3, 5, 16});
  return Dice.pick<uint64_t>({250, 65530, (1ULL << 31U) - 66000, (1ULL << 31U) - 5, (1ULL << 32U) - 5, 1ULL << 40U});
}

Range drawRange(Random &Dice, const Plan &P) {
  Range R;
  R.Dimensions = P.RequiresLocalSize || Dice.chance(85) ? P.Dimensions : Dice.between(1, P.Dimensions);
  R.Local =
      P.RequiresLocalSize && !P.Launches.empty() ? P.Launches[0].Items.Local : drawLocalSize(Dice, P, R.Dimensions);
  const bool HasOffset = Dice.chance(35);
  const bool Ragged = !P.UniformGroups && Dice.chance(45);
  for (uint32_t D = 0; D < R.Dimensions; ++D) {
    R.Global[D] = R.Local[D] * Dice.between(1, R.Dimensions == 1 || R.Local[D] < 4 ? 5 : 2);
    if (Ragged && Dice.chance(70))
      R.Global[D] -= Dice.below(R.Local[D]);
    // A buffer then ends at a guard page, however the groups divide it.
    if (Ragged && R.Dimensions == 1 && Dice.chance(40))
      R.Global[D] = (R.Global[D] + 31) / 32 * 32;
    if (HasOffset)
      R.Offset[D] = drawOffset(Dice, P);
  }
  R.HasLocal = P.ObservesGroups || P.RequiresLocalSize || Dice.chance(60);
  return R;
}

Launch drawLaunch(Random &Dice, const Plan &P) {
  Launch L{.Items = drawRange(Dice, P), .GuardsStart = Dice.chance(35)};
  // More than any cache, or than a 32-bit offset reaches.
  if (Dice.chance(20))
    L.SpareMebibytes = Dice.pick({1024, 1024, 1024, 2048});
  int64_t Total = 1;
  for (int D = 0; D < P.Dimensions; ++D) {
    auto Extent = static_cast<int64_t>(L.Items.Global[D] + (P.Ids == Coordinates::GlobalId ? L.Items.Offset[D] : 0));
    if (P.Bounds != Plan::Guard::None && Dice.chance(70))
      Extent = std::max<int64_t>(1, Extent - Dice.below(Extent / 3 + 2));
    L.Integers[std::string(1, "whd"[D])] = Extent;
    Total *= Extent;
  }
  const int64_t Limit = Dice.pick<int64_t>({Total, Total - 1, Total / 32 * 32, Dice.below(Total + 4), Dice.below(20)});
  L.Integers.insert({{"total", Total},
                     {"n", Limit},
                     {"top", INT_MAX - Limit},
                     {"m", Dice.below(Dice.chance(70) ? 5 * Total : std::min<int64_t>(40 * Total, 4000))},
                     {"a", Dice.below(7)},
                     {"b", Dice.between(1, 6)},
                     {"r", Dice.pick({0, 1, 3, 4, 7, 8, 9, 16, 17, 33, 40})},
                     {"u", Dice.pick<int64_t>({0, 1, 2, 3, 7, 64, 250, 641, 65530, INT_MAX - 4, 1LL << 31U,
                                               UINT_MAX - 4, UINT_MAX, static_cast<uint32_t>(Dice.bits())})},
                     {"q", Dice.pick<int64_t>({0, 1, -1, -5, 10, UINT_MAX - 4, 1LL << 32U, LLONG_MAX, LLONG_MIN,
                                               static_cast<int64_t>(Dice.bits())})}});
  return L;
}

} // namespace

Plan makePlan(Random &Dice) {
  Plan P;
  P.Dimensions = Dice.pick({1, 1, 1, 1, 2, 2, 2, 3});
  P.DenseDimension = Dice.chance(30) ? P.Dimensions - 1 - Dice.below(P.Dimensions / 3 + 1) : 0;
  P.Index = Dice.pick({Int, Int, Int, UInt, UInt, ULong, Long});
  P.UsesBarriers = Dice.chance(40);
  P.ReturnsPastBarriers = P.UsesBarriers && Dice.chance(15);
  P.UsesSubGroups = Dice.chance(15);
  P.Functions = Dice.chance(40) ? Dice.pick({1, 1, 1, 2, 2, 2, 3}) : 0;
  P.Waits = Dice.chance(P.Functions != 0 ? 10 : 30);
  P.ObservesGroups = P.UsesBarriers || P.UsesSubGroups || Dice.chance(P.Waits ? 60 : 25);
  P.Ids = P.ObservesGroups && Dice.chance(30) ? Coordinates::GroupAndLocalId
          : Dice.chance(35)                   ? Coordinates::GlobalIdLessOffset
                                              : Coordinates::GlobalId;
  if (Dice.chance(50) && (!P.UsesBarriers || P.ReturnsPastBarriers))
    P.Bounds = P.UsesBarriers || Dice.chance(50) ? Plan::Guard::Return : Plan::Guard::Branch;
  P.ExtentsAreQueried = P.Bounds == Plan::Guard::None && Dice.chance(40);
  P.IsVersion2 = P.UsesSubGroups || Dice.chance(80);
  P.RequiresLocalSize = Dice.chance(10);
  P.UniformGroups = !P.IsVersion2 || Dice.chance(15);
  P.Contracts = Dice.chance(75);
  P.RelaxesMath = Dice.chance(20);
  P.FlushesDenormals = Dice.chance(15);
  P.EdgeFloatPercent = Dice.pick({0, 0, 6, 30});

  const bool Vectors = Dice.chance(30);
  for (int Count = Dice.between(1, 3); Count > 0; --Count)
    P.Types.push_back(drawType(Dice, Vectors));
  P.Types.push_back(Dice.pick({Int, UInt, P.Types[0]}));

  while (P.Launches.size() < LaunchesPerCase) {
    // Most launches are small, since the reference is slow.
    const int Limit = Dice.chance(85) ? 520 : MaxTotal;
    Launch L = drawLaunch(Dice, P);
    if (L.Integers["total"] > Limit)
      continue;
    P.LargestTotal = std::max<int>(P.LargestTotal, L.Integers["total"]);
    P.Launches.push_back(std::move(L));
  }
  return P;
}

} // namespace weft::differential
