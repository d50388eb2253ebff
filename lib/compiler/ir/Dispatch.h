#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace weft::compiler {

/// The way by which an edge enters a dispatch, or nothing if it stays as it is.
using WayOfEdge = llvm::function_ref<std::optional<unsigned>(llvm::BasicBlock *From, llvm::BasicBlock *Target)>;

/// Sends the edges to these blocks through one balanced tree of tests on the number of their target. Each way has a
/// block that gathers its edges. Only one target runs next, so the phis of all targets share those of the tree.
///
/// Requires: two-way branches to different blocks only. Only phis carry values along the edges, unless they come from
///           a block that dominates all of them.
void routeThroughDispatch(llvm::ArrayRef<llvm::BasicBlock *> Targets, unsigned Ways, WayOfEdge WayOf);

} // namespace weft::compiler
