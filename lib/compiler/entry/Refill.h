// Runs the work-items that a kernel has parked. See Pieces::Resumed.
#pragma once

#include "VectorLoops.h"

namespace weft::compiler {

class Job;
struct Plan;

void startParking(llvm::IRBuilder<> &B, Group Current);
/// Ensures: fewer than a vector are parked.
void emitWholeParkedVectors(llvm::IRBuilder<> &B, Group Current, const Plan &Chosen, Job &Work);
/// Runs those that are left to their end.
void emitLastParkedVector(llvm::IRBuilder<> &B, Group Current, const Plan &Chosen, Job &Work);

} // namespace weft::compiler
