// Floating-point operations that mean the same on every CPU. All take scalars and vectors.
#pragma once

#include "weft/abi/Semantics.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// Passes over a NaN, and takes -0 to be less than +0.
llvm::Value *extremum(llvm::IRBuilderBase &B, bool Least, llvm::Value *X, llvm::Value *Y);

/// The distance between the numbers around X; 0 for a zero.
llvm::Value *unitInLastPlace(llvm::IRBuilderBase &B, llvm::Value *X);

/// Adds Error to a finite X, or subtracts it. A seed decides that by the bits of X.
llvm::Value *moveBy(llvm::IRBuilderBase &B, llvm::Value *X, llvm::Value *Error, uint64_t Direction);

/// Moves the result of an addition, subtraction or multiplication by one unit if it was rounded. Leaves other values.
llvm::Value *moveIfRounded(llvm::IRBuilderBase &B, llvm::Value *Result, uint64_t Direction);

/// The result of one step of a collective or of an atomic operation, as Semantics::Sum wants it.
llvm::Value *partialResult(llvm::IRBuilderBase &B, llvm::Value *Result, const abi::Semantics &Meaning);

} // namespace weft::compiler
