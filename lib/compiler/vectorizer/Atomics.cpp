// Atomic read-modify-write operations and exchanges.
#include "Emit.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/values/Steady.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/ADT/SmallVectorExtras.h>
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

/// What the operation leaves in an object that held Old. The operands are those after the pointer.
Value *updated(IRBuilder<> &B, Instruction &Atomic, Value *Old, ArrayRef<Value *> Operands) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    return Update->isFloatingPointOperation() ? updatedFloat(B, *Update, Old, Operands[0])
                                              : buildAtomicRMWValue(Update->getOperation(), B, Old, Operands[0]);
  return B.CreateSelect(B.CreateICmpEQ(Old, Operands[0]), Operands[1], Old);
}

/// Such a value as others may see it.
Value *published(IRBuilder<> &B, Instruction &Atomic, Value *New) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&Atomic);
  return Update && Update->isFloatingPointOperation() ? publishedFloat(B, New) : New;
}

/// The result of a compare-and-exchange, of scalars or of vectors.
Value *outcome(IRBuilder<> &B, Value *Old, Value *Expected) {
  Value *Matches = B.CreateICmpEQ(Old, Expected);
  Value *Empty = PoisonValue::get(StructType::get(Old->getType(), Matches->getType()));
  return B.CreateInsertValue(B.CreateInsertValue(Empty, Old, 0), Matches, 1);
}

SmallVector<Value *, 3> operandsInLane(Lanes &L, Instruction &Atomic, Value *Lane) {
  return map_to_vector<3>(drop_begin(Atomic.operands()), [&](Value *Operand) { return L.inLane(Operand, Lane); });
}

/// Other threads share a cache line for as long as nobody writes to it, so a test first is cheap.
Value *emitLocked(Lanes &L, Instruction &Atomic, ArrayRef<Value *> Operands) {
  IRBuilder<> &B = L.B;
  const auto Locked = [&]() -> Value * {
    Instruction *Clone = Atomic.clone();
    for (auto [Index, Operand] : enumerate(Operands))
      Clone->setOperand(Index, Operand);
    return B.Insert(Clone);
  };
  if (!Atomic.hasMetadata(MaySkipWrite))
    return Locked();
  LoadInst *Old = B.CreateLoad(Operands[1]->getType(), Operands[0]);
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Atomic)) {
    Old->setAtomic(Exchange->getFailureOrdering());
    return L.ifElse(B.CreateICmpEQ(Old, Operands[1]), Locked, [&] { return outcome(B, Old, Operands[1]); });
  }
  Old->setAtomic(AtomicOrdering::Monotonic);
  return L.ifElse(B.CreateICmpEQ(updated(B, Atomic, Old, Operands.drop_front()), Old), [&] { return Old; }, Locked);
}

/// One thread runs a whole group, so in its own memory the operation needs no lock.
Value *emitOnce(Lanes &L, Instruction &Atomic, ArrayRef<Value *> Operands) {
  if (needsLock(Atomic))
    return emitLocked(L, Atomic, Operands);
  IRBuilder<> &B = L.B;
  Value *Old = B.CreateLoad(Operands[1]->getType(), Operands[0]);
  B.CreateStore(published(B, Atomic, updated(B, Atomic, Old, Operands.drop_front())), Operands[0]);
  return isa<AtomicRMWInst>(Atomic) ? Old : outcome(B, Old, Operands[1]);
}

/// As if the lanes had taken their turns in order, with nothing in between.
void emitMerged(Lanes &L, AtomicRMWInst &Atomic, Operation Op, Mask Active) {
  IRBuilder<> &B = L.B;
  Value *Own = contributions(L, Op, Atomic.getValOperand(), Active);
  Value *Old = emitOnce(L, Atomic, {L.scalar(Atomic.getPointerOperand()), foldLanes(B, Op, Own)});
  if (Atomic.use_empty())
    return;
  Value *Earlier = shiftUp(L, inclusiveScan(L, Op, Own), identityOf(Op, Own->getType()), 1);
  L.setVector(&Atomic, buildAtomicRMWValue(Atomic.getOperation(), B, L.splat(Old), Earlier));
}

