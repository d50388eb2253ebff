// Lets a debugger see a kernel's lines and variables, although no later stage keeps debug records.
//
// Before the pipeline, each new line and the address of each variable becomes an opaque call: a watch. Optimisation
// keeps such calls in order, and carries their operands across barriers like any other. Afterwards each watch becomes a
// store to a stack slot that the debug information names. The slots show the work-item that ran last.
#pragma once

#include <llvm/IR/DebugLoc.h>

#include <vector>

namespace llvm {
class DILocalVariable;
class Function;
class Module;
} // namespace llvm

namespace weft::compiler {

struct WatchedVariable {
  llvm::DILocalVariable *Variable;
  llvm::DebugLoc Place;
  uint64_t SlotBytes = 0;
  bool Indirect = false; ///< The slot holds its address.
};

/// Whether the kernel was built with -g. Line tables alone do not count, nor does an optimised SYCL program.
bool isForDebugging(const llvm::Function &Kernel);

/// Also adds the variable `work_item`, which holds the ids.
///
/// Requires: the kernel is lowered, and isForDebugging.
std::vector<WatchedVariable> insertWatches(llvm::Function &Kernel);

/// Ensures: no watch remains, and code generation will not reorder the function that had them.
void resolveWatches(llvm::Module &M, const std::vector<WatchedVariable> &Variables);

} // namespace weft::compiler
