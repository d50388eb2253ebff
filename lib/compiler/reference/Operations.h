// Floating-point operations that mean the same on every CPU. All take scalars and vectors.
#pragma once

#include "weft/abi/Semantics.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// Whether this computes a floating-point number, rather than moving one or changing its sign.
bool isArithmetic(const llvm::Instruction &I);

/// Whether it does the same for every NaN, but for which NaN it gives.
bool ignoresNanBits(const llvm::Instruction &I);

/// The same, with the positive quiet NaN in place of any other.
llvm::Value *withOneNan(llvm::IRBuilder<> &B, llvm::Value *X);

/// Stands for withOneNan until resolveNans. LLVM's passes see through it, and keep it.
llvm::Value *markNan(llvm::IRBuilder<> &B, llvm::Value *X);

/// Passes over a NaN, and takes -0 to be less than +0.
llvm::Value *extremum(llvm::IRBuilder<> &B, bool Least, llvm::Value *X, llvm::Value *Y);

/// The distance between the numbers around X; 0 for a zero.
llvm::Value *unitInLastPlace(llvm::IRBuilder<> &B, llvm::Value *X);

/// Adds Error to a finite X, or subtracts it. A seed decides that by the bits of X.
llvm::Value *moveBy(llvm::IRBuilder<> &B, llvm::Value *X, llvm::Value *Error, uint64_t Direction);

/// Moves the result of an addition, subtraction or multiplication by one unit if it was rounded. Leaves other values.
llvm::Value *moveIfRounded(llvm::IRBuilder<> &B, llvm::Value *Result, uint64_t Direction);

/// The result of one step of a collective or of an atomic operation, as Semantics::Sum wants it.
llvm::Value *partialResult(llvm::IRBuilder<> &B, llvm::Value *Result, const abi::Semantics &Meaning);

} // namespace weft::compiler