/// Replaces an object by a function of its value, indivisibly.
void updateAtomically(Lanes &L, Value *Pointer, Type *Ty, function_ref<Value *(Value *)> Update) {
  IRBuilder<> &B = L.B;
  Type *Bits = Ty->isFloatingPointTy() ? B.getIntNTy(Ty->getScalarSizeInBits()) : Ty;
  LoadInst *First = B.CreateLoad(Bits, Pointer);
  First->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock *Retry = L.newBlock("retry"), *Done = L.newBlock();
  B.CreateBr(Retry);
  B.SetInsertPoint(Retry);
  PHINode *Seen = B.CreatePHI(Bits, 2);
  // On x86 no weaker order is cheaper.
  constexpr AtomicOrdering Order = AtomicOrdering::SequentiallyConsistent;
  Value *New = B.CreateBitCast(Update(B.CreateBitCast(Seen, Ty)), Bits);
  Value *Exchange = B.CreateAtomicCmpXchg(Pointer, Seen, New, std::nullopt, Order, Order);
  Seen->addIncoming(First, First->getParent());
  Seen->addIncoming(B.CreateExtractValue(Exchange, 0), Retry);
  B.CreateCondBr(B.CreateExtractValue(Exchange, 1), Done, Retry);
  B.SetInsertPoint(Done);
}

/// For operations that do not merge: the lanes take their turns on a copy in a register, and one exchange publishes it.
void emitOnCopy(Lanes &L, Instruction &Atomic, Mask Active) {
  IRBuilder<> &B = L.B;
  Type *Ty = Atomic.getOperand(1)->getType();
  Value *Pointer = L.scalar(Atomic.getOperand(0)), *Takers = L.asInteger(Active.Bits), *Found = nullptr;
  const auto TakeTurns = [&](Value *Copy) {
    Value *Seen = Copy;
    Found = L.forEachLane(L.wide(Ty), [&](Value *Lane) {
      Value *IsActive = B.CreateTrunc(B.CreateLShr(Takers, cast<ConstantInt>(Lane)->getZExtValue()), B.getInt1Ty());
      Value *New = updated(B, Atomic, Copy, operandsInLane(L, Atomic, Lane));
      Copy = B.CreateSelect(IsActive, New, Copy);
      return std::exchange(Seen, B.CreateSelect(IsActive, published(B, Atomic, New), Seen));
    });
    return published(B, Atomic, Copy);
  };
  if (!needsLock(Atomic))
    B.CreateStore(TakeTurns(B.CreateLoad(Ty, Pointer)), Pointer);
  else
    updateAtomically(L, Pointer, Ty, TakeTurns);
  L.setVector(&Atomic, isa<AtomicRMWInst>(Atomic) ? Found : outcome(B, Found, L.vector(Atomic.getOperand(1))));
}

} // namespace

void emitAtomic(Lanes &L, Instruction &Atomic, Mask Active) {
  Value *Pointer = Atomic.getOperand(0);
  // The reference defines the arithmetic of floating-point atomics, and finds them after widening.
  const bool MustStay = L.Work.Key.Meaning.Reference && Atomic.getType()->isFloatingPointTy();
  if (L.Width > 1 && L.Shapes(Pointer).isUniform() && !MustStay && L.Work.allows(Rule::CombineAtomics)) {
    L.Work.remark(Atomic, "one atomic operation for all lanes");
    const Operation Op = mergingOperation(Atomic);
    return Op == Operation::None ? emitOnCopy(L, Atomic, Active)
                                 : emitMerged(L, cast<AtomicRMWInst>(Atomic), Op, Active);
  }
  if (L.Width > 1)
    L.Work.remark(Atomic, "lane by lane: an atomic operation");
  SmallVector<Value *, 16> Pointers;
  if (Active.isFull() && !needsLock(Atomic) && L.Width > 1)
    Pointers = lanePointers(L, Address(Pointer, L.Shapes, L.Width, Atomic.getDataLayout()), Active, true);
  const auto InLane = [&](Value *Lane) {
    SmallVector<Value *, 3> Operands = {Pointers.empty() ? L.inLane(Pointer, Lane)
                                                         : Pointers[cast<ConstantInt>(Lane)->getZExtValue()]};
    Operands.append(operandsInLane(L, Atomic, Lane));
    return emitOnce(L, Atomic, Operands);
  };
  Type *Result = Atomic.use_empty() ? nullptr : L.wide(Atomic.getType());
  Value *All =
      Pointers.empty() && L.Width > 1 ? L.forEachActive(Active.Bits, Result, InLane) : L.forEachLane(Result, InLane);
  if (All)
    L.setFromLanes(&Atomic, All);
}

} // namespace weft::compiler
