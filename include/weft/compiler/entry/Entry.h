#pragma once

#include "weft/abi/Variant.h"

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;
struct Plan;
struct RegionGraph;

/// Replaces the regions by abi::EntrySymbol, which runs them in vectors for each group of a range, and by the one
/// function that it calls, which this returns. That function still has its variables in allocas.
llvm::Function &emitEntry(const RegionGraph &Graph, const Plan &Chosen, Job &Work,
                          abi::VariantDescription &Description);

/// Carries masks from block to block as vectors of 32-bit integers. Without mask registers, LLVM would pack and unpack
/// them at each branch.
void carryMasksAsIntegers(llvm::Function &F, unsigned RegisterBits);

} // namespace weft::compiler
