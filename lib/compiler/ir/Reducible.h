#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Turns each cycle with several entries into one loop over the number of the block that comes next. The result grows
/// with the edges times the values that are live along each, and loops nest at most twice as deep as before.
///
/// Requires: two-way branches to different blocks only, and no unreachable block.
void makeReducible(llvm::Function &F);

} // namespace weft::compiler
