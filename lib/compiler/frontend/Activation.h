#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class AllocaInst;
class CallInst;
class Function;
} // namespace llvm

namespace weft::compiler {

/// What one run of a recursive function must keep while it calls. Any other variable can be shared by all runs.
struct Activation {
  /// Variables that live on the stack: their address is taken, or they may hold no value yet at a call.
  llvm::SmallVector<llvm::AllocaInst *> Resident;
  /// The variables to save at each call, and to restore after it.
  llvm::DenseMap<const llvm::CallInst *, llvm::SmallVector<llvm::AllocaInst *>> LiveAcross;
  llvm::SetVector<llvm::AllocaInst *> Saved; ///< All of those.
};

/// Makes a copy of each `byval` argument, and puts plain variables in registers unless a check or a debugger needs
/// them.
void prepareVariables(llvm::Function &F);

/// Requires: each of the calls is unused, and is followed only by a branch to a block that nothing else reaches.
/// Ensures:  only variables carry values from one block to another, and all stand in the entry block.
Activation analyzeActivation(llvm::Function &F, llvm::ArrayRef<llvm::CallInst *> Calls);

} // namespace weft::compiler
