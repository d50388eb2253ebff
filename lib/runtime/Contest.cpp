#include "Contest.h"

#include "Statistics.h"
#include "Trace.h"

#include "weft/build/HostCode.h"
#include "weft/device/Futex.h"
#include "weft/settings/Settings.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace weft {
namespace {

/// A kernel that has run this long, and is not done, is compiled anew.
constexpr uint64_t HotNanoseconds = 8'000'000;
/// A rival is given up once so many duels of its have come to no end, or short processes would try it for ever.
constexpr uint32_t MaxDuels = 3;

std::atomic<uint64_t> Contests{0};
std::atomic<uint64_t> AllKernelNanoseconds{0}, AllRivalNanoseconds{0};

bool isDone(Race::State Progress) { return Progress == Race::State::Tried || Progress == Race::State::Withdrawn; }

} // namespace

Contest::Contest(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Description,
                 abi::VariantKey FirstGuess, std::shared_ptr<const build::Variant> Usual, uint32_t Workers)
    : Module(std::move(Program)), Kernel(Description), Key(std::move(FirstGuess)),
      IsRaced(build::hostCodeOptions().Forced == abi::Schedule{}), Number(++Contests),
      RecordKey(IsRaced ? build::raceKeyOf(*Module, Kernel, Key, Workers) : std::nullopt),
      Record{.Entrants = std::vector<build::RecordedEntrant>(Standings.entrants().size())}, Code(build::MaxEntrants) {
  Code[Race::Usual] = std::move(Usual);
  recall();
  if (const std::optional<size_t> First = Favourite ? Favourite : Standings.wanted()) {
    Coming = build::findVariant(*Module, Kernel, keyOf(*First));
    ComingEntrant = *First;
    HasAskedForCode = Coming != nullptr;
    ComesCrowned = Coming && Favourite;
  }
  IsOpen = Standings.isOpen();
  reportStandings();
}

void Contest::recall() {
  const std::optional<build::CacheEntry> Entry = RecordKey ? build::Cache::ofProcess().find(*RecordKey) : std::nullopt;
  std::optional<build::RaceRecord> Found = Entry ? build::decodeRaceRecord(Entry->Contents) : std::nullopt;
  if (!Found)
    return;
  Record = std::move(*Found);
  KnowsRivals = true;
  if (Record.Winner != Race::Usual)
    Favourite = Record.Winner;
  for (size_t Index = 0; Index < Record.Entrants.size(); ++Index) {
    if (Index > Race::FirstGuess)
      Standings.addRival();
    const build::RecordedEntrant &Each = Record.Entrants[Index];
    if (Index != Favourite && (Each.IsTried || (Index > Race::FirstGuess && Each.Duels >= MaxDuels)))
      Standings.recall(Index, Each.Pace);
  }
}

abi::VariantKey Contest::keyOf(size_t Entrant) const {
  abi::VariantKey Own = Key;
  Own.Wanted = Record.Entrants[Entrant].Wanted;
  return Own;
}

void Contest::advance(uint64_t KernelNanoseconds, bool MayCompile) {
  if (!IsOpen)
    return;
  if (Coming && Coming->ready())
    if (const build::VariantOutcome *Outcome = Coming->waitBriefly())
      receive(Outcome->Result);
  if (!Coming && MayCompile && KernelNanoseconds >= HotNanoseconds)
    request(KernelNanoseconds);
}

/// What a rival leaves open will be about as in the code that is running.
uint64_t Contest::effortOf(size_t Entrant) const {
  const abi::Schedule &Own = Code[Entrant] ? Code[Entrant]->Description.Chosen : Record.Entrants[Entrant].Wanted;
  return compileEffortOf(abi::merged(Own, Code[champion()]->Description.Chosen));
}

bool Contest::canAffordRival(size_t Entrant, uint64_t KernelNanoseconds) const {
  const uint64_t Expected = Record.CompileNanoseconds * effortOf(Entrant);
  return RivalNanoseconds + Expected <= kernelAllowance(KernelNanoseconds) &&
         AllRivalNanoseconds.load(std::memory_order_relaxed) + Expected <=
             processAllowance(AllKernelNanoseconds.load(std::memory_order_relaxed));
}

/// One that would take too long for now gives way to those after it.
std::optional<size_t> Contest::affordableFrom(size_t Entrant, uint64_t KernelNanoseconds) const {
  if (!isRival(Entrant) || Code[Entrant])
    return Entrant;
  for (; Entrant < Standings.entrants().size() && !build::generatorActivity().IsBusy; ++Entrant)
    if (Standings.entrants()[Entrant].Progress == Race::State::Unbuilt && canAffordRival(Entrant, KernelNanoseconds))
      return Entrant;
  return std::nullopt;
}

void Contest::request(uint64_t KernelNanoseconds) {
  const bool LacksFavourite = Favourite && Standings.entrants()[*Favourite].Progress == Race::State::Unbuilt;
  const std::optional<size_t> Next = LacksFavourite ? Favourite : Standings.wanted();
  const std::optional<size_t> Wanted = Next ? affordableFrom(*Next, KernelNanoseconds) : std::nullopt;
  if (!Wanted)
    return;
  if (Code[*Wanted]) {
    Standings.arrive(*Wanted);
    publish();
  } else {
    Coming = build::startVariant(Module, Kernel, keyOf(*Wanted),
                                 isRival(*Wanted) ? build::Urgency::Idle : build::Urgency::Background);
    ComingEntrant = *Wanted;
    HasAskedForCode = true;
  }
}

