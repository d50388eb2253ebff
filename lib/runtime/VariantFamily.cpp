#include "weft/runtime/VariantFamily.h"

#include "Contest.h"
#include "Statistics.h"
#include "Trace.h"

#include "weft/device/Futex.h"
#include "weft/device/ParallelFor.h"
#include "weft/runtime/Error.h"
#include "weft/settings/Settings.h"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

/// A look in the cache costs far less than a compile, so it comes far sooner.
constexpr uint64_t SearchNanoseconds = 500'000, SearchItems = 1 << 16;
/// Outside a duel, only a few of the launches that are briefer than this pay for reading the clock. Their number is a
/// prime, so that it meets all phases of a cycle.
constexpr uint64_t AlwaysTimedNanoseconds = 50'000, BriefLaunchesPerTimed = 31;
constexpr uint64_t PicosecondsPerNanosecond = 1000;

const std::shared_ptr<const build::Variant> &loadedOrRefuse(const build::VariantOutcome &Outcome,
                                                            const std::string &Kernel) {
  if (!Outcome.Result)
    refuse(CL_OUT_OF_RESOURCES, "no code could be generated for the kernel " + Kernel + ": " + Outcome.Log);
  return Outcome.Result;
}

VariantFamily::Choice choiceOf(Contest &Racing, size_t Entrant, Habit &Launches) {
  using enum VariantFamily::Outlook;
  const bool IsHot = Entrant != Race::Usual;
  return {.Code = &Racing.code(Entrant),
          .Effort = IsHot ? abi::Tier::Hot : abi::Tier::First,
          .FixesLocalSize = IsHot && Racing.facts().LocalSize[0] != 0,
          .Next = Racing.isInDuel() ? InDuel
                  : Racing.isOpen() ? Open
                                    : Settled,
          .IsChallenger = Entrant != Racing.champion(),
          .Tally = &Launches,
          .Racing = &Racing,
          .Entrant = Entrant};
}

void reportWait(const std::string &Kernel, uint64_t Start) {
  const uint64_t End = device::now();
  countBuild(Kernel, {.Waited = End - Start});
  trace({"build", "wait for code", Kernel, Start, End});
}

} // namespace

VariantFamily::VariantFamily(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Description,
                             abi::VariantKey UsualKey)
    : Module(std::move(Program)), Kernel(Description), Key(std::move(UsualKey)), Kinds(Description) {}

VariantFamily::~VariantFamily() = default;

bool VariantFamily::hasStricter() {
  const std::lock_guard Guard(Lock);
  return Stricter != nullptr;
}

VariantFamily &VariantFamily::withCheck(abi::Check Added) {
  if (abi::includes(Key.Checks, Added))
    return *this;
  const std::lock_guard Guard(Lock);
  if (!Stricter) {
    Stricter = std::make_unique<VariantFamily>(Module, Kernel, Key);
    Stricter->Key.Checks |= abi::bitOf(Added);
  }
  return *Stricter;
}

void VariantFamily::anticipate() {
  const std::lock_guard Guard(Lock);
  if (!UsualComing && !Usual.load())
    UsualComing = build::startVariant(Module, Kernel, Key, build::Urgency::Soon);
}

// Loading may wait for the dynamic linker, whose lock a thread that wants this family's may hold.
const build::Variant &VariantFamily::loadUsual() {
  const uint64_t Start = device::now();
  std::unique_lock Guard(Lock);
  if (Usual.load())
    return *Usual.load();
  if (!UsualComing)
    UsualComing = build::startVariant(Module, Kernel, Key, build::Urgency::Now);
  const std::shared_ptr<build::PendingVariant> Started = UsualComing;
  Guard.unlock();
  const build::VariantOutcome &Outcome = Started->wait();
  Guard.lock();
  UsualComing = nullptr;
  if (!Usual.load()) {
    UsualLoaded = loadedOrRefuse(Outcome, Kernel.Name);
    Usual.store(UsualLoaded.get());
    const build::Generation Work = Started->generation();
    countBuild(Kernel.Name, {.Background = std::min(Work.Ended, Start) - std::min(Work.Started, Start)});
  }
  reportWait(Kernel.Name, Start);
  return *Usual.load();
}

VariantFamily::Choice VariantFamily::choose(const Occasion &Now) {
  const build::Variant *Plain = &usual();
  const Settings &Asked = settings();
  if (Asked.Specialize == Specialization::Never || Plain->Description.IsFinal)
    return {Plain};
  if (Asked.Specialize == Specialization::Always)
    return chooseExact(Now, {});
  return Asked.ForcedSchedule.Seed ? chooseInRotation(Now, *Asked.ForcedSchedule.Seed) : chooseByRace(Now);
}

