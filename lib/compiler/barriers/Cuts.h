// Where a kernel is cut.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class BasicBlock;
class Function;
class GlobalVariable;
class Type;
} // namespace llvm

namespace weft::compiler {

class ShapeAnalysis;
class Structure;

struct Cuts {
  /// The first block of each region, the function's entry first, and then that of each segment. All but the entry have
  /// one predecessor and no phis.
  llvm::SetVector<llvm::BasicBlock *> Starts;
  unsigned RegionCount = 0;
  llvm::SmallVector<uint32_t> SegmentNumbers;
  /// The blocks of the regions that have segments. Neither a group nor a vector runs those all at once.
  llvm::DenseSet<const llvm::BasicBlock *> Staggered;
  /// Some work-items may return while others wait at a barrier. That is undefined but common, and the barrier wins.
  bool ItemsMayLeaveEarly = false;
};

llvm::GlobalVariable *makeGroupState(llvm::Function &Kernel, llvm::Type *Ty);

/// Replaces each collective of the group by one of the region, and a barrier. Where work-items may wait, a barrier
/// comes before it too, so that they still reach it in their order.
void lowerGroupCollectives(llvm::Function &Kernel, unsigned Width, bool MayWait);

/// Splits blocks at the barriers, and removes those. It may also cut where the whole group branches around a barrier:
/// such control then runs once per group, and regions share no code. Leaves Graph out of date.
Cuts placeCuts(Structure &Graph, const ShapeAnalysis &InGroup, bool OnlyAtBarriers);

/// Cuts the regions in which work-items may wait into segments: after each WaitCall, before the sub-group functions
/// that follow, and wherever lanes that have parted at one of those meet again.
void placeSegmentCuts(llvm::Function &Kernel, Cuts &Places);

} // namespace weft::compiler
