#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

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
  for (Value *Expected : Retried ? SmallVector<Value *>(Retried->incoming_values())
                                 : SmallVector<Value *>{Exchange.getCompareOperand()})
    if (auto *Load = dyn_cast<LoadInst>(Expected); Load && Load->getPointerOperand() == Exchange.getPointerOperand())
      return Load;
  return nullptr;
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
  for (Instruction &I : instructions(F)) {
    auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
    if (LoadInst *Look = Exchange ? lookBefore(*Exchange) : nullptr) {
      IRBuilder<> B(Look);
      Value *ForWriting = B.getInt32(1), *Nearest = B.getInt32(3), *OfData = B.getInt32(1);
      B.CreateIntrinsic(Intrinsic::prefetch, Look->getPointerOperandType(),
                        {Look->getPointerOperand(), ForWriting, Nearest, OfData});
    }
  }
}

} // namespace weft::compiler
