#include "weft/device/Launcher.h"

#include "Rotation.h"
#include "Stack.h"
#include "weft/abi/Services.h"
#include "weft/device/Allocation.h"
#include "weft/device/ParallelFor.h"
#include "weft/device/PrivateSums.h"
#include "weft/device/Processor.h"

#include <atomic>
#include <cstring>
#include <numeric>

namespace weft::device {
namespace {

/// The number below Count that comes at this place in an order. A seed walks in steps that have no factor in common
/// with Count.
class Permutation {
public:
  Permutation(uint64_t Count, uint64_t Order)
      : Count(Count), First(abi::permutationOf(Order) % Count),
        Step(1 + abi::scramble(abi::permutationOf(Order)) % Count) {
    while (std::gcd(Step, Count) != 1)
      --Step;
    if (abi::isReversed(Order)) {
      Step = Count - Step;
      First = (*this)[1];
    }
  }

  uint64_t operator[](uint64_t Place) const { return (First + static_cast<__uint128_t>(Place) * Step) % Count; }

private:
  uint64_t Count;
  uint64_t First;
  uint64_t Step;
};

class GroupRunner {
public:
  GroupRunner(abi::KernelEntry Entry, const abi::VariantDescription &Variant, const abi::Launch &Record,
              PrivateSums *Sums)
      : Entry(Entry), Variant(Variant), Record(Record), Sums(Sums),
        Count(Record.NumGroups[0] * Record.NumGroups[1] * Record.NumGroups[2]),
        // LocalArgumentBytes is a multiple of the alignment already.
        ScratchOffset(abi::ScratchMargin + Record.LocalArgumentBytes + 2 * abi::ScratchMargin),
        ArenaBytes(ScratchOffset + Record.ScratchBytes + abi::ScratchMargin) {}

  std::optional<uint64_t> runShares(const Team &Workers, uint64_t Expected, GroupRange Part) {
    const auto RunShare = [&](uint64_t First, uint64_t End) {
      asKernel([&] { runRange(Part.First + First, Part.First + End); });
    };
    const auto RunInOrder = [&](uint64_t, uint64_t) {
      const Permutation Groups(Count, Variant.GroupOrder);
      for (uint64_t Place = 0; Place < Count; ++Place)
        RunShare(Groups[Place], Groups[Place] + 1);
    };
    const uint64_t Nanoseconds = Variant.GroupOrder == 0
                                     ? parallelFor(Workers, std::min(Part.End, Count) - Part.First, Expected, RunShare)
                                     : parallelFor(Workers, 1, Expected, RunInOrder);
    return OutOfMemory.load(std::memory_order_relaxed) ? std::nullopt : std::optional(Nanoseconds);
  }

  /// All threads are asked, however brief the last launch was: one group may outlast any number of waits.
  std::optional<uint64_t> runInRotation(const Team &Workers) {
    const uint64_t Threads = Variant.GroupOrder != 0 ? 1 : std::min<uint64_t>(Workers.size(), Count);
    Rotation Groups({.Count = Count,
                     .ItemsEach = Record.LocalSize[0] * Record.LocalSize[1] * Record.LocalSize[2],
                     .Threads = Threads,
                     .ArenaBytes = ArenaBytes,
                     .RecordOffset = ScratchOffset + Variant.WaitRecordOffset,
                     .IsRepeatable = Variant.GroupOrder != 0,
                     .Start =
                         [this](uint64_t Place, std::byte *Arena) {
                           freshen(Arena);
                           return waitingGroupAt(Place);
                         },
                     .Run = [this](uint64_t Group, std::byte *Arena) { enter(Group, Group + 1, Arena); },
                     .WhileHeld = [this] { hastenChildren(); }});
    std::atomic<uint64_t> Nanoseconds{0};
    parallelFor(Workers, Threads, UnknownDuration, [&](uint64_t, uint64_t) {
      const uint64_t Start = now();
      asKernel([&] { Groups.serve(); });
      Nanoseconds.fetch_add(now() - Start, std::memory_order_relaxed);
    });
    return Groups.isFinished() ? std::optional(Nanoseconds.load()) : std::nullopt;
  }

private:
  template <class Function> void asKernel(const Function &Body) {
    const FlushingMode Flushing(Variant.FlushesDenormals);
    if (!runWithStack(Variant.StackBytes, Body))
      OutOfMemory.store(true, std::memory_order_relaxed);
  }

