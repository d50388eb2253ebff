// Which NaN x86 gives depends on the order of the operands, and a folded operation gives yet another. Weft has just
// one, and pays for that only where a kernel can see the bits.
//
// A *mark* stands for its operand with that one NaN in place of any other. It is llvm.canonicalize, which LLVM's passes
// keep, and which the vectorizer widens like any other operation.
#pragma once

namespace llvm {
class Function;
class IRBuilderBase;
class Instruction;
class Value;
} // namespace llvm

namespace weft::compiler {

/// Whether this computes a floating-point number, rather than moving one or changing its sign.
bool isArithmetic(const llvm::Instruction &I);

/// Whether it does the same for every NaN, but for which NaN it gives.
bool ignoresNanBits(const llvm::Instruction &I);

/// Whether its result is one of its floating-point operands, or parts of them, perhaps with another sign.
bool movesFloats(const llvm::Instruction &I);

/// The same, with the positive quiet NaN in place of any other.
llvm::Value *withOneNan(llvm::IRBuilderBase &B, llvm::Value *X);

llvm::Value *markNan(llvm::IRBuilderBase &B, llvm::Value *X);
bool isNanMark(const llvm::Value *V);

/// Whether a mark on this value would change nothing.
bool hasNoOtherNan(llvm::Value *V);

/// Until removeSeals, whatever uses this copy of X counts as ignoring the bits of a NaN.
llvm::Value *sealNanBits(llvm::IRBuilderBase &B, llvm::Value *X);
void removeSeals(llvm::Function &Kernel);

/// Requires: nothing has been folded, so that what is marked cannot depend on the variant.
/// Ensures:  a result of arithmetic reaches anything that can tell NaNs apart only through a mark.
void markNans(llvm::Function &F);

/// Drops the marks whose NaNs nothing can see, and moves the others as near as it can to what sees them. In LCSSA
/// form, that takes them out of the loops that only compute. No result changes.
void sinkNanMarks(llvm::Function &Kernel);

/// Where a local array holds only marked floats, marks what is read from it and not what is written. The steps of a
/// reduction then have no marks. Returns whether there are new marks to sink. No result changes.
bool sinkNanMarksThroughLocalMemory(llvm::Function &Kernel);

/// Replaces the marks by code. This must follow LLVM's passes, which would reshape that code into forms that the code
/// generator takes to be redundant. Given the size of a register, it spends branches to save instructions.
void expandNanMarks(llvm::Function &F, unsigned RegisterBits);

} // namespace weft::compiler
