#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

/// LLVM's analysis of how values change in loops, with all that it depends on.
struct LoopEvolution {
  LoopEvolution(llvm::Function &F, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops)
      : Libraries(F.getParent()->getTargetTriple()), Library(Libraries), Assumptions(F),
        Values(F, Library, Assumptions, Dominators, Loops) {}

  llvm::TargetLibraryInfoImpl Libraries;
  llvm::TargetLibraryInfo Library;
  llvm::AssumptionCache Assumptions;
  llvm::ScalarEvolution Values;
};

/// Whether the loop's exits depend on a long chain of earlier loops. LLVM would solve all of those again for each loop
/// whose trip count it is asked for, in time that is cubic in the chain's length.
bool followsManyLoops(const llvm::Loop &L, const llvm::LoopInfo &Loops);

} // namespace weft::compiler
