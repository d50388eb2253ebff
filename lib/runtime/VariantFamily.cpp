#include "weft/runtime/VariantFamily.h"

#include "Trace.h"

#include "weft/abi/Image.h"
#include "weft/device/Futex.h"
#include "weft/device/ParallelFor.h"
#include "weft/runtime/Error.h"
#include "weft/settings/Settings.h"

#include <cstring>
#include <utility>

namespace weft {
namespace {

/// A kernel that has run this long, and is launched again, is compiled anew.
constexpr uint64_t HotNanoseconds = 8'000'000;
/// A look in the cache costs far less, so it comes far sooner.
constexpr uint64_t SearchNanoseconds = 500'000, SearchItems = 1 << 16;
/// Further kinds of launch share one habit, with the facts that they have in common.
constexpr size_t MaxExactHabits = 3;
/// After so many variants, a habit stops fixing integers.
constexpr uint32_t MaxRequestsWithIntegers = 2;
constexpr uint64_t PicosecondsPerNanosecond = 1000;

LaunchFacts commonFacts(LaunchFacts First, const LaunchFacts &Second) {
  if (First.LocalSize != Second.LocalSize)
    First.LocalSize = {};
  if (First.ShortExtent != Second.ShortExtent)
    First.ShortExtent = {};
  First.ZeroOffset &= Second.ZeroOffset;
  First.DisjointBuffers &= Second.DisjointBuffers;
  First.ExceedsCache &= Second.ExceedsCache;
  return First;
}

/// The habit claims less than it did, so its variant no longer serves.
void startOver(VariantFamily::Habit &Launches) {
  if (Launches.Settled)
    Launches.Nanoseconds.store(0, std::memory_order_relaxed);
  if (Launches.Requests >= MaxRequestsWithIntegers)
    Launches.SteadyIntegers.clear();
  Launches.CacheSearched = Launches.Settled = false;
  Launches.Coming = nullptr;
  Launches.Hot = nullptr;
}

const std::shared_ptr<const build::Variant> &loadedOrRefuse(const build::VariantOutcome &Outcome,
                                                            const std::string &Kernel) {
  if (!Outcome.Result)
    refuse(CL_OUT_OF_RESOURCES, "no code could be generated for the kernel " + Kernel + ": " + Outcome.Log);
  return Outcome.Result;
}

} // namespace

uint64_t fixedValue(const abi::ArgumentDescription &Argument, const std::byte *Block) {
  const auto Read = [&]<class T>(T Value) {
    std::memcpy(&Value, Block + Argument.Offset, sizeof Value);
    return Value;
  };
  switch (Argument.Size) {
  case 1: return Read(uint8_t{});
  case 2: return Read(uint16_t{});
  case 4: return Read(uint32_t{});
  default: break;
  }
  const uint64_t Bits = Read(uint64_t{});
  return Argument.Kind == abi::ArgumentKind::Image ? reinterpret_cast<const abi::ImageDescriptor *>(Bits)->Format
                                                   : Bits;
}

VariantFamily::VariantFamily(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Description,
                             abi::VariantKey UsualKey)
    : Module(std::move(Program)), Kernel(Description), Key(std::move(UsualKey)) {}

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
  if (!Usual.load())
    Usual.store(keep(loadedOrRefuse(Outcome, Kernel.Name)));
  trace({"build", "wait for code", Kernel.Name, Start, device::now()});
  return *Usual.load();
}

const build::Variant *VariantFamily::keep(std::shared_ptr<const build::Variant> Code) {
  return Code ? Loaded.emplace_back(std::move(Code)).get() : nullptr;
}

VariantFamily::Choice VariantFamily::choose(const LaunchFacts &Facts, const std::byte *Arguments, uint64_t Items) {
  const build::Variant *Plain = &usual();
  const Specialization When = settings().Specialize;
  if (When == Specialization::Never || Plain->Description.IsFinal)
    return {Plain};
  if (When == Specialization::Always)
    return chooseExact(Facts, Arguments);
  const std::lock_guard Guard(Lock);

  Habit &Launches = habitOf(Facts, Arguments);
  if (!Launches.Hot)
    improve(Launches, Items);
  if (Launches.Hot)
    return {Launches.Hot, Launches.Facts.LocalSize[0] != 0};
  return {Plain, false, &Launches};
}

