#pragma once

#include "weft/compiler/ir/Queries.h"

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace weft::compiler {

class Job;
struct Plan;

/// What is the same for all work-items of the group that is running.
struct Group {
  llvm::SmallVector<llvm::Value *> KernelArguments;
  std::array<llvm::Value *, QueryCount> Answers{}; ///< The ids are those of the first work-item.
  uint64_t FrameBytes = 0;                         ///< From one vector's frame to the next; 0 if they share one.

  llvm::Value *&operator()(Query Q, unsigned Dimension = 0) { return Answers[indexOf(Q, Dimension)]; }
};

/// Emits the loops that run a region for each work-item of the group.
void emitItemLoops(llvm::IRBuilder<> &B, llvm::Function &Region, const Group &Current, const Plan &Chosen, Job &Work);

} // namespace weft::compiler
