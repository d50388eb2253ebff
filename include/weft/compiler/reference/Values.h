// Gives each operation the one result that docs/reference.md defines. Later releases must give the same.
#pragma once

#include "weft/abi/Semantics.h"

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Passes;

// These take one function of the program or of the library, before it is inlined. Nothing has been folded then, so
// what they do cannot depend on the arguments that a variant fixes.

/// Starts each private variable with this byte throughout.
void fillVariables(llvm::Function &F, uint8_t Byte);

/// Ensures: no fast-math flag or fmuladd remains, and only a variation has fused anything.
void settleContraction(llvm::Function &F, const abi::Semantics &Meaning, bool IsBuiltin);

/// Replaces what LLVM or the CPU leaves open, and calls the reference's math functions in place of the usual ones.
///
/// Ensures: a result of arithmetic reaches anything that can tell NaNs apart only through llvm.canonicalize.
void pinValues(llvm::Function &F, const abi::Semantics &Meaning, bool IsBuiltin);

// These take the whole kernel.

/// Replaces llvm.canonicalize by a choice of the one NaN where its bits can be seen, and by nothing elsewhere.
void resolveNans(llvm::Function &Kernel, Passes &Run);

/// Makes each floating-point atomic a loop, whose arithmetic can be defined. This comes after widening, so that the
/// lanes of a vector still go one after another.
void expandFloatAtomics(llvm::Function &Widened, const abi::Semantics &Meaning);

} // namespace weft::compiler
