#include "weft/device/Launcher.h"

#include "Stack.h"
#include "weft/device/Allocation.h"
#include "weft/device/ParallelFor.h"
#include "weft/device/Processor.h"

#include <atomic>
#include <cstring>
#include <numeric>

namespace weft::device {
namespace {

/// Visits each number below Count once. A seed walks in steps that have no factor in common with Count.
template <class Visitor> void visitInOrder(uint64_t Count, uint64_t Order, Visitor Visit) {
  const uint64_t Permutation = abi::permutationOf(Order);
  uint64_t Step = 1 + abi::scramble(Permutation) % Count;
  while (std::gcd(Step, Count) != 1)
    --Step;
  const auto After = [&](uint64_t Number, uint64_t By) {
    return Number < Count - By ? Number + By : Number - (Count - By);
  };
  uint64_t Next = Permutation % Count;
  if (abi::isReversed(Order)) {
    Step = Count - Step;
    Next = After(Next, Step);
  }
  for (uint64_t Done = 0; Done < Count; ++Done, Next = After(Next, Step))
    Visit(Next);
}

} // namespace

std::optional<uint64_t> launch(const Team &Workers, abi::KernelEntry Entry, const abi::VariantDescription &Variant,
                               const NdRange &Range, abi::Launch &Record, uint64_t ExpectedNanoseconds) {
  uint64_t Groups = 1;
  for (const unsigned Axis : {0, 1, 2}) {
    Record.GlobalOffset[Axis] = Range.Offset[Axis];
    Record.GlobalSize[Axis] = Range.Global[Axis];
    Record.LocalSize[Axis] = Range.Local[Axis];
    Record.NumGroups[Axis] = (Range.Global[Axis] - 1) / Range.Local[Axis] + 1;
    Groups *= Record.NumGroups[Axis];
  }
  Record.WorkDim = Range.Dimensions;
  Record.ScratchBytes = Variant.scratchBytes(Record.LocalSize);

  // LocalArgumentBytes is a multiple of the alignment already.
  const uint64_t ScratchOffset = abi::ScratchMargin + Record.LocalArgumentBytes + 2 * abi::ScratchMargin;
  const uint64_t ArenaBytes = ScratchOffset + Record.ScratchBytes + abi::ScratchMargin;
  std::atomic<bool> OutOfMemory{false};
  const DefaultFloatMode Mode;
  const bool FillsMemory = Variant.FillsLocalMemory && Record.LocalArgumentBytes + Variant.LocalVariableBytes != 0;
  const auto CallEntry = [&](uint64_t First, uint64_t End) {
    std::byte *Arena = threadArena(ArenaBytes);
    if (!Arena)
      return OutOfMemory.store(true, std::memory_order_relaxed);
    std::byte *LocalArguments = Arena + abi::ScratchMargin, *Scratch = Arena + ScratchOffset;
    if (!FillsMemory)
      return Entry(&Record, First, End, LocalArguments, Scratch);
    for (uint64_t Group = First; Group < End; ++Group) {
      std::memset(LocalArguments, Variant.FreshByte, Record.LocalArgumentBytes);
      std::memset(Scratch, Variant.FreshByte, Variant.LocalVariableBytes);
      Entry(&Record, Group, Group + 1, LocalArguments, Scratch);
    }
  };
  const auto RunGroups = [&](uint64_t First, uint64_t End) {
    if (!runWithStack(Variant.StackBytes, [&] { CallEntry(First, End); }))
      OutOfMemory.store(true, std::memory_order_relaxed);
  };
  const auto RunInOrder = [&](uint64_t, uint64_t) {
    visitInOrder(Groups, Variant.GroupOrder, [&](uint64_t Group) { RunGroups(Group, Group + 1); });
  };
  const uint64_t Nanoseconds = Variant.GroupOrder == 0 ? parallelFor(Workers, Groups, ExpectedNanoseconds, RunGroups)
                                                       : parallelFor(Workers, 1, ExpectedNanoseconds, RunInOrder);
  return OutOfMemory.load(std::memory_order_relaxed) ? std::nullopt : std::optional(Nanoseconds);
}

} // namespace weft::device
