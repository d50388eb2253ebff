// How one variant of a kernel runs its work-items.
#pragma once

#include "weft/compiler/ir/ShapeAnalysis.h"

#include <array>

namespace weft::compiler {

class Job;

struct Plan {
  Packing Lanes;
  /// The kernel's results depend on which work-items share a vector, so nothing may change the width.
  bool FixedLanes = false;
  bool Dissolved = false;
  bool MayWait = false;
  std::array<uint32_t, 3> Tile{};
  std::array<uint32_t, 3> LocalSize{}; ///< Of every group, or zeros.
};

/// Decides what follows from the queries and collectives that a kernel uses, and makes constants of the queries whose
/// answers this variant knows.
///
/// Requires: no dead query.
Plan startPlan(llvm::Function &Kernel, bool MayWait, Job &Work);

/// Whether the kernel is better off with one work-item at a time, on its own OpenCL vectors.
bool keepsOwnVectors(llvm::Function &Kernel, const Plan &Start, const Job &Work);

/// Chooses the dimension, the width and the tile.
///
/// Requires: a normalised kernel without OpenCL vectors.
void choosePacking(llvm::Function &Kernel, Plan &Result, Job &Work);

/// Puts a barrier into a loop that walks down columns, so that the work-items of a tile walk along rows together.
/// Returns whether it did.
///
/// Requires: a normalised kernel, and its packing.
bool interchangeLoop(llvm::Function &Kernel, Plan &Chosen, Job &Work);

} // namespace weft::compiler