VariantFamily::Choice VariantFamily::chooseExact(const LaunchFacts &Facts, const std::byte *Arguments) {
  abi::VariantKey Wanted = hotKey(Facts, integersOf(Arguments));
  std::unique_lock Guard(Lock);
  auto Found = std::ranges::find(Exact, Wanted, &decltype(Exact)::value_type::first);
  if (Found == Exact.end()) {
    Guard.unlock();
    const auto Code = loadedOrRefuse(build::loadVariant(*Module, Kernel, Wanted), Kernel.Name);
    Guard.lock();
    Found = Exact.emplace(Exact.end(), std::move(Wanted), keep(Code));
  }
  return {Found->second, Facts.LocalSize[0] != 0};
}

VariantFamily::Habit &VariantFamily::habitOf(const LaunchFacts &Facts, const std::byte *Arguments) {
  auto Found = std::ranges::find(Habits, Facts, &Habit::Facts);
  if (Found == Habits.end() && Habits.size() <= MaxExactHabits) {
    std::vector<abi::FixedArgument> Integers = integersOf(Arguments);
    Habit &Added = Habits.emplace_back();
    Added.Facts = Facts;
    Added.SteadyIntegers = std::move(Integers);
    return Added;
  }

  Habit &Launches = Found != Habits.end() ? *Found : Habits.back();
  const LaunchFacts Common = commonFacts(Launches.Facts, Facts);
  const size_t Dropped = std::erase_if(Launches.SteadyIntegers, [&](const abi::FixedArgument &Fixed) {
    return fixedValue(Kernel.Arguments[Fixed.Index], Arguments) != Fixed.Value;
  });
  if (std::exchange(Launches.Facts, Common) != Common || Dropped != 0)
    startOver(Launches);
  return Launches;
}

void VariantFamily::improve(Habit &Launches, uint64_t Items) {
  if (!Launches.Settled)
    requestIfDue(Launches, Items);
  if (!Launches.Coming || !Launches.Coming->ready())
    return;
  if (const build::VariantOutcome *Outcome = Launches.Coming->waitBriefly()) {
    Launches.Hot = keep(Outcome->Result);
    Launches.Coming = nullptr;
  }
}

void VariantFamily::requestIfDue(Habit &Launches, uint64_t Items) {
  const uint64_t Spent = Launches.Nanoseconds.load(std::memory_order_relaxed);
  if (!Launches.CacheSearched && (Spent >= SearchNanoseconds || Items >= SearchItems)) {
    Launches.CacheSearched = true;
    Launches.Coming = build::findVariant(*Module, Kernel, hotKey(Launches.Facts, Launches.SteadyIntegers));
  }
  if (!Launches.Coming && Spent >= HotNanoseconds)
    Launches.Coming = build::startVariant(Module, Kernel, hotKey(Launches.Facts, Launches.SteadyIntegers),
                                          build::Urgency::Background);
  Launches.Settled = Launches.Coming != nullptr;
  Launches.Requests += Launches.Settled ? 1 : 0;
}

std::vector<abi::FixedArgument> VariantFamily::integersOf(const std::byte *Arguments) const {
  std::vector<abi::FixedArgument> Integers;
  for (uint32_t Index = 0; Index < Kernel.Arguments.size(); ++Index)
    if (Kernel.Arguments[Index].IsInteger)
      Integers.push_back({Index, fixedValue(Kernel.Arguments[Index], Arguments)});
  return Integers;
}

abi::VariantKey VariantFamily::hotKey(const LaunchFacts &Facts, const std::vector<abi::FixedArgument> &Integers) const {
  abi::VariantKey Hot = Key;
  Hot.FixedArguments.insert(Hot.FixedArguments.end(), Integers.begin(), Integers.end());
  std::ranges::sort(Hot.FixedArguments, {}, &abi::FixedArgument::Index);
  Hot.Effort = abi::Tier::Hot;
  Hot.Facts = Facts;
  return Hot;
}

void VariantFamily::record(const Choice &Used, uint64_t Items, uint64_t Nanoseconds) {
  if (Used.Tally)
    Used.Tally->Nanoseconds.fetch_add(Nanoseconds, std::memory_order_relaxed);
  // Whoever enqueues reads this line, so it is written only when the figure has really moved.
  const uint64_t Latest = std::max<uint64_t>(device::scaled(Nanoseconds, PicosecondsPerNanosecond, Items), 1);
  const uint64_t Known = PicosecondsPerItem.load(std::memory_order_relaxed);
  if (Latest > Known + Known / 2 || Latest < Known - Known / 3)
    PicosecondsPerItem.store(Latest, std::memory_order_relaxed);
}

uint64_t VariantFamily::expectedNanoseconds(uint64_t Items) const {
  const uint64_t Known = PicosecondsPerItem.load(std::memory_order_relaxed);
  return Known == 0 ? device::UnknownDuration : device::scaled(Items, Known, PicosecondsPerNanosecond);
}

} // namespace weft
