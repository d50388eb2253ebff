#include "Race.h"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

/// A rival must save 3%. The first guess only has to be no slower than the usual variant.
constexpr uint64_t NeededByRival = 970;
constexpr uint64_t LeastLapNanoseconds = 250'000;
/// A lap waits no longer for the end of a cycle of launches.
constexpr uint64_t LongestCycleNanoseconds = 64'000'000, LongestCycle = 64;

/// The quiet spell before a rival is compiled. A duel that is under way gets the chance to end in it.
constexpr uint64_t LeastQuietLaps = 2, QuietLapsInDuel = 4, QuietSpell = 8'000'000, QuietSpellInDuel = 25'000'000;

/// A champion whose time has changed this much for so many laps meets the runner-up again: the data or the load of the
/// machine is not what it was in their duel. Each further time takes twice the laps.
constexpr uint64_t OddRatio = 1400, FirstPatience = 8;
/// That is futile if the runner-up's time was this much longer than the champion's, both old and new.
constexpr uint64_t HopelessRatio = 2000;

constexpr uint64_t LastingShare = 32;

} // namespace

std::optional<size_t> Race::firstThatIs(State Progress) const {
  const auto Found = std::ranges::find(Entrants, Progress, &Entrant::Progress);
  return Found == Entrants.end() ? std::nullopt : std::optional<size_t>(Found - Entrants.begin());
}

bool Race::isOpen() const { return Current || firstThatIs(State::Unbuilt); }

void Race::crown(size_t Index, uint64_t Pace) {
  recall(Index, Pace);
  Champion = Index;
  ChampionsLaps = {};
  OddLaps = 0;
  startNextDuel();
}

std::optional<size_t> Race::wanted() const {
  const std::optional<size_t> Next = firstThatIs(State::Unbuilt);
  if (!Next || *Next <= FirstGuess)
    return Next;
  const bool IsQueued = std::ranges::count(Entrants, State::Waiting, &Entrant::Progress) > 1;
  const bool HadQuiet = Current ? QuietLaps >= QuietLapsInDuel && QuietNanoseconds >= QuietSpellInDuel
                                : QuietLaps >= LeastQuietLaps && QuietNanoseconds >= QuietSpell;
  return HadQuiet && !IsQueued && !(Current && Current->isPromising()) ? Next : std::nullopt;
}

void Race::arrive(size_t Index) {
  Entrants[Index].Progress = State::Waiting;
  QuietLaps = QuietNanoseconds = 0;
  if (!Current)
    startNextDuel();
}

void Race::withdraw(size_t Index) {
  if (Index == Champion)
    return;
  Entrants[Index].Progress = State::Withdrawn;
  if (challenger() == Index)
    startNextDuel();
}

void Race::startNextDuel() {
  Current.reset();
  std::optional<size_t> Next = firstThatIs(State::Waiting);
  if (!Next)
    Next = firstThatIs(State::Postponed);
  if (!Next)
    return;
  Challenger = *Next;
  Current.emplace(ChampionsLaps, Champion == Usual && Challenger == FirstGuess ? EvenRatio : NeededByRival);
  Partial = {};
}

size_t Race::next(bool IsDisturbed) const {
  return Current && Current->isChallengersTurn(IsDisturbed) ? Challenger : Champion;
}

/// Passes of a sort or a pyramid differ in size and in the work of each item. So a lap ends with a launch of the same
/// size as the last lap did, and holds whole cycles of them.
std::optional<Lap> Race::completeLap(size_t Index, const Lap &Timed) {
  if (std::exchange(PartialOwner, Index) != Index)
    Partial = {};
  PartialLaunches = Partial.Items == 0 ? 1 : PartialLaunches + 1;
  Partial = {Partial.Nanoseconds + Timed.Nanoseconds, Partial.Items + Timed.Items, Partial.IsWhole && Timed.IsWhole,
             Partial.IsDisturbed || Timed.IsDisturbed};
  const bool IsLaunch = Timed.IsWhole && !Timed.IsCutShort;
  const bool IsInCycle = IsLaunch && ClosingItems != 0 && Timed.Items != ClosingItems &&
                         Partial.Nanoseconds < LongestCycleNanoseconds && PartialLaunches < LongestCycle;
  if (Partial.Nanoseconds < LeastLapNanoseconds || IsInCycle)
    return std::nullopt;
  if (IsLaunch)
    ClosingItems = Timed.Items;
  return std::exchange(Partial, {});
}

