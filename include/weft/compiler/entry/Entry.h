#pragma once

#include "weft/abi/Variant.h"

namespace weft::compiler {

class Job;
struct Plan;
struct RegionGraph;

/// Replaces the regions by abi::EntrySymbol, which runs them in vectors for each group of a range, and by the
/// functions that it calls. Those still have their variables in allocas.
void emitEntry(const RegionGraph &Graph, const Plan &Chosen, Job &Work, abi::VariantDescription &Description);

} // namespace weft::compiler
