// Which NaN x86 gives depends on the order of the operands, and a folded operation gives yet another. The reference has
// just one, and pays for that only where a kernel can see the bits.
#include "Operations.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/reference/Values.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// Whether the user only hands a NaN on, perhaps with another sign.
bool handsOn(const Use &U) {
  const User *By = U.getUser();
  return isa<PHINode, SelectInst, FreezeInst, UnaryOperator, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
             By) ||
         match(By, m_FAbs(m_Value())) || (match(By, m_CopySign(m_Value(), m_Value())) && U.getOperandNo() == 0);
}

bool readsBits(const Use &U) { return !handsOn(U) && !ignoresNanBits(*cast<Instruction>(U.getUser())); }

SetVector<const Value *> findVisibleValues(Function &Kernel) {
  SetVector<const Value *> Visible;
  for (const Instruction &I : instructions(Kernel))
    if (I.getType()->isFPOrFPVectorTy() && any_of(I.uses(), readsBits))
      Visible.insert(&I);
  for (size_t Index = 0; Index < Visible.size(); ++Index)
    for (const Use &Operand : cast<Instruction>(Visible[Index])->operands())
      if (isa<Instruction>(Operand) && Operand->getType()->isFPOrFPVectorTy() && handsOn(Operand))
        Visible.insert(Operand);
  return Visible;
}

SmallVector<Instruction *> findAll(Function &F, function_ref<bool(Instruction *)> IsWanted) {
  return to_vector(make_filter_range(make_pointer_range(instructions(F)), IsWanted));
}

bool isMark(Instruction *I) { return match(I, m_FCanonicalize(m_Value())); }

bool isFloatAtomic(Instruction *I) {
  return isa<AtomicRMWInst>(I) && cast<AtomicRMWInst>(I)->isFloatingPointOperation();
}

Value *updated(IRBuilder<> &B, AtomicRMWInst &Atomic, Value *Old, const abi::Semantics &Meaning) {
  Value *Operand = Atomic.getValOperand();
  switch (Atomic.getOperation()) {
  case AtomicRMWInst::FAdd: return partialResult(B, B.CreateFAdd(Old, Operand), Meaning);
  case AtomicRMWInst::FSub: return partialResult(B, B.CreateFSub(Old, Operand), Meaning);
  default: return extremum(B, Atomic.getOperation() == AtomicRMWInst::FMin, Old, Operand);
  }
}

} // namespace

void resolveNans(Function &Kernel, Passes &Run) {
  const SetVector<const Value *> Visible = findVisibleValues(Kernel);
  for (Instruction *Mark : findAll(Kernel, isMark))
    Mark->replaceUsesWithIf(Mark->getOperand(0),
                            [&](Use &U) { return !readsBits(U) && !(handsOn(U) && Visible.contains(U.getUser())); });
  // The mark of a sum that a loop carries now serves only what follows the loop, and can sink there.
  Run.tidy(Kernel);
  Run.optimizeLoops(Kernel);
  for (Instruction *Mark : findAll(Kernel, isMark)) {
    IRBuilder<> B(Mark);
    Mark->replaceAllUsesWith(withOneNan(B, Mark->getOperand(0)));
    Mark->eraseFromParent();
  }
  // In local memory the vectorizer would do the arithmetic itself, and leave nothing for expandFloatAtomics.
  for (Instruction *Atomic : findAll(Kernel, isFloatAtomic)) {
    IRBuilder<> B(Atomic);
    if (isThreadOwned(Atomic->getOperand(0)))
      Atomic->setOperand(0, B.CreateAddrSpaceCast(Atomic->getOperand(0), B.getPtrTy(GenericSpace)));
  }
}

void expandFloatAtomics(Function &Widened, const abi::Semantics &Meaning) {
  for (Instruction *I : findAll(Widened, isFloatAtomic)) {
    auto &Atomic = cast<AtomicRMWInst>(*I);
    IRBuilder<> B(I);
    Type *Bits = B.getIntNTy(I->getType()->getScalarSizeInBits());
    LoadInst *First = B.CreateAlignedLoad(Bits, Atomic.getPointerOperand(), Atomic.getAlign());
    First->setAtomic(AtomicOrdering::Monotonic);
    BasicBlock *Loop = I->getParent()->splitBasicBlock(I), *After = Loop->splitBasicBlock(I);
    Loop->getTerminator()->eraseFromParent();

    B.SetInsertPoint(Loop);
    PHINode *Seen = B.CreatePHI(Bits, 2);
    Value *Old = B.CreateBitCast(Seen, I->getType());
    Value *New = B.CreateBitCast(withOneNan(B, updated(B, Atomic, Old, Meaning)), Bits);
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
