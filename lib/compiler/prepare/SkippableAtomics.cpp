#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool oftenChangesNothing(const AtomicRMWInst &Update) {
  using Op = AtomicRMWInst;
  return is_contained({Op::Min, Op::Max, Op::UMin, Op::UMax, Op::And, Op::Or}, Update.getOperation());
}

/// The load that has told the exchange what to expect, at least in its first try. Such an exchange mostly succeeds.
LoadInst *lookBefore(AtomicCmpXchgInst &Exchange) {
  auto *Retried = dyn_cast<PHINode>(Exchange.getCompareOperand());
  for (Value *Expected :
       Retried ? SmallVector<Value *>(Retried->incoming_values()) : SmallVector<Value *>{Exchange.getCompareOperand()})
    if (auto *Load = dyn_cast<LoadInst>(Expected); Load && Load->getPointerOperand() == Exchange.getPointerOperand())
      return Load;
  return nullptr;
}

/// Requires: Place dominates a use of V.
bool hoistBefore(Value *V, Instruction &Place, const DominatorTree &Dominators, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (Dominators.dominates(V, &Place))
    return true;
  auto *I = cast<Instruction>(V);
  if (Depth == MaxDepth || I->mayReadFromMemory() || !isSafeToSpeculativelyExecute(I) ||
      !all_of(I->operands(), [&](Value *Operand) { return hoistBefore(Operand, Place, Dominators, Depth + 1); }))
    return false;
  I->moveBefore(Place.getIterator());
  return true;
}

bool fencesThreads(const Instruction &I) {
  return isa<FenceInst>(I) && cast<FenceInst>(I).getSyncScopeID() != SyncScope::SingleThread;
}

} // namespace

void markSkippableAtomics(Function &Kernel) {
  // After a fence even a relaxed write publishes earlier ones, which a load would not.
  const bool HasFences = any_of(instructions(Kernel), fencesThreads);
  for (Instruction &I : instructions(Kernel)) {
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    // An exchange whose comparison fails is a load by definition.
    auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
    if ((Exchange && !lookBefore(*Exchange)) ||
        (Update && !HasFences && Update->getOrdering() == AtomicOrdering::Monotonic && oftenChangesNothing(*Update)))
      I.setMetadata(MaySkipWrite, MDNode::get(I.getContext(), {}));
  }
}

void claimLinesEarly(Function &F) {
  SmallVector<LoadInst *> Looks;
  for (Instruction &I : instructions(F))
    if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
      if (LoadInst *Look = lookBefore(*Exchange))
        Looks.push_back(Look);
  if (Looks.empty())
    return;
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  Instruction *Place = nullptr;
  for (LoadInst *Look : Looks) {
    // Nothing passes an exchange, so lines come side by side only if all are asked for before the first.
    Value *Pointer = Look->getPointerOperand();
    if (!Place || Loops.getLoopFor(Place->getParent()) != Loops.getLoopFor(Look->getParent()) ||
        !Dominators.dominates(Place, Look) || !hoistBefore(Pointer, *Place, Dominators))
      Place = Look;
    IRBuilder<> B(Place);
    Value *ForWriting = B.getInt32(1), *Nearest = B.getInt32(3), *OfData = B.getInt32(1);
    B.CreateIntrinsic(Intrinsic::prefetch, Pointer->getType(), {Pointer, ForWriting, Nearest, OfData});
  }
}

} // namespace weft::compiler
