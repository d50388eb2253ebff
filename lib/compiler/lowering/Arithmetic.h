#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Makes every arithmetic instruction mean one thing, whatever is optimised later and whichever arguments are fixed.
///
/// Requires: the function's scalar variables are values, so that a product can be followed to its sum.
/// Ensures:  no fast-math flag or fmuladd remains, integer division cannot trap, and a conversion that is out of range
///           gives some integer rather than poison.
void defineArithmetic(llvm::Function &F, bool HasFma);

} // namespace weft::compiler
