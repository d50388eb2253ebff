#include "weft/runtime/LaunchCommand.h"

#include "CheckedArguments.h"
#include "Deadline.h"
#include "Duel.h"
#include "FarArguments.h"
#include "Pacing.h"
#include "Services.h"
#include "Statistics.h"
#include "Trace.h"

#include "weft/abi/CheckTable.h"
#include "weft/abi/CheckedLaunch.h"
#include "weft/check/Tally.h"
#include "weft/device/Futex.h"
#include "weft/device/Launcher.h"
#include "weft/device/Machine.h"
#include "weft/device/ParallelFor.h"
#include "weft/runtime/Error.h"
#include "weft/runtime/ForcedFailures.h"
#include "weft/runtime/Printer.h"
#include "weft/settings/Settings.h"

#include <cstring>

namespace weft {
namespace {

static_assert(BlockPool::Alignment % alignof(LaunchCommand) == 0);

uint64_t roundUp(uint64_t Value, uint64_t Unit) { return (Value + Unit - 1) / Unit * Unit; }

uint32_t memoryListOffset(const Kernel &Launched) { return roundUp(Launched.argumentBlock().size(), sizeof(void *)); }

bool needsLargeIds(const Kernel &Launched, const device::NdRange &Range) {
  bool Large = false;
  for (const unsigned Axis : {0, 1, 2})
    Large |= Range.Offset[Axis] + Range.Global[Axis] > abi::SmallIdLimit;
  for (const Kernel::Binding &Bound : Launched.bindings())
    Large |= Bound.Bytes > abi::SmallObjectLimit;
  Large = Large || holdsFarDistance(Launched);
  return Large || (settings().probes() != 0 && hasInteriorPointer(describeArguments(Launched)));
}

/// This is put off until it is needed, which for a dissolved kernel is never.
void settleLocalSize(device::NdRange &Range, const abi::KernelDescription &Declared, const device::Team &Workers) {
  if (Range.Local[0] == 0)
    Range.Local = device::chooseLocalSize(Declared, Range.Global, Workers.size());
}

std::string describeRange(const device::NdRange &Range) {
  const auto Spell = [&](const char *Label, const device::Sizes &Each) {
    std::string Text = Label + std::to_string(Each[0]);
    for (uint32_t Axis = 1; Axis < Range.Dimensions; ++Axis)
      Text += " x " + std::to_string(Each[Axis]);
    return Text;
  };
  return Spell("global size ", Range.Global) + (Range.Local[0] != 0 ? Spell(", local size ", Range.Local) : "") +
         (Range.Offset != device::Sizes{} ? Spell(", offset ", Range.Offset) : "");
}

/// Times what the application waits for: a schedule may leave threads idle.
class Stopwatch {
public:
  Lap stop(uint64_t Items, bool IsWhole) const {
    return {device::now() - Start, Items, IsWhole, Before.IsBusy || build::generatorActivity().Begun != Before.Begun};
  }

private:
  build::GeneratorActivity Before = build::generatorActivity();
  uint64_t Start = device::now();
};

bool anyOverlap(std::span<MemoryObject *const> Objects) {
  for (size_t Index = 0; Index < Objects.size(); ++Index)
    for (const MemoryObject *This = Objects[Index]; const MemoryObject *That : Objects.first(Index))
      if (This->data() < That->data() + That->size() && That->data() < This->data() + This->size())
        return true;
  return false;
}

} // namespace

Ref<LaunchCommand> LaunchCommand::create(Queue &Target, const Kernel &Launched, const device::NdRange &Whole) {
  const auto &[Linked, Code] = *Launched.find(Target.device());
  const std::byte *Arguments = Launched.argumentBlock().data();
  const bool LargeIds = needsLargeIds(Launched, Whole);
  device::NdRange Range = Whole;
  VariantFamily *Family = &Code->familyFor(LargeIds, false, Arguments);
  if (const abi::VariantDescription &Usual = Family->usual().Description; Usual.NeedsWholeRows) {
    settleLocalSize(Range, Code->description(), Target.team());
    if (device::hasRaggedRows(Usual, Range)) {
      Family = &Code->familyFor(LargeIds, true, Arguments);
      Family->usual();
    }
  }
  Linked->prepareForLaunch();
  const size_t Objects = std::ranges::count_if(Launched.bindings(), [](const auto &Bound) { return !!Bound.Memory; });
  return Target.create<LaunchCommand>(memoryListOffset(Launched) + Objects * sizeof(void *), Launched, Linked, *Family,
                                      Range);
}

LaunchCommand::LaunchCommand(const Kernel &Launched, std::shared_ptr<Executable> Program, VariantFamily &Variants,
                             const device::NdRange &Whole)
    : Command(costOf(Variants.expectedNanoseconds(device::volume(Whole.Global)))), Linked(std::move(Program)),
      Family(&Variants), Range(Whole), MemoryOffset(memoryListOffset(Launched)),
      ReachesOtherMemory(Launched.reachesOtherMemory()) {
  if (Family->key().Checks != 0)
    Checked = std::make_shared<check::Arguments>(describeArguments(Launched));
  std::ranges::copy(Launched.argumentBlock(), arguments());
  const std::vector<abi::ArgumentDescription> &Declared = Family->kernel().Arguments;
  for (size_t Index = 0; Index < Declared.size(); ++Index) {
    const Kernel::Binding &Bound = Launched.bindings()[Index];
    ReachesOtherMemory |= Bound.IsAddress;
    if (Bound.Memory) {
      ++MemoryCount;
      memory().back() = Ref(Bound.Memory->Object.load(std::memory_order_relaxed)).leak();
      memory().back()->prepareForCommand();
    } else if (Declared[Index].Kind == abi::ArgumentKind::LocalPointer) {
      std::memcpy(arguments() + Declared[Index].Offset, &LocalArgumentBytes, sizeof LocalArgumentBytes);
      LocalArgumentBytes += roundUp(Bound.Bytes, abi::MemoryAlignment);
    }
  }
}

std::span<MemoryObject *> LaunchCommand::memory() {
  return {reinterpret_cast<MemoryObject **>(arguments() + MemoryOffset), MemoryCount};
}

void LaunchCommand::dropMemory() {
  for (MemoryObject *Object : memory())
    Object->dropReference();
  MemoryCount = 0;
}

void LaunchCommand::releaseResources() {
  dropMemory();
  Linked = nullptr;
}

std::span<std::byte> LaunchCommand::bufferOf(uint32_t Argument) {
  const uint64_t Address = fixedValue(Family->kernel().Arguments[Argument], arguments());
  for (const MemoryObject *Object : memory())
    if (reinterpret_cast<uint64_t>(Object->data()) == Address)
      return {Object->data(), Object->size()};
  return {};
}

std::vector<device::SummedBuffer> LaunchCommand::summedBuffers(const abi::VariantDescription &Variant) {
  std::vector<device::SummedBuffer> Buffers;
  Buffers.reserve(Variant.Sums.size());
  for (const abi::AtomicSum &Sum : Variant.Sums)
    Buffers.push_back({Sum, Family->kernel().Arguments[Sum.Index].Offset, bufferOf(Sum.Index)});
  return Buffers;
}

std::vector<BufferContents> LaunchCommand::gatherContents(const LaunchFacts &Facts) {
  // A larger one holds data, which another process would not find again.
  constexpr size_t LargestBytes = 16 << 10;
  std::vector<BufferContents> Buffers;
  if (Facts.DisjointBuffers)
    for (const uint32_t Index : Family->usual().Description.SteeringBuffers)
      if (const std::span<std::byte> Bytes = bufferOf(Index); Bytes.size() <= LargestBytes)
        Buffers.push_back({Index, Bytes});
  return Buffers;
}

LaunchFacts LaunchCommand::gatherFacts() {
  LaunchFacts Facts;
  bool FixedGroups = !Family->usual().Description.Dissolved;
  if (FixedGroups)
    settleLocalSize(Range, Family->kernel(), team());
  for (const unsigned Axis : {0, 1, 2}) {
    FixedGroups = FixedGroups && Range.Global[Axis] % Range.Local[Axis] == 0;
    Facts.ShortExtent[Axis] = Range.Global[Axis] < abi::ShortExtentLimit ? Range.Global[Axis] : 0;
  }
  if (FixedGroups)
    std::ranges::copy(Range.Local, Facts.LocalSize.begin());
  Facts.ZeroOffset = Range.Offset == device::Sizes{};
  Facts.DisjointBuffers = !ReachesOtherMemory && !anyOverlap(memory());
  if (const abi::VariantDescription &Usual = Family->usual().Description; Facts.DisjointBuffers && !Usual.Sums.empty())
    Facts.SmallSums =
        device::PrivateSums::areWorthIt(summedBuffers(Usual), device::volume(Range.Global), team().size());
  uint64_t Bytes = 0;
  for (const MemoryObject *Object : memory())
    Bytes += Object->size();
  // Reading the cache's size takes system calls, which a small program should not pay for.
  constexpr uint64_t SmallestCacheBytes = 1 << 20;
  Facts.ExceedsCache = Bytes > SmallestCacheBytes && Bytes > device::lastLevelCacheBytes();
  return Facts;
}

void LaunchCommand::describe(TraceSpan &Span) const {
  Span.Category = "kernel";
  Span.Name = Family->kernel().Name;
  Span.Detail = describeRange(Range);
  if (LastCode)
    Span.Detail += "; " + *LastCode;
}

VariantFamily::Choice LaunchCommand::ifFit(const VariantFamily::Choice &Chosen) {
  // The family was picked for the usual variant's width, and a hot one may be wider.
  if (const abi::VariantDescription &Hot = Chosen.Code->Description; Hot.NeedsWholeRows && !Family->key().RaggedRows) {
    settleLocalSize(Range, Family->kernel(), team());
    if (device::hasRaggedRows(Hot, Range))
      return Family->decline(Chosen);
  }
  // A hot variant may have found more sums than the usual one, by whose sizes it was picked.
  if (const abi::VariantDescription &Hot = Chosen.Code->Description;
      Hot.Chosen.PrivateSums == 1 &&
      !device::PrivateSums::areWorthIt(summedBuffers(Hot), device::volume(Range.Global), team().size()))
    return Family->decline(Chosen);
  return Chosen;
}

void LaunchCommand::runPart(const VariantFamily::Choice &Chosen, const device::Stretch &Part, abi::Launch &Record,
                            uint64_t Expected) {
  const build::Variant &Code = *Chosen.Code;
  device::NdRange Cut = Range;
  Cut.Local = Part.Local;
  if (Checked)
    addAllocations(*Checked, Code, context());
  const std::optional<Stopwatch> Watch = Chosen.IsTimed ? std::optional(Stopwatch()) : std::nullopt;
  std::optional<device::PrivateSums> Sums;
  if (Code.Description.Chosen.PrivateSums == 1)
    Sums.emplace(summedBuffers(Code.Description), std::span(arguments(), Family->kernel().ArgumentBytes), team());
  const std::optional<uint64_t> Taken = Checked
                                            ? check::runChecked(team(), Code, *Checked, Cut, Record, Expected, step())
                                            : device::launch(team(), Code.Entry, Code.Description, Cut, Record,
                                                             Expected, Part.Groups, Sums ? &*Sums : nullptr);
  require(Taken.has_value(), CL_OUT_OF_RESOURCES, "the system has no room for the kernel's private memory");
  Family->recordThreadTime(Chosen, Part.Items, *Taken);
  if (Watch)
    Family->recordLap(Chosen, Watch->stop(Part.Items, Part.Items == device::volume(Range.Global)));
  if (tracing())
    LastCode = std::make_unique<std::string>(nameOfCode(Chosen.Effort, Code.Description.Chosen));
}

void LaunchCommand::runWhole(const VariantFamily::Choice &Chosen, abi::Launch &Record, uint64_t Expected) {
  device::NdRange Cut = Range;
  if (Chosen.dissolves())
    Cut.Local = device::dissolvedLocalSize(Chosen.Code->Description, Range.Global, team().size(), Expected);
  else
    settleLocalSize(Cut, Family->kernel(), team());
  runPart(Chosen, {.Local = Cut.Local, .Items = device::volume(Range.Global)}, Record, Expected);
}

device::Stretches LaunchCommand::makeCutter(uint64_t LeastGroups) {
  device::NdRange Settled = Range;
  settleLocalSize(Settled, Family->kernel(), team());
  return {Settled, team().size(), LeastGroups};
}

/// Its stretches count as one whole launch: if they are cut short, that would only have taken longer still.
void LaunchCommand::runOnTrial(VariantFamily::Choice Challenger, const Pacing &Pace, abi::Launch &Record,
                               uint64_t Expected) {
  const VariantFamily::Choice Champion = ifFit(Family->relieve(Challenger));
  const uint64_t Items = device::volume(Range.Global), Limit = Challenger.TrialNanoseconds;
  device::Stretches Cutter = makeCutter(Pace.leastGroups(Challenger.Next));
  const auto RunStretch = [&](const VariantFamily::Choice &Chosen, uint64_t Wanted) {
    const device::Stretch Part = Cutter.take(Chosen.Code->Description, Chosen.dissolves(), Wanted, Expected);
    runPart(Chosen, Part, Record, device::scaled(Expected, Part.Items, Items));
  };

  Challenger.IsTimed = false;
  const Stopwatch Watch;
  Lap SoFar;
  while (Cutter.itemsLeft() != 0 &&
         (SoFar.Nanoseconds < Limit || !Cutter.admits(Champion.Code->Description, Champion.dissolves()))) {
    RunStretch(Challenger, Pace.trialItems(SoFar, Limit));
    SoFar = Watch.stop(Items - Cutter.itemsLeft(), true);
  }
  SoFar.IsCutShort = Cutter.itemsLeft() != 0;
  Family->recordLap(Challenger, SoFar);
  if (Cutter.itemsLeft() != 0)
    RunStretch(Champion, Cutter.itemsLeft());
}

void LaunchCommand::runInStretches(VariantFamily::Choice Chosen, VariantFamily::Occasion Now, const Pacing &Pace,
                                   abi::Launch &Record) {
  device::Stretches Cutter = makeCutter(Pace.leastGroups(Chosen.Next));
  uint64_t &Expected = Now.ExpectedNanoseconds;
  while (true) {
    const device::Stretch Part = Cutter.take(Chosen.Code->Description, Chosen.dissolves(),
                                             Pace.stretchItems(Chosen.Next, Cutter.itemsLeft(), Expected), Expected);
    const uint64_t Start = device::now();
    runPart(Chosen, Part, Record, device::scaled(Expected, Part.Items, Now.Items));
    if (LastCode && Part.Items != Now.Items)
      trace({"race", "stretch", Family->kernel().Name + ": " + std::to_string(Part.Items) + " work-items; " + *LastCode,
             Start, device::now()});
    if (Cutter.itemsLeft() == 0)
      return;

    Expected = Family->expectedNanoseconds(Now.Items);
    Now.MayCompile = Pace.restIsLong(Cutter.itemsLeft(), Expected);
    if (const VariantFamily::Choice Next = ifFit(Family->choose(Now));
        Cutter.admits(Next.Code->Description, Next.dissolves()))
      Chosen = Next;
  }
}

void LaunchCommand::declare(check::host::Step &Own, bool) {
  check::host::declareLaunch(Own, Family->kernel().Name);
  for (const check::Argument &Each : Checked->ByIndex)
    if (Each.Object.Start == abi::LowestAddress)
      check::host::declareReach(Own);
    else if (Each.Object.Start != 0)
      check::host::declareUse(Own, reinterpret_cast<const void *>(Each.Object.Start));
}

bool LaunchCommand::isRepeatable() const {
  const abi::KernelDescription &Declared = Family->kernel();
  return !Declared.UsesPrintf && !Declared.EnqueuesKernels && !Linked->variables() && !ReachesOtherMemory &&
         std::ranges::count(Declared.Arguments, abi::ArgumentKind::Pipe, &abi::ArgumentDescription::Kind) == 0;
}

void LaunchCommand::runWatched() {
  const abi::CheckTable &Table = *Family->usual().Checks;
  addAllocations(*Checked, Family->usual(), context());
  if (abi::includes(Table.Checks, abi::Check::FollowUnwritten) || !check::mayReadUnwritten(Table, *Checked))
    return runOnce();
  if (isRepeatable() && !Family->hasStricter())
    Checked->Trial = check::startRehearsal(Table, *Checked, device::volume(Range.Global));
  if (Checked->Trial)
    runOnce();
  if (const auto Tried = std::exchange(Checked->Trial, nullptr); Tried && !check::wasUndone(*Tried))
    return;
  Family = &Family->withCheck(abi::Check::FollowUnwritten);
  Family->usual();
  runOnce();
}

void LaunchCommand::execute() {
  require(!mustFail(Fallible::Execution), CL_OUT_OF_RESOURCES, ForcedReason);
  check::count(&check::Tally::Launches);
  if (step()) [[unlikely]]
    runWatched();
  else
    runOnce();
}

void LaunchCommand::runOnce() {
  const uint64_t Items = device::volume(Range.Global), Expected = Family->expectedNanoseconds(Items);
  const LaunchFacts Facts = gatherFacts();
  const std::vector<BufferContents> Steering = gatherContents(Facts);
  const VariantFamily::Occasion Now{Facts, arguments(), Items, team().size(), Expected, /*MayCompile=*/true, Steering};
  const VariantFamily::Choice Chosen = ifFit(Family->choose(Now));

  const abi::KernelDescription &Declared = Family->kernel();
  abi::Launch Record{.Arguments = arguments(),
                     .LocalArgumentBytes = LocalArgumentBytes,
                     .ProgramVariables = Linked->variables(),
                     .Serve = serveKernel,
                     .ServiceState = ServiceState};
  Printer Printed;
  Printed.attachTo(Record);
  const Settings &Asked = settings();
  std::optional<Deadline> Limit;
  if (Asked.KernelSeconds != 0)
    Limit.emplace("the kernel " + Declared.Name + " (" + describeRange(Range) + ")");

  const uint64_t Start = Asked.Stats ? device::now() : 0;
  const Pacing Pace(Now.Items, Now.Workers, Expected);
  const bool CanBeCut = !Checked && device::canBeCut(Chosen.Code->Description);
  if (CanBeCut && Pace.cuts(Chosen.Next, Expected))
    runInStretches(Chosen, Now, Pace, Record);
  else if (CanBeCut && Pacing::isWorthATrial(Chosen.TrialNanoseconds))
    runOnTrial(Chosen, Pace, Record, Expected);
  else
    runWhole(Chosen, Record, Expected);
  if (Asked.Stats)
    countLaunch(Declared.Name, device::now() - Start);
  if (const char *Reason = Printed.failure())
    refuse(CL_OUT_OF_RESOURCES, "in the kernel " + Declared.Name + ", " + Reason);
  if (Printed.assertionFailed())
    refuse(CL_OUT_OF_RESOURCES, "an assertion failed in the kernel " + Declared.Name);
}

} // namespace weft
