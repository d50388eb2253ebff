#include "Duel.h"

#include "weft/device/ParallelFor.h"

#include <algorithm>
#include <bit>

namespace weft {
namespace {

/// Ratios that noise does not explain.
constexpr uint64_t ClearWhenQuiet = 1150, ClearInStretches = 1500, ClearWhenDisturbed = 2200, ClearInBests = 1100;
/// One lap this much slower is the challenger's last, unless it was so brief that a lost time slice would explain it.
constexpr uint64_t RoutInLaunches = 4000, RoutInStretches = 8000, LeastRoutNanoseconds = 20'000'000;

constexpr ptrdiff_t MaxDisturbedPairs = 2;
/// A close duel takes from this many quiet pairs to twice as many.
constexpr size_t PairsOfLaunches = 4, PairsOfStretches = 8;

} // namespace

uint64_t ratioOf(uint64_t Value, uint64_t Base) {
  constexpr uint64_t Largest = EvenRatio * EvenRatio;
  return std::clamp<uint64_t>(device::scaled(Value, EvenRatio, std::max<uint64_t>(Base, 1)), 1, Largest);
}

uint64_t Lap::pace() const {
  return std::max<uint64_t>(device::scaled(Nanoseconds, FemtosecondsPerNanosecond, Items), 1);
}

void RecentLaps::add(const Lap &Latest) {
  if (Count == 0 || AreWhole != Latest.IsWhole) {
    Paces.fill(Latest.pace());
    AreWhole = Latest.IsWhole;
    Count = 0;
  }
  Paces[Count++ % Paces.size()] = Latest.pace();
}

uint64_t RecentLaps::bestPace() const { return std::ranges::min(Paces); }
uint64_t RecentLaps::worstPace() const { return std::ranges::max(Paces); }

bool Duel::awaitsQuiet() const { return std::ranges::count(Pairs, true, &Pair::IsDisturbed) >= MaxDisturbedPairs; }

bool Duel::isClose() const { return std::ranges::count(Pairs, false, &Pair::IsDisturbed) >= 2 && !isPromising(); }

bool Duel::isPromising() const {
  return bestPace(true) != 0 && ratioOf(bestPace(false), bestPace(true)) > ClearInBests;
}

bool Duel::isChallengersTurn(bool IsDisturbed) const {
  if (IsDisturbed && awaitsQuiet())
    return ratioOfBests() < Needed;
  if (Sides[0].Unpaired || Sides[1].Unpaired)
    return !Sides[1].Unpaired;
  return std::popcount(Pairs.size()) % 2 == 0;
}

uint64_t Duel::trialPace() const {
  const uint64_t Limit = History.areLike({.IsWhole = true}) ? device::scaled(History.worstPace(), 2, 1) : 0;
  return bestPace(true) == 0 || bestPace(true) > Limit ? Limit : 0;
}

Duel::Verdict Duel::add(bool ByChallenger, const Lap &Latest) {
  auto &[Champion, Challenger] = Sides;
  if (Latest.IsDisturbed && awaitsQuiet()) {
    Champion.Unpaired = Challenger.Unpaired = std::nullopt;
    return Verdict::Open;
  }
  Side &Own = ByChallenger ? Challenger : Champion, &Other = ByChallenger ? Champion : Challenger;
  Own.Unpaired = Latest;
  Own.Best = Own.Best == 0 ? Latest.pace() : std::min(Own.Best, Latest.pace());
  Own.Worst = std::max(Own.Worst, Latest.pace());
  Own.HasQuietLap |= !Latest.IsDisturbed;
  if (!ByChallenger)
    History.add(Latest);
  if (const Verdict Early = judgeByHistory(ByChallenger, Latest); Early != Verdict::Open)
    return Early;

  if (!Other.Unpaired)
    return Verdict::Open;
  Pairs.push_back({ratioOf(Challenger.Unpaired->pace(), Champion.Unpaired->pace()),
                   Latest.IsWhole && Other.Unpaired->IsWhole, Latest.IsDisturbed || Other.Unpaired->IsDisturbed});
  Champion.Unpaired = Challenger.Unpaired = std::nullopt;
  const Verdict Clear = judgeIfClear();
  return Clear != Verdict::Open ? Clear : judgeIfClose();
}

/// One lap can be enough, if it lies well outside all that the champion has done of late.
Duel::Verdict Duel::judgeByHistory(bool ByChallenger, const Lap &Latest) const {
  const auto &[Champion, Challenger] = Sides;
  if (Challenger.Best == 0 || !History.areLike(Latest))
    return Verdict::Open;
  if (ByChallenger && Latest.Nanoseconds >= LeastRoutNanoseconds &&
      ratioOf(Challenger.Best, History.worstPace()) > (Latest.IsWhole ? RoutInLaunches : RoutInStretches))
    return Verdict::ChallengerLoses;
  const uint64_t Lead = ratioOf(History.bestPace(), Challenger.Worst);
  const bool IsQuiet = Champion.HasQuietLap && ratioOf(Champion.Best, Challenger.Worst) > ClearWhenQuiet;
  return Latest.IsWhole && Lead > (IsQuiet ? ClearWhenQuiet : ClearWhenDisturbed) ? Verdict::ChallengerWins
                                                                                  : Verdict::Open;
}

Duel::Verdict Duel::judgeIfClear() const {
  size_t Won = 0, Lost = 0;
  for (const Pair &Each : Pairs) {
    const uint64_t Clear = Each.IsDisturbed ? ClearWhenDisturbed : Each.IsWhole ? ClearWhenQuiet : ClearInStretches;
    Won += ratioOf(EvenRatio, Each.Ratio) > Clear ? 1 : 0;
    Lost += Each.Ratio > Clear ? 1 : 0;
  }
  const size_t Enough = std::max<size_t>(Pairs.size() - 1, 2);
  if (Won >= Enough && ratioOf(bestPace(false), bestPace(true)) > ClearInBests)
    return Verdict::ChallengerWins;
  return Lost >= Enough && ratioOfBests() > ClearInBests ? Verdict::ChallengerLoses : Verdict::Open;
}

/// Noise moves the median of the ratios, and drift the best times, so a win takes both.
Duel::Verdict Duel::judgeIfClose() const {
  std::vector<uint64_t> Ratios;
  for (const Pair &Each : Pairs)
    if (!Each.IsDisturbed)
      Ratios.push_back(Each.Ratio);
  const size_t Least = Pairs.back().IsWhole ? PairsOfLaunches : PairsOfStretches, Count = Ratios.size();
  if (Count < Least || Count % 2 != 0)
    return Verdict::Open;
  std::ranges::sort(Ratios);
  const bool LeadsInMedian = Ratios[Count / 2 - 1] * Ratios[Count / 2] < Needed * Needed;
  const bool IsLast = Count >= 2 * Least;
  const bool LeadsInBests = ratioOfBests() < (IsLast ? EvenRatio : Needed);
  if (LeadsInMedian && LeadsInBests)
    return Verdict::ChallengerWins;
  return IsLast || (!LeadsInMedian && !LeadsInBests) ? Verdict::ChallengerLoses : Verdict::Open;
}

} // namespace weft
