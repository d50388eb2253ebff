// Where a kernel is cut.
#pragma once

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
  /// The first block of each region, the function's entry first. The others have one predecessor and no phis.
  llvm::SetVector<llvm::BasicBlock *> Starts;
  /// Some work-items may return while others wait at a barrier. That is undefined but common, and the barrier wins.
  bool ItemsMayLeaveEarly = false;
};

llvm::GlobalVariable *makeGroupState(llvm::Function &Kernel, llvm::Type *Ty);

/// Replaces each collective of the group by one of the region, and a barrier.
void lowerGroupCollectives(llvm::Function &Kernel, unsigned Width);

/// Splits blocks at the barriers, and removes those. It may also cut where the whole group branches around a barrier:
/// such control then runs once per group, and regions share no code. Leaves Graph out of date.
Cuts placeCuts(Structure &Graph, const ShapeAnalysis &InGroup, bool OnlyAtBarriers);

} // namespace weft::compiler
