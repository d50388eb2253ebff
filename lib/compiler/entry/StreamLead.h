// A streaming store must fill whole cache lines. So a row starts with the work-items that lie before the first one.
#pragma once

#include "VectorLoops.h"

namespace weft::compiler {

/// The number of those work-items, which is less than the width. Requires: canAlignStreams.
llvm::Value *emitStreamLead(llvm::IRBuilder<> &B, llvm::Function &Body, const Packing &Lanes, const Group &Row);

} // namespace weft::compiler
