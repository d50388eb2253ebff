#include "weft/compiler/ir/Waits.h"

#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool isShared(const Value *Address) { return !isa<AllocaInst>(getUnderlyingObject(Address, /*MaxLookup=*/0)); }

} // namespace

bool isWait(const Instruction &I) { return calleeName(I) == WaitCall; }

bool observesOthers(const Instruction &I) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return Copy->isVolatile() && isShared(Copy->getRawSource());
  if (I.use_empty())
    return false;
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->isIndirectCall() && Call->mayWriteToMemory();
  return (I.isAtomic() || I.isVolatile()) && isShared(I.getOperand(0));
}

SetVector<Instruction *> reachedBeforeBarrier(ArrayRef<Instruction *> Sources) {
  SetVector<Instruction *> Reached;
  const auto Follow = [&](Instruction *I) {
    if (!I->isTerminator()) {
      Reached.insert(I->getNextNode());
      return;
    }
    for (BasicBlock *Next : successors(I))
      Reached.insert(&Next->front());
  };
  for_each(Sources, Follow);
  for (size_t Index = 0; Index < Reached.size(); ++Index) // NOLINT(modernize-loop-convert): it grows.
    if (!synchronizesGroup(*Reached[Index]))
      Follow(Reached[Index]);
  return Reached;
}

} // namespace weft::compiler
