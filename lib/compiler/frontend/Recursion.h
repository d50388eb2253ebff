#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace weft::compiler {

struct RecursionStacks {
  llvm::DenseMap<const llvm::Function *, uint64_t> Bytes; ///< Of each function that has a stack.
  llvm::DenseSet<const llvm::CallBase *> Reports;         ///< The printf calls that say that a stack is full.
  llvm::DenseSet<const llvm::Function *> Endless;         ///< No stack would do for these.
};

/// The functions of a cycle that call one of these again on every path.
llvm::DenseSet<const llvm::Function *> findEndlessRecursion(llvm::ArrayRef<llvm::Function *> Cycle);

/// Turns each cycle of functions that call each other into one function with a loop, and a stack in private memory. A
/// call past the stack's depth ends the work-item and makes the launch fail.
///
/// Ensures: a cycle remains only if a function in it has variable arguments or an array of variable length.
RecursionStacks removeRecursion(llvm::Module &M);

} // namespace weft::compiler
