// Atomic read-modify-write operations and exchanges.
#include "Emit.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The operation that merges the operands of several lanes into one, or None.
Operation mergingOperation(const Instruction &Atomic) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&Atomic);
  switch (Update ? Update->getOperation() : AtomicRMWInst::Xchg) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return Operation::Add;
  case AtomicRMWInst::And: return Operation::And;
  case AtomicRMWInst::Or: return Operation::Or;
  case AtomicRMWInst::Xor: return Operation::Xor;
  case AtomicRMWInst::Min: return Operation::SMin;
  case AtomicRMWInst::Max: return Operation::SMax;
  case AtomicRMWInst::UMin: return Operation::UMin;
  case AtomicRMWInst::UMax: return Operation::UMax;
  default: return Operation::None;
  }
}

/// One thread runs a whole group, so in its own memory the operation needs no lock.
Value *emitOnce(IRBuilder<> &B, Instruction &Atomic, ArrayRef<Value *> Operands) {
  if (!isThreadOwned(Atomic.getOperand(0))) {
    Instruction *Clone = Atomic.clone();
    for (auto [Index, Operand] : enumerate(Operands))
      Clone->setOperand(Index, Operand);
    return B.Insert(Clone);
  }
  Value *Old = B.CreateLoad(Operands[1]->getType(), Operands[0]);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic)) {
    B.CreateStore(buildAtomicRMWValue(Update->getOperation(), B, Old, Operands[1]), Operands[0]);
    return Old;
  }
  Value *Matches = B.CreateICmpEQ(Old, Operands[1]);
  B.CreateStore(B.CreateSelect(Matches, Operands[2], Old), Operands[0]);
  return B.CreateInsertValue(B.CreateInsertValue(PoisonValue::get(Atomic.getType()), Old, 0), Matches, 1);
}

/// As if the lanes had taken their turns in order, with nothing in between.
void emitMerged(Lanes &L, AtomicRMWInst &Atomic, Operation Op, Mask Active) {
  IRBuilder<> &B = L.B;
  Value *Own = contributions(L, Op, Atomic.getValOperand(), Active);
  Value *Old = emitOnce(B, Atomic, {L.scalar(Atomic.getPointerOperand()), foldLanes(B, Op, Own)});
  if (Atomic.use_empty())
    return;
  Value *Earlier = shiftUp(L, inclusiveScan(L, Op, Own), identityOf(Op, Own->getType()), 1);
  L.setVector(&Atomic, buildAtomicRMWValue(Atomic.getOperation(), B, L.splat(Old), Earlier));
}

} // namespace

void emitAtomic(Lanes &L, Instruction &Atomic, Mask Active) {
  Value *Pointer = Atomic.getOperand(0);
  const Operation Op = mergingOperation(Atomic);
  if (L.Width > 1 && L.Shapes(Pointer).isUniform() && Op != Operation::None && L.Work.allows(Rule::CombineAtomics)) {
    L.Work.remark(Atomic, "one atomic operation for all lanes");
    return emitMerged(L, cast<AtomicRMWInst>(Atomic), Op, Active);
  }

  if (L.Width > 1)
    L.Work.remark(Atomic, "lane by lane: an atomic operation");
  SmallVector<Value *, 16> Pointers;
  if (Active.isFull() && isThreadOwned(Pointer) && L.Width > 1)
    Pointers = lanePointers(L, Address(Pointer, L.Shapes, L.Width, Atomic.getDataLayout()), Active, true);
  const auto InLane = [&](Value *Lane) {
    SmallVector<Value *, 3> Operands = {Pointers.empty() ? L.inLane(Pointer, Lane)
                                                         : Pointers[cast<ConstantInt>(Lane)->getZExtValue()]};
    for (Value *Operand : drop_begin(Atomic.operands()))
      Operands.push_back(L.inLane(Operand, Lane));
    return emitOnce(L.B, Atomic, Operands);
  };
  Type *Result = Atomic.use_empty() ? nullptr : L.wide(Atomic.getType());
  Value *All =
      Pointers.empty() && L.Width > 1 ? L.forEachActive(Active.Bits, Result, InLane) : L.forEachLane(Result, InLane);
  if (All)
    L.setFromLanes(&Atomic, All);
}

} // namespace weft::compiler
