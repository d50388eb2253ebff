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

} // namespace weft::compiler
