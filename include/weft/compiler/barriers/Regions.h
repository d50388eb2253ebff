#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace llvm {
class Function;
class GlobalVariable;
class Value;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;
struct Packing;

/// All that a work-item runs between one barrier and the next.
struct Region {
  /// Stands for the end of the kernel among the numbers of regions.
  static constexpr unsigned Done = ~0U;

  llvm::Function *Body = nullptr; ///< Has the kernel's parameters.
  llvm::SmallVector<unsigned, 2> Successors;
};

struct RegionGraph {
  llvm::SmallVector<Region> Regions; ///< The kernel starts with the first.
  /// A region with several successors writes the number of the next here, unless it is Done.
  llvm::GlobalVariable *Next = nullptr;
  uint64_t FrameBytes = 0;
};

/// Whether this variable stands for one that exists once per group. A region reads such a variable as it was before
/// the region's first work-item ran.
bool isGroupState(const llvm::Value *V);

struct CutOptions {
  const Packing &Lanes;
  uint64_t PrivateBytes = 0;   ///< Of each frame, taken already.
  bool OnlyAtBarriers = false; ///< Otherwise also where the whole group branches around one.
};

/// Cuts a kernel at its barriers, so that later stages see only barrier-free code.
///
/// A value that crosses a cut is recomputed if that is cheap, kept once if it is the same in the whole group, and else
/// saved in the frame. A collective of the group becomes one of the
/// region, followed by a cut.
///
/// Requires: a normalised kernel without allocas, which this consumes.
/// Ensures:  each region is normalised.
RegionGraph cutAtBarriers(llvm::Function &Kernel, const CutOptions &Options, Passes &Run, Job &Work);

} // namespace weft::compiler
