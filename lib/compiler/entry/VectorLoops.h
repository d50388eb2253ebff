#pragma once

#include "weft/compiler/ir/Queries.h"

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace weft::compiler {

struct Packing;

/// What is the same for all work-items of the group that is running.
struct Group {
  llvm::SmallVector<llvm::Value *> KernelArguments;
  std::array<llvm::Value *, QueryCount> Answers{}; ///< The ids are those of the first work-item.
  uint64_t FrameBytes = 0;                         ///< From one vector's frame to the next; 0 if they share one.

  llvm::Value *&operator()(Query Q, unsigned Dimension = 0) { return Answers[indexOf(Q, Dimension)]; }
};

struct VectorLoopOptions {
  const Packing &Lanes;
  bool NeedsLinearId = true;
  /// Whole vectors get code without a mask, and one masked vector ends the row.
  bool SplitsOffTail = false;
  bool MayHaveTail = true;
  /// Unless null, gives the work-items of a row, fewer than a vector's, that run before its first whole one.
  llvm::function_ref<llvm::Value *(const Group &Row)> LeadOf;
};

/// Emits the code of one vector, given its answers and its mask. Returns whether the next vector of the row has
/// anything to do, or null where that is not known.
using VectorEmitter = llvm::function_ref<llvm::Value *(const Group &Items, llvm::Value *Active)>;

inline llvm::BasicBlock *newBlock(llvm::IRBuilder<> &B, const llvm::Twine &Name = "") {
  return llvm::BasicBlock::Create(B.getContext(), Name, B.GetInsertBlock()->getParent());
}

inline llvm::Value *allLanes(llvm::IRBuilder<> &B, unsigned Width) {
  return llvm::ConstantInt::getTrue(llvm::FixedVectorType::get(B.getInt1Ty(), Width));
}

/// Emits a loop from 0 that runs at least once. Body gives a further condition for going on, or null.
void emitLoop(llvm::IRBuilder<> &B, const llvm::Twine &Name, llvm::Value *End, unsigned Step,
              llvm::function_ref<llvm::Value *(llvm::Value *)> Body);

void emitIf(llvm::IRBuilder<> &B, llvm::Value *Condition, llvm::function_ref<void()> Then);

/// Emits the loops over a group's rows, and over the vectors of each.
void emitVectorLoops(llvm::IRBuilder<> &B, const Group &Whole, const VectorLoopOptions &Options, VectorEmitter Body);

} // namespace weft::compiler
