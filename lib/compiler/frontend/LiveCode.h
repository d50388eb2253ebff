#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class GlobalValue;
class Value;
} // namespace llvm

namespace weft::compiler {

/// The functions, variables and pieces of assembly that these kernels and variables still use once calls are inlined
/// and constants folded. That is done on a copy, since what a variant folds depends on its options and arguments.
///
/// Requires: no function that the roots reach is recursive.
llvm::DenseSet<const llvm::Value *> findLiveSymbols(llvm::ArrayRef<llvm::GlobalValue *> Roots);

} // namespace weft::compiler
