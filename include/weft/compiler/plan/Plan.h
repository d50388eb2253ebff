// Decides how one variant of a kernel runs its work-items: what is legal, which candidates there are, and what each
// costs. The other stages only apply the result.
#pragma once

#include "weft/abi/Schedule.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/restructure/Pieces.h"

#include <array>

namespace weft::compiler {

class Job;
class Passes;

struct Candidate {
  abi::Schedule Choices;
  double Cycles = 0; ///< The estimate for one work-item.
};

struct Plan {
  // What holds for every schedule.
  bool FixedLanes = false; ///< The kernel's results depend on which work-items share a vector.
  bool OneLane = false;    ///< The reference's order, or the size of a frame, allows no more.
  bool Dissolved = false;
  bool MayWait = false;
  std::array<uint32_t, 3> LocalSize{}; ///< Of every group, or zeros.

  /// With the kernel's own vectors; known before those are split.
  std::optional<Candidate> Unsplit;
  Candidate Chosen;
  /// The others, the most promising first. The first Rivals of them are worth timing.
  std::vector<Candidate> Others;
  size_t Rivals = 0;

  // These follow from Chosen.
  Packing Lanes;
  std::array<uint32_t, 3> Tile{};
  llvm::BasicBlock *RegroupsAt = nullptr; ///< If Chosen refills its lanes.
  bool AlignsStreams = false;             ///< See canAlignStreams.

  Pieces Parts;
};

/// Decides what follows from the queries and collectives that a kernel uses, and makes constants of the queries whose
/// answers this variant knows.
///
/// Requires: no dead query.
Plan startPlan(llvm::Function &Kernel, bool MayWait, Job &Work);

/// Prices the kernel with its OpenCL vectors whole, if it has any. Returns whether they are to stay so without a look
/// at the other candidates.
bool keepsOwnVectors(llvm::Function &Kernel, Plan &Result, Passes &Run, const Job &Work);

/// Enumerates and prices the candidates that agree with Job::Wanted, and takes the cheapest.
///
/// Requires: a normalised kernel and routines, with OpenCL vectors only if they are to stay.
void chooseSchedule(llvm::Function &Kernel, bool HasOwnVectors, Plan &Result, Passes &Run, const Job &Work);

/// Records that a choice between 0 and 1 has been applied as 1 and made a difference, so that 0 is a rival.
void offerWithout(std::optional<uint32_t> abi::Schedule::*Choice, Plan &Result, const Job &Work);

/// Writes the restructurings that have been applied into the chosen schedule, and makes rivals that do without each.
void offerWithoutRestructurings(Plan &Result, const Job &Work);

/// Puts a barrier into a loop that walks down columns, so that the work-items of a tile walk along rows together.
/// Returns whether it did.
///
/// Requires: a normalised kernel, and its packing.
bool interchangeLoop(llvm::Function &Kernel, Plan &Chosen, Job &Work);

} // namespace weft::compiler
