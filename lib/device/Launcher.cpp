#include "weft/device/Launcher.h"

#include "weft/device/Allocation.h"
#include "weft/device/ParallelFor.h"
#include "weft/device/Processor.h"

#include <atomic>

namespace weft::device {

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
  const uint64_t Nanoseconds = parallelFor(Workers, Groups, ExpectedNanoseconds, [&](uint64_t First, uint64_t End) {
    if (std::byte *Arena = threadArena(ArenaBytes))
      Entry(&Record, First, End, Arena + abi::ScratchMargin, Arena + ScratchOffset);
    else
      OutOfMemory.store(true, std::memory_order_relaxed);
  });
  return OutOfMemory.load(std::memory_order_relaxed) ? std::nullopt : std::optional(Nanoseconds);
}

} // namespace weft::device