void Contest::receive(std::shared_ptr<const build::Variant> Loaded) {
  const size_t Entrant = ComingEntrant;
  const build::Generation Work = std::exchange(Coming, nullptr)->generation();
  Code[Entrant] = std::move(Loaded);
  charge(Entrant, Work);
  const bool IsCrowned = std::exchange(ComesCrowned, false) || !IsRaced;
  if (!Code[Entrant])
    Standings.withdraw(Entrant);
  else if (IsCrowned)
    Standings.crown(Entrant, Record.Entrants[Entrant].Pace);
  else
    Standings.arrive(Entrant);
  if (Code[Entrant] && IsRaced && !KnowsRivals)
    enterRivals(Code[Entrant]->Description);
  publish();
}

void Contest::charge(size_t Entrant, const build::Generation &Work) {
  if (Work.Started == 0)
    return;
  Record.CompileNanoseconds = Work.Nanoseconds / effortOf(Entrant);
  if (isRival(Entrant)) {
    RivalNanoseconds += Work.Nanoseconds;
    AllRivalNanoseconds.fetch_add(Work.Nanoseconds, std::memory_order_relaxed);
  }
  countBuild(Kernel.Name, {.Background = Work.Ended - Work.Started});
  if (tracing())
    trace({"build", "build hot code", Kernel.Name + ": " + nameOf(Entrant), Work.Started, Work.Ended, BuildStream});
}

void Contest::enterRivals(const abi::VariantDescription &FirstGuess) {
  for (const abi::Schedule &Rival : FirstGuess.Rivals)
    if (Record.Entrants.size() < build::MaxEntrants) {
      Record.Entrants.push_back({.Wanted = Rival});
      Standings.addRival();
    }
  KnowsRivals = true;
}

size_t Contest::next() const {
  return isInDuel() ? Standings.next(build::generatorActivity().IsBusy) : Standings.champion();
}

void Contest::add(size_t Entrant, const Lap &Timed, uint64_t KernelNanoseconds) {
  // All kernels share this counter, so it is written seldom.
  constexpr uint64_t BatchNanoseconds = 1'000'000;
  if (KernelNanoseconds > SharedNanoseconds + BatchNanoseconds)
    AllKernelNanoseconds.fetch_add(KernelNanoseconds - std::exchange(SharedNanoseconds, KernelNanoseconds),
                                   std::memory_order_relaxed);
  if (!IsRaced)
    return;
  const std::optional<Race::Result> Ended = Standings.add(Entrant, Timed);
  if (Ended && tracing()) {
    const auto Spell = [this](size_t Each) {
      return nameOf(Each) + " (" + paceToText(Standings.entrants()[Each].Pace) + " ns a work-item)";
    };
    const uint64_t Now = device::now();
    trace({"race", "duel", Kernel.Name + ": " + Spell(Ended->Winner) + " beats " + Spell(Ended->Loser), Now, Now});
  }
  if (Ended || Standings.challenger() != Challenger || Standings.isOpen() != IsOpen)
    publish();
}

void Contest::withdraw(size_t Entrant) {
  if (Entrant == champion())
    return;
  Standings.withdraw(Entrant);
  publish();
}

void Contest::publish() {
  IsOpen = Standings.isOpen();
  if (KnowsRivals && RecordKey)
    storeRecord();
  Challenger = Standings.challenger();
  reportStandings();
}

void Contest::storeRecord() {
  const build::RaceRecord Before = Record;
  // A winner whose code was evicted keeps its title until its new duel has ended.
  if (!Favourite || isDone(Standings.entrants()[*Favourite].Progress))
    Record.Winner = champion();
  for (size_t Index = 0; Index < Record.Entrants.size(); ++Index) {
    const Race::Entrant &Now = Standings.entrants()[Index];
    build::RecordedEntrant &Stored = Record.Entrants[Index];
    Stored.IsTried = isDone(Now.Progress);
    Stored.Pace = Now.Pace;
    if (Standings.challenger() == Index && Challenger != Index && Stored.Duels < MaxDuels)
      ++Stored.Duels;
  }
  if (Record != Before)
    build::Cache::ofProcess().store(*RecordKey, build::encodeRaceRecord(Record));
}

void Contest::reportStandings() const {
  if (!settings().Stats || (!HasAskedForCode && !KnowsRivals))
    return;
  std::vector<Standing> Rows;
  for (size_t Index = 0; Index < Standings.entrants().size(); ++Index) {
    const Race::Entrant &Each = Standings.entrants()[Index];
    const char *Result = Index == champion()                       ? "best"
                         : Each.Progress == Race::State::Tried     ? (IsRaced ? "beaten" : "replaced")
                         : Each.Progress == Race::State::Withdrawn ? "failed"
                         : Each.Progress == Race::State::Unbuilt   ? "untried"
                                                                   : "racing";
    Rows.push_back({nameOf(Index), Result, Each.Pace});
  }
  showStandings(Kernel.Name, Number, std::move(Rows));
}

std::string Contest::nameOf(size_t Entrant) const {
  return nameOfCode(Entrant == Race::Usual ? abi::Tier::First : abi::Tier::Hot,
                    Code[Entrant] ? Code[Entrant]->Description.Chosen : Record.Entrants[Entrant].Wanted);
}

} // namespace weft
