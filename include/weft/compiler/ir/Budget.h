// What a tier may spend. Sizes are in instructions.
#pragma once

#include "weft/abi/Variant.h"

namespace weft::compiler {

struct Budget {
  unsigned Inlining;         ///< See abi::Schedule.
  unsigned Unrolled;         ///< What a loop may grow to.
  unsigned UnrolledForArray; ///< The same, where that lets a private array live in registers.
  unsigned LargestCopied;    ///< Code that gets a second copy, for when all lanes run it.
  unsigned NestedCopies;
  unsigned PieceSize; ///< Of the functions that large code is cut into. A call costs what the values crossing it do.

  unsigned MostRegisters;  ///< For one value of 32 bits in each lane.
  unsigned Patience;       ///< The size of widened code that must be twice as fast as the smallest, to be chosen.
  unsigned LargestWidened; ///< Past this, the planner takes the smallest code.
  unsigned LargestSplit;   ///< Past this many components, OpenCL's vectors stay whole.
  unsigned Rivals;

  /// Spends code on paths for what is likely: consecutive addresses, checks that pass, results that are no NaN.
  bool Speculates;
  bool Restructures; ///< Changes the order of loops.
  bool Polishes;     ///< Runs LLVM's slower passes.
};

const Budget &budgetOf(abi::Tier Effort);

} // namespace weft::compiler
