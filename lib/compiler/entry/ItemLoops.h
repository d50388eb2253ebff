#pragma once

#include "VectorLoops.h"

namespace weft::compiler {

class Job;
struct Plan;
struct Region;
struct RegionGraph;
struct Turn;

/// Emits the loops that run a region for each work-item of the group.
void emitItemLoops(llvm::IRBuilder<> &B, llvm::Function &Body, const Group &Current, const Plan &Chosen, Job &Work);

/// Emits the loops that give each work-item of the group one turn in a region with segments. Returns the number of
/// those that still wait.
llvm::Value *emitTurns(llvm::IRBuilder<> &B, const RegionGraph &Graph, const Region &Whole, Turn How,
                       const Group &Current, const Plan &Chosen, Job &Work);

} // namespace weft::compiler
