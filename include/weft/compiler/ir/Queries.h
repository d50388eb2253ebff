// What a work-item can ask about itself and its launch. Each answer is a parameter, after the kernel's own.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

enum class Query : unsigned {
  // One for each dimension.
  LocalId = 0,
  GlobalId = 3,
  GroupId = 6,
  LocalSize = 9,
  EnqueuedSize = 12,
  GlobalSize = 15,
  GlobalOffset = 18,
  NumGroups = 21,

  LinearId = 24,
  LaneId,
  LaneCount,
  SubGroupId,
  WorkDim,
  Frame, ///< The memory of this vector of work-items: private arrays, and values that cross barriers.
  Launch,
  ProgramVariables,
  // The bounds of the address spaces, as integers.
  LocalArguments,
  LocalArgumentBytes,
  Scratch,
  LocalVariableBytes,
  ScratchBytes,
  End,
};

inline constexpr unsigned QueryCount = static_cast<unsigned>(Query::End);

inline unsigned indexOf(Query Q, unsigned Dimension = 0) { return static_cast<unsigned>(Q) + Dimension; }

inline unsigned kernelArgumentCount(const llvm::Function &F) { return F.arg_size() - QueryCount; }

inline llvm::Argument *parameter(const llvm::Function &F, Query Q, unsigned Dimension = 0) {
  return F.getArg(kernelArgumentCount(F) + indexOf(Q, Dimension));
}

inline bool asks(const llvm::Function &F, Query Q, unsigned Dimension = 0) {
  return !parameter(F, Q, Dimension)->use_empty();
}

} // namespace weft::compiler