  void hastenChildren() const {
    if (Record.ServiceState)
      Record.Serve(&Record, abi::HastenChildren, 0, 0, 0, 0, nullptr);
  }

  bool fillsMemory() const {
    return Variant.FillsLocalMemory && Record.LocalArgumentBytes + Variant.LocalVariableBytes != 0;
  }

  void freshen(std::byte *Arena) const {
    if (!fillsMemory())
      return;
    std::memset(Arena + abi::ScratchMargin, Variant.FreshByte, Record.LocalArgumentBytes);
    std::memset(Arena + ScratchOffset, Variant.FreshByte, Variant.LocalVariableBytes);
  }

  void enter(uint64_t First, uint64_t End, std::byte *Arena) const {
    if (!Sums)
      return Entry(&Record, First, End, Arena + abi::ScratchMargin, Arena + ScratchOffset);
    const PrivateSums::Loan Copies(*Sums);
    abi::Launch Own = Record;
    Own.Arguments = Copies.arguments();
    Entry(&Own, First, End, Arena + abi::ScratchMargin, Arena + ScratchOffset);
  }

  void runRange(uint64_t First, uint64_t End) {
    std::byte *Arena = threadArena(ArenaBytes);
    if (!Arena)
      return OutOfMemory.store(true, std::memory_order_relaxed);
    if (!fillsMemory())
      return enter(First, End, Arena);
    for (uint64_t Group = First; Group < End; ++Group) {
      freshen(Arena);
      enter(Group, Group + 1, Arena);
    }
  }

  /// An order applies within windows that can all wait at once, so a group may still wait for any earlier one.
  uint64_t waitingGroupAt(uint64_t Place) const {
    if (Variant.GroupOrder <= abi::Ascending)
      return Place;
    constexpr uint64_t LargestWindow = 256;
    const uint64_t Window = std::min(LargestWindow, Rotation::mostAtOnce(ArenaBytes)), First = Place - Place % Window;
    return First + Permutation(std::min(Window, Count - First), Variant.GroupOrder)[Place - First];
  }

  abi::KernelEntry Entry;
  const abi::VariantDescription &Variant;
  const abi::Launch &Record;
  PrivateSums *Sums;
  uint64_t Count;
  uint64_t ScratchOffset;
  uint64_t ArenaBytes;
  std::atomic<bool> OutOfMemory{false};
};

} // namespace

std::optional<uint64_t> launch(const Team &Workers, abi::KernelEntry Entry, const abi::VariantDescription &Variant,
                               const NdRange &Range, abi::Launch &Record, uint64_t ExpectedNanoseconds,
                               GroupRange Groups, PrivateSums *Sums) {
  for (const unsigned Axis : {0, 1, 2}) {
    Record.GlobalOffset[Axis] = Range.Offset[Axis];
    Record.GlobalSize[Axis] = Range.Global[Axis];
    Record.LocalSize[Axis] = Range.Local[Axis];
    Record.NumGroups[Axis] = (Range.Global[Axis] - 1) / Range.Local[Axis] + 1;
  }
  Record.WorkDim = Range.Dimensions;
  Record.ScratchBytes = Variant.scratchBytes(Record.LocalSize);

  const DefaultFloatMode Mode;
  GroupRunner Runner(Entry, Variant, Record, Sums);
  const std::optional<uint64_t> Taken =
      Variant.MayWait ? Runner.runInRotation(Workers) : Runner.runShares(Workers, ExpectedNanoseconds, Groups);
  if (Sums)
    Sums->merge();
  return Taken;
}

} // namespace weft::device
