#include "weft/compiler/entry/Plan.h"
#include "weft/compiler/ir/Objects.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Whether a few steps of arithmetic lead from Source to V.
bool followsFrom(const Value *V, const Instruction *Source, unsigned Steps = 6) {
  const auto *I = dyn_cast<Instruction>(V);
  return I == Source || (I && Steps > 0 && !isa<LoadInst>(I) && any_of(I->operands(), [&](const Value *Operand) {
                           return followsFrom(Operand, Source, Steps - 1);
                         }));
}

} // namespace

bool waitsForOtherLanes(const Structure &Graph) {
  SmallVector<std::pair<const Loop *, Value *>> Polls;
  SmallVector<std::pair<const BasicBlock *, Value *>> Writes;
  for (Instruction &I : instructions(Graph.F)) {
    if (!(I.isAtomic() || I.isVolatile()) || isa<FenceInst, CallInst>(I))
      continue;
    Value *Object = rootOf(I.getOperand(isa<StoreInst>(I) ? 1 : 0));
    const Loop *L = Graph.Loops.getLoopFor(I.getParent());
    SmallVector<BasicBlock *, 4> Exiting;
    if (L)
      L->getExitingBlocks(Exiting);
    if (any_of(Exiting, [&](BasicBlock *Block) { return followsFrom(Block->getTerminator(), &I); }))
      Polls.emplace_back(L, Object);
    if (!isa<LoadInst>(I))
      Writes.emplace_back(I.getParent(), Object);
  }
  return any_of(Polls, [&](const auto &Poll) {
    return any_of(Writes,
                  [&](const auto &Write) { return Write.second == Poll.second && !Poll.first->contains(Write.first); });
  });
}

} // namespace weft::compiler
