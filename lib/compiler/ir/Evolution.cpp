#include "weft/compiler/ir/Evolution.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace weft::compiler {

bool followsManyLoops(const Loop &L, const LoopInfo &Loops) {
  constexpr size_t Many = 8;
  SetVector<const Instruction *> Slice;
  SmallPtrSet<const Loop *, Many> Earlier;
  SmallVector<const Loop *> Unvisited = {&L};
  for (size_t Index = 0; Earlier.size() < Many; ++Index) {
    // What a loop leaves behind depends on when it ends.
    while (!Unvisited.empty()) {
      SmallVector<BasicBlock *> Exiting;
      Unvisited.pop_back_val()->getExitingBlocks(Exiting);
      for (const BasicBlock *Block : Exiting)
        Slice.insert(Block->getTerminator());
    }
    if (Index == Slice.size())
      return false;
    const Instruction *I = Slice[Index];
    if (const Loop *Own = Loops.getLoopFor(I->getParent()); Own && !Own->contains(&L) && Earlier.insert(Own).second)
      Unvisited.push_back(Own);
    for (const Value *Operand : I->operands())
      if (const auto *Source = dyn_cast<Instruction>(Operand))
        Slice.insert(Source);
  }
  return true;
}

} // namespace weft::compiler
