#pragma once

#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/pipeline/Pipeline.h"
#include "weft/compiler/plan/Plan.h"
#include "weft/compiler/reference/Turns.h"

namespace weft::compiler {

/// All that one pass hands to the next, beside the module.
struct Compilation {
  Compilation(llvm::Function &Kernel, Job &Work);

  Job &Work;
  llvm::Module &M;
  Passes Run;
  llvm::Function *Kernel; ///< Null once it has been cut into regions.
  std::optional<Turns> Order;
  Plan Planned;
  bool HasOwnVectors = false;
  uint64_t PrivateBytes = 0;
  RegionGraph Regions;
  BuiltEntry Result;
};

/// Simplifies, hoists and unrolls.
void optimize(Compilation &C, llvm::Function &F);

struct Pass {
  /// What a pass works on. They follow each other in this order.
  enum class Needs : uint8_t { LoweredKernel, Kernel, Regions, Anything };

  llvm::StringRef Name;
  Needs Input;
  void (*Run)(Compilation &);
  llvm::StringRef Purpose;
};

/// In the order in which they run.
llvm::ArrayRef<Pass> passTable();

} // namespace weft::compiler
