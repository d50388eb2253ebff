#pragma once

#include "weft/abi/Variant.h"

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;
struct Packing;
struct Plan;
struct RegionGraph;

/// Replaces the regions by abi::EntrySymbol, which runs them in vectors for each group of a range, and by the
/// functions that it calls. Those still have their variables in allocas.
void emitEntry(const RegionGraph &Graph, const Plan &Chosen, Job &Work, abi::VariantDescription &Description);

/// Whether it pays to start a row's whole vectors where its streaming stores start a cache line.
bool canAlignStreams(llvm::Function &Kernel, Packing Lanes);

} // namespace weft::compiler
