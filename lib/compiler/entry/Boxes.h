// Takes a dissolved group apart, as the kernel's Pieces ask.
#pragma once

#include "VectorLoops.h"

namespace weft::compiler {

class Job;
struct Plan;

/// Emits the border, and calls Interior once, for code that runs each box of the other work-items. Such a box is never
/// empty. Where there is a border, it holds whole tiles, and unless those are packed, whole vectors.
void emitBoxes(llvm::IRBuilder<> &B, const Group &Whole, const Plan &Chosen, Job &Work,
               llvm::function_ref<void(const Group &)> Interior);

/// Emits the loops over a box for a kernel that runs several rows at once.
void emitTiles(llvm::IRBuilder<> &B, llvm::Function &Kernel, const Group &Box, const Plan &Chosen, Job &Work);

} // namespace weft::compiler
