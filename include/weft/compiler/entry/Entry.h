#pragma once

#include "weft/abi/Variant.h"

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;
struct Plan;
struct RegionGraph;

/// Replaces the regions by abi::EntrySymbol, which runs them in vectors for each group of a range, and by the one
/// function that it calls, which this returns. That function still has its variables in allocas.
llvm::Function &emitEntry(const RegionGraph &Graph, const Plan &Chosen, Job &Work,
                          abi::VariantDescription &Description);

/// Moves the code of a large function into functions of bounded size, which it returns, so that the time to compile
/// it grows linearly. Leaves a small function as it is.
llvm::SmallVector<llvm::Function *> outlinePieces(llvm::Function &F, Passes &Run, Job &Work);

/// Carries masks from block to block as vectors of 32-bit integers. Without mask registers, LLVM would pack and unpack
/// them at each branch.
void carryMasksAsIntegers(llvm::Function &F, unsigned RegisterBits);

} // namespace weft::compiler
