#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Makes every arithmetic instruction mean one thing, whatever is optimised later and whichever arguments are fixed.
///
/// Requires: the function's scalar variables are values, so that a product can be followed to its sum.
/// Ensures:  no fast-math flag or fmuladd remains, and integer division cannot trap.
void defineArithmetic(llvm::Function &F, bool HasFma);

} // namespace weft::compiler