VariantFamily::Choice VariantFamily::chooseByRace(const Occasion &Now) {
  const std::lock_guard Guard(Lock);
  Habit &Launches = Kinds.of(Now.Facts, Now.Arguments, Now.Steering);
  const uint64_t Spent = Launches.Nanoseconds.load(std::memory_order_relaxed);
  if (!Launches.Variants) {
    if (Spent < SearchNanoseconds && Now.Items < SearchItems)
      return {.Code = UsualLoaded.get(), .Next = Outlook::Open, .Tally = &Launches};
    Contests.push_back(std::make_unique<Contest>(Module, Kernel,
                                                 hotKey(Launches.Facts, Launches.SteadyIntegers, Launches.SteadyWords),
                                                 UsualLoaded, Now.Workers));
    Launches.Variants = Contests.back().get();
  }

  Contest &Racing = *Launches.Variants;
  Racing.advance(Spent, Now.MayCompile);
  Choice Chosen = choiceOf(Racing, Racing.next(), Launches);
  Chosen.IsTimed = Racing.isInDuel() || ++Launches.Launches % BriefLaunchesPerTimed == 0 ||
                   Now.ExpectedNanoseconds >= AlwaysTimedNanoseconds;
  if (Chosen.IsChallenger)
    Chosen.TrialNanoseconds = device::scaled(Racing.trialPace(), Now.Items, FemtosecondsPerNanosecond);
  return Chosen;
}

VariantFamily::Choice VariantFamily::relieve(const Choice &Challenger) {
  const std::lock_guard Guard(Lock);
  return choiceOf(*Challenger.Racing, Challenger.Racing->champion(), *Challenger.Tally);
}

/// The usual variant, whose schedule comes from the seed itself, takes turns with a hot one.
VariantFamily::Choice VariantFamily::chooseInRotation(const Occasion &Now, uint32_t Seed) {
  constexpr uint32_t Variants = 2;
  const uint32_t Turn = (Seed + Rotations.fetch_add(1, std::memory_order_relaxed)) % Variants;
  Choice Chosen = Turn == 0 ? Choice{&usual()} : chooseExact(Now, {.Seed = Seed * Variants + Turn});
  Chosen.Next = Outlook::Rotating;
  return Chosen;
}

VariantFamily::Choice VariantFamily::chooseExact(const Occasion &Now, const abi::Schedule &Wanted) {
  abi::VariantKey Hot = hotKey(Now.Facts, integersOf(Kernel, Now.Arguments), wordsOf(Now.Steering));
  Hot.Wanted = Wanted;
  std::unique_lock Guard(Lock);
  auto Found = std::ranges::find(Exact, Hot, &decltype(Exact)::value_type::first);
  if (Found == Exact.end()) {
    Guard.unlock();
    const uint64_t Start = device::now();
    auto Code = loadedOrRefuse(build::loadVariant(*Module, Kernel, Hot), Kernel.Name);
    reportWait(Kernel.Name, Start);
    Guard.lock();
    Found = Exact.emplace(Exact.end(), std::move(Hot), std::move(Code));
  }
  return {Found->second.get(), abi::Tier::Hot, Now.Facts.LocalSize[0] != 0};
}

VariantFamily::Choice VariantFamily::decline(const Choice &Unfit) {
  if (Unfit.Racing) {
    const std::lock_guard Guard(Lock);
    Unfit.Racing->withdraw(Unfit.Entrant);
  }
  return {.Code = &usual(), .Next = Unfit.Next};
}

abi::VariantKey VariantFamily::hotKey(const LaunchFacts &Facts, const std::vector<abi::FixedArgument> &Integers,
                                      std::vector<abi::FixedWord> Words) const {
  abi::VariantKey Hot = Key;
  Hot.FixedArguments.insert(Hot.FixedArguments.end(), Integers.begin(), Integers.end());
  std::ranges::sort(Hot.FixedArguments, {}, &abi::FixedArgument::Index);
  Hot.Contents = std::move(Words);
  Hot.Effort = abi::Tier::Hot;
  Hot.Facts = Facts;
  return Hot;
}

void VariantFamily::recordThreadTime(const Choice &Used, uint64_t Items, uint64_t Nanoseconds) {
  if (Used.Tally)
    Used.Tally->Nanoseconds.fetch_add(Nanoseconds, std::memory_order_relaxed);
  // Whoever enqueues reads this line, so it is written only when the figure has really moved.
  const uint64_t Latest = std::max<uint64_t>(device::scaled(Nanoseconds, PicosecondsPerNanosecond, Items), 1);
  const uint64_t Known = PicosecondsPerItem.load(std::memory_order_relaxed);
  if (Used.IsChallenger && Known != 0)
    return;
  if (Latest > Known + Known / 2 || Latest < Known - Known / 3)
    PicosecondsPerItem.store(Latest, std::memory_order_relaxed);
}

void VariantFamily::recordLap(const Choice &Used, const Lap &Timed) {
  const std::lock_guard Guard(Lock);
  Used.Racing->add(Used.Entrant, Timed, Used.Tally->Nanoseconds.load(std::memory_order_relaxed));
}

uint64_t VariantFamily::expectedNanoseconds(uint64_t Items) const {
  const uint64_t Known = PicosecondsPerItem.load(std::memory_order_relaxed);
  return Known == 0 ? device::UnknownDuration : device::scaled(Items, Known, PicosecondsPerNanosecond);
}

} // namespace weft
