#include "Recursion.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool endsWithout(const Function &F, const DenseSet<const Function *> &Avoided) {
  const auto CallsAvoided = [&](const Instruction &I) {
    return isa<CallBase>(I) && Avoided.contains(cast<CallBase>(I).getCalledFunction());
  };
  for (auto Block = df_begin(&F); Block != df_end(&F);)
    if (any_of(**Block, CallsAvoided))
      Block.skipChildren();
    else if (succ_empty(*Block))
      return true;
    else
      ++Block;
  return false;
}

} // namespace

DenseSet<const Function *> findEndlessRecursion(ArrayRef<Function *> Cycle) {
  DenseSet<const Function *> Endless(from_range, Cycle);
  for (SmallVector<const Function *> Open(Cycle); !Open.empty();) {
    const Function *F = Open.pop_back_val();
    if (!Endless.contains(F) || !endsWithout(*F, Endless))
      continue;
    Endless.erase(F);
    for (const User *Call : F->users())
      if (isa<CallBase>(Call))
        Open.push_back(cast<CallBase>(Call)->getFunction());
  }
  return Endless;
}

} // namespace weft::compiler
