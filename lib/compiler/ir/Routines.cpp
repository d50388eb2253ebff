#include "weft/compiler/ir/Routines.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {

void eraseUnusedRoutines(Module &M) {
  SetVector<Function *> Unused;
  for (Function &F : M)
    if (isRoutine(F) && F.use_empty())
      Unused.insert(&F);
  while (!Unused.empty()) {
    Function *Routine = Unused.pop_back_val();
    SmallVector<Function *> Callees;
    for (Instruction &I : instructions(*Routine))
      if (Function *Callee = calledRoutine(I))
        Callees.push_back(Callee);
    Routine->eraseFromParent();
    Unused.insert_range(make_filter_range(Callees, [](Function *Callee) { return Callee->use_empty(); }));
  }
}

} // namespace weft::compiler
