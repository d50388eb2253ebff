#pragma once

#include "weft/compiler/restructure/Restructure.h"

namespace weft::compiler {

/// Moves what the loops of a tiled kernel compute alike for all rows, or for all columns, into packers. Leaves dead
/// code.
void packPanels(llvm::Function &Kernel, const Packing &Lanes, Pieces &Parts, Passes &Run, Job &Work);

} // namespace weft::compiler
