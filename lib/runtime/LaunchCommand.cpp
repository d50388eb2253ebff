#include "weft/runtime/LaunchCommand.h"

#include "CheckedArguments.h"
#include "Deadline.h"
#include "FarArguments.h"
#include "Services.h"
#include "Statistics.h"
#include "Trace.h"

#include "weft/device/Launcher.h"
#include "weft/device/Machine.h"
#include "weft/runtime/Error.h"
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
  return Large || (settings().Checks != 0 && hasInteriorPointer(describeArguments(Launched)));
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
      Family(Variants), Range(Whole), MemoryOffset(memoryListOffset(Launched)),
      ReachesOtherMemory(Launched.reachesOtherMemory()) {
  if (Family.key().Checks != 0)
    Checked = std::make_shared<check::Arguments>(describeArguments(Launched));
  std::ranges::copy(Launched.argumentBlock(), arguments());
  const std::vector<abi::ArgumentDescription> &Declared = Family.kernel().Arguments;
  for (size_t Index = 0; Index < Declared.size(); ++Index) {
    const Kernel::Binding &Bound = Launched.bindings()[Index];
    ReachesOtherMemory |= Bound.IsAddress;
    if (Bound.Memory) {
      ++MemoryCount;
      memory().back() = Ref(Bound.Memory->load(std::memory_order_relaxed)).leak();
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

LaunchFacts LaunchCommand::gatherFacts() {
  LaunchFacts Facts;
  bool FixedGroups = !Family.usual().Description.Dissolved;
  if (FixedGroups)
    settleLocalSize(Range, Family.kernel(), team());
  for (const unsigned Axis : {0, 1, 2}) {
    FixedGroups = FixedGroups && Range.Global[Axis] % Range.Local[Axis] == 0;
    Facts.ShortExtent[Axis] = Range.Global[Axis] < abi::ShortExtentLimit ? Range.Global[Axis] : 0;
  }
  if (FixedGroups)
    std::ranges::copy(Range.Local, Facts.LocalSize.begin());
  Facts.ZeroOffset = Range.Offset == device::Sizes{};
  Facts.DisjointBuffers = !ReachesOtherMemory && !anyOverlap(memory());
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
  Span.Name = Family.kernel().Name;
  Span.Detail = describeRange(Range);
}

std::optional<uint64_t> LaunchCommand::runWatched(const build::Variant &Code, const device::NdRange &Cut,
                                                  uint64_t Expected) {
  const abi::KernelDescription &Declared = Family.kernel();
  abi::Launch Record{.Arguments = arguments(),
                     .LocalArgumentBytes = LocalArgumentBytes,
                     .ProgramVariables = Linked->variables(),
                     .Serve = serveKernel,
                     .ServiceState = ServiceState};
  std::optional<Printer> Printed;
  if (Declared.UsesPrintf)
    Printed.emplace().attachTo(Record);
  const Settings &Asked = settings();
  std::optional<Deadline> Limit;
  if (Asked.KernelSeconds != 0)
    Limit.emplace("the kernel " + Declared.Name + " (" + describeRange(Range) + ")");

  const uint64_t Start = Asked.Stats ? device::now() : 0;
  if (Checked)
    addAllocations(*Checked, Code, context());
  const std::optional<uint64_t> Taken =
      Checked ? check::runChecked(team(), Code, *Checked, Cut, Record, Expected)
              : device::launch(team(), Code.Entry, Code.Description, Cut, Record, Expected);
  if (Asked.Stats)
    countLaunch(Declared.Name, device::now() - Start);
  if (Printed && Printed->assertionFailed())
    refuse(CL_OUT_OF_RESOURCES, "an assertion failed in the kernel " + Declared.Name);
  return Taken;
}

void LaunchCommand::execute() {
  const uint64_t Items = device::volume(Range.Global);
  const uint64_t Expected = Family.expectedNanoseconds(Items);
  VariantFamily::Choice Chosen = Family.choose(gatherFacts(), arguments(), Items);
  // The family was picked for the usual variant's width, and a hot one may be wider.
  if (const abi::VariantDescription &Hot = Chosen.Code->Description; Hot.NeedsWholeRows && !Family.key().RaggedRows) {
    settleLocalSize(Range, Family.kernel(), team());
    if (device::hasRaggedRows(Hot, Range))
      Chosen = {&Family.usual()};
  }
  const abi::VariantDescription &Shape = Chosen.Code->Description;
  device::NdRange Cut = Range;
  if (Shape.Dissolved && !Chosen.FixesLocalSize)
    Cut.Local = device::dissolvedLocalSize(Shape, Range.Global, team().size(), Expected);
  else
    settleLocalSize(Cut, Family.kernel(), team());

  const std::optional<uint64_t> Taken = runWatched(*Chosen.Code, Cut, Expected);
  require(Taken.has_value(), CL_OUT_OF_RESOURCES, "the system has no room for the kernel's private memory");
  Family.record(Chosen, Items, *Taken);
}

} // namespace weft
