#include "weft/compiler/values/Steady.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {

void keepAtomicSums(Function &Kernel) {
  for (Instruction &I : instructions(Kernel))
    if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
      if (is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, Atomic->getOperation()))
        Atomic->setVolatile(true);
}

void expandFloatAtomics(Function &Widened, FloatUpdate Update) {
  for (Instruction *I :
       to_vector(make_filter_range(make_pointer_range(instructions(Widened)), IsaPred<AtomicRMWInst>))) {
    auto &Atomic = cast<AtomicRMWInst>(*I);
    if (!Atomic.isFloatingPointOperation())
      continue;
    IRBuilder<> B(I);
    Type *Bits = B.getIntNTy(I->getType()->getScalarSizeInBits());
    LoadInst *First = B.CreateAlignedLoad(Bits, Atomic.getPointerOperand(), Atomic.getAlign());
    First->setAtomic(AtomicOrdering::Monotonic);
    BasicBlock *Loop = I->getParent()->splitBasicBlock(I), *After = Loop->splitBasicBlock(I);
    Loop->getTerminator()->eraseFromParent();

    B.SetInsertPoint(Loop);
    PHINode *Seen = B.CreatePHI(Bits, 2);
    Value *Old = B.CreateBitCast(Seen, I->getType());
    Value *New = B.CreateBitCast(publishedFloat(B, Update(B, Atomic, Old, Atomic.getValOperand())), Bits);
    Value *Outcome = B.CreateAtomicCmpXchg(Atomic.getPointerOperand(), Seen, New, Atomic.getAlign(),
                                           Atomic.getOrdering(), AtomicOrdering::Monotonic);
    Seen->addIncoming(First, First->getParent());
    Seen->addIncoming(B.CreateExtractValue(Outcome, 0), Loop);
    B.CreateCondBr(B.CreateExtractValue(Outcome, 1), After, Loop);
    I->replaceAllUsesWith(Old);
    I->eraseFromParent();
  }
}

} // namespace weft::compiler