std::optional<Race::Result> Race::add(size_t Index, const Lap &Timed) {
  const std::optional<Lap> Latest =
      Index == Champion || challenger() == Index ? completeLap(Index, Timed) : std::nullopt;
  if (!Latest)
    return std::nullopt;
  QuietLaps = Latest->IsDisturbed ? 0 : QuietLaps + 1;
  QuietNanoseconds = Latest->IsDisturbed ? 0 : QuietNanoseconds + Latest->Nanoseconds;
  if (Index == Champion)
    ChampionsLaps.add(*Latest);
  if (Current)
    return judge(Index, *Latest);
  watchChampion(*Latest);
  return std::nullopt;
}

std::optional<Race::Result> Race::judge(size_t Index, const Lap &Latest) {
  const Duel::Verdict Verdict = Current->add(Index == Challenger, Latest);
  if (Verdict == Duel::Verdict::Open) {
    if (!Current->isClose())
      return std::nullopt;
    const State Before = std::exchange(Entrants[Challenger].Progress, State::Postponed);
    if (firstThatIs(State::Waiting))
      startNextDuel();
    else
      Entrants[Challenger].Progress = Before;
    return std::nullopt;
  }

  Entrants[Champion].Pace = Current->bestPace(false) != 0 ? Current->bestPace(false) : ChampionsLaps.bestPace();
  recall(Challenger, Current->bestPace(true));
  if (Verdict == Duel::Verdict::ChallengerWins) {
    const Result Upset{Challenger, Champion};
    crown(Challenger, Entrants[Challenger].Pace);
    return Upset;
  }
  const Result Defence{Champion, Challenger};
  startNextDuel();
  return Defence;
}

void Race::watchChampion(const Lap &Latest) {
  uint64_t &Known = Entrants[Champion].Pace;
  if (Latest.IsDisturbed || Known == 0)
    return;
  OddLaps = ratioOf(std::max(Latest.pace(), Known), std::min(Latest.pace(), Known)) > OddRatio ? OddLaps + 1 : 0;
  if (OddLaps < FirstPatience << SecondLooks)
    return;
  OddLaps = 0;
  const uint64_t Former = std::exchange(Known, ChampionsLaps.bestPace());

  Entrant *RunnerUp = nullptr;
  for (Entrant &Each : Entrants)
    if (&Each != &Entrants[Champion] && Each.Progress == State::Tried && Each.Pace != 0 &&
        (!RunnerUp || Each.Pace < RunnerUp->Pace))
      RunnerUp = &Each;
  if (RunnerUp && ratioOf(RunnerUp->Pace, std::max(Former, Known)) < HopelessRatio) {
    RunnerUp->Progress = State::Unbuilt;
    ++SecondLooks;
  }
}

uint64_t compileEffortOf(const abi::Schedule &Choices) {
  constexpr uint32_t UsualInlining = 4000, MostGrowth = 8;
  const uint64_t Registers = std::max(Choices.Width.value_or(1) / 8, 1U);
  return (Registers + 1) * (Registers + 4) * std::clamp(Choices.Inlining.value_or(0) / UsualInlining, 1U, MostGrowth);
}

uint64_t kernelAllowance(uint64_t KernelNanoseconds) {
  constexpr uint64_t Youth = 400'000'000;
  return 2 * std::min(KernelNanoseconds, Youth) + KernelNanoseconds / LastingShare;
}

uint64_t processAllowance(uint64_t KernelNanoseconds) {
  constexpr uint64_t Youth = 60'000'000'000;
  return std::min(KernelNanoseconds, Youth) / 2 + kernelAllowance(KernelNanoseconds);
}

} // namespace weft
