#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace llvm {
class Function;
class GlobalVariable;
class Value;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;
struct Packing;

/// All that a work-item runs between one barrier and the next.
struct Region {
  /// Stands for the end of the kernel among the numbers of regions.
  static constexpr unsigned Done = ~0U;

  llvm::Function *Body = nullptr; ///< Has the kernel's parameters.
  llvm::SmallVector<unsigned, 2> Successors;
  /// Where work-items may wait, Body is only the region's start. These of RegionGraph::Segments are the rest.
  llvm::SmallVector<unsigned, 0> Segments;
};

/// A part of a region that lanes enter at its start only. It leaves in the work-item's frame the number of the segment
/// that it is to run next, unless it has reached the region's end.
///
/// Always running the lowest number next keeps lanes in step, just as the vectorizer does within a segment.
struct Segment {
  /// In a number: the segment needs its whole sub-group, so it must wait for lanes that are stalled before it.
  static constexpr uint32_t Gathers = 1;
  /// Is above every number.
  static constexpr uint32_t None = 1U << 29;
  /// Beside a number: the work-item should go on only after others have had their turn.
  static constexpr uint32_t Stalled = 1U << 30;

  llvm::Function *Body = nullptr;
  uint32_t Number = 0;
};

struct RegionGraph {
  llvm::SmallVector<Region> Regions; ///< The kernel starts with the first.
  /// A region with several successors writes the number of the next here, unless it is Done.
  llvm::GlobalVariable *Next = nullptr;
  uint64_t FrameBytes = 0;
  llvm::SmallVector<Segment, 0> Segments;
  uint64_t NextSegmentOffset = 0; ///< In the frame, of 32 bits for each lane.
};

/// Whether this variable stands for one that exists once per group. A region reads such a variable as it was before
/// the region's first work-item ran.
bool isGroupState(const llvm::Value *V);

struct CutOptions {
  const Packing &Lanes;
  uint64_t PrivateBytes = 0;   ///< Of each frame, taken already.
  bool OnlyAtBarriers = false; ///< Otherwise also where the whole group branches around one.
};

/// Cuts a kernel at its barriers and where it may wait, so that later stages see only code that runs straight through.
///
/// A value that crosses a cut is recomputed if that is cheap, kept once if it is the same in the whole group, and else
/// saved in the frame. A collective of the group becomes one of the
/// region, followed by a cut.
///
/// Requires: a normalised kernel without allocas, which this consumes.
/// Ensures:  each region and segment is normalised.
RegionGraph cutAtBarriers(llvm::Function &Kernel, const CutOptions &Options, Passes &Run, Job &Work);

} // namespace weft::compiler
