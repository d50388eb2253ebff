// A kernel that flushes denormals leaves that to the CPU. LLVM folds as if it did not, and a hot variant gives it more
// to fold, so these keep from it whatever the CPU might flush.
#pragma once

namespace llvm {
class Function;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace weft::compiler {

class Target;

/// Whether the function runs with `float` and `double` denormals as zeros, in and out of each operation.
bool flushesDenormals(const llvm::Function &F);
void setFlushesDenormals(llvm::Function &F);

/// Whether some component is a denormal, or the least normal number, to which a result that is flushed may round.
bool isTinyConstant(const llvm::Value *V);

/// C promotes a `float` that printf takes to `double`, which would flush it. This passes the `float`.
void printFloatsUnpromoted(llvm::Function &F);

/// Ensures: each floating-point operation has an operand that no variant can turn into a constant.
void preventFloatFolding(llvm::Function &Kernel);

/// Flushes what LLVM has left of an operation such as x * 1.
llvm::Value *flushResult(llvm::IRBuilderBase &B, llvm::Value *X);

/// x86's minimum and maximum flush, and a selection does not. This keeps the code generator from making the one of the
/// other where the result can be seen.
void keepSelectionsExact(llvm::Function &F);

/// SLEEF's steps pass through denormals on the way to normal results, so this lets it keep them.
void exemptVectorMath(llvm::Function &F, const Target &Cpu);

} // namespace weft::compiler
