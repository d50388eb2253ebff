// Chooses each instruction's wide form, and emits arithmetic, calls and the per-lane fallback.
#include "Emit.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/vectorizer/AccessPlan.h"
#include "weft/compiler/vectorizer/Division.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Hints, which only the scalar optimiser had use for, and traps, which a guest must not raise.
bool isDropped(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && I.getType()->isVoidTy() &&
         (Call->isAssumeLikeIntrinsic() || Call->getIntrinsicID() == Intrinsic::prefetch ||
          Call->getIntrinsicID() == Intrinsic::trap);
}

Instruction *cloneWith(Lanes &L, Instruction &I, function_ref<Value *(Value *)> Operand) {
  Instruction *Clone = I.clone();
  for (Use &U : Clone->operands())
    U = Operand(U);
  // Alias facts held for one work-item, and must not let LLVM reorder the accesses of several.
  Clone->setAAMetadata(AAMDNodes());
  if (isa<LoadInst, StoreInst>(I) && isPlainAccess(I) && I.isAtomic()) {
    if (auto *Load = dyn_cast<LoadInst>(Clone))
      Load->setAtomic(AtomicOrdering::NotAtomic);
    else
      cast<StoreInst>(Clone)->setAtomic(AtomicOrdering::NotAtomic);
  }
  return L.B.Insert(Clone, I.getName());
}

/// Lane 0 may be inactive, and then the instruction's promises do not hold for it.
Value *emitForLaneZero(Lanes &L, Instruction &I, Mask Active) {
  IRBuilder<> &B = L.B;
  const auto Operand = [&](unsigned Index) { return L.scalar(I.getOperand(Index)); };
  if (!Active.MayBeEmpty && all_of(I.operands(), [&](Value *V) { return L.Shapes(V).isUniform(); }))
    return cloneWith(L, I, [&](Value *V) { return L.scalar(V); });
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    return B.CreateAdd(Operand(0), Operand(1));
  if (const Shape Narrow = L.Shapes(I.getOperand(0)); isa<ZExtInst>(I) && !Narrow.isUniform()) {
    const unsigned Block = L.Shapes.blockBits(Narrow);
    if (Block > Shape::MaxAlignBits || Block >= I.getOperand(0)->getType()->getScalarSizeInBits())
      return B.CreateSExt(Operand(0), I.getType());
  }
  Instruction *Clone = cloneWith(L, I, [&](Value *V) { return L.scalar(V); });
  Clone->dropPoisonGeneratingAnnotations();
  Clone->dropUBImplyingAttrsAndMetadata();
  return Clone;
}

bool hasLaneTypes(const Instruction &I) {
  return all_of(I.operands(), [](const Value *V) { return isLaneType(V->getType()); }) &&
         (isLaneType(I.getType()) || (isa<IntrinsicInst>(I) && I.getType()->isStructTy()));
}

/// Whether the instruction has a vector counterpart in LLVM.
bool widensDirectly(const Lanes &L, const Instruction &I) {
  if (isa<SelectInst, ExtractValueInst, InsertValueInst, FreezeInst>(I))
    return !isa<SelectInst>(I) || isLaneType(I.getOperand(0)->getType());
  if (!hasLaneTypes(I))
    return false;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, GetElementPtrInst>(I);
  // LLVM's code generator crashes where it has to split a vector frexp.
  return isTriviallyVectorizable(Call->getIntrinsicID()) && Call->getIntrinsicID() != Intrinsic::frexp &&
         all_of(Call->args(), [&](const Use &U) {
           return !isVectorIntrinsicWithScalarOpAtArg(Call->getIntrinsicID(), U.getOperandNo(), nullptr) ||
                  L.Shapes(U).isUniform();
         });
}

Value *widenDivision(Lanes &L, BinaryOperator &I, Mask Active) {
  IRBuilder<> &B = L.B;
  Value *Dividend = L.vector(I.getOperand(0)), *Divisor = I.getOperand(1);
  Divisor = L.Shapes(Divisor).isUniform() ? L.scalar(Divisor) : L.vector(Divisor);
  if (I.getType()->getIntegerBitWidth() <= 32)
    return divideLanes(B, I.getOpcode(), Dividend, Divisor);

  Value *Divisors = L.vector(I.getOperand(1));
  const auto InFullWidth = [&] {
    Value *Safe = isSafeToSpeculativelyExecute(&I) && isa<Constant>(Divisor)
                      ? Divisors
                      : B.CreateSelect(Active.Bits, Divisors, ConstantInt::get(Divisors->getType(), 1));
    return B.CreateBinOp(I.getOpcode(), B.CreateFreeze(Dividend), Safe);
  };
  if (I.getType()->getIntegerBitWidth() != 64)
    return InFullWidth();
  // Most 64-bit divisions are of indices, which fit 31 bits.
  const auto AllFit = [&](unsigned Bits) {
    Value *IsLarge = B.CreateIsNotNull(B.CreateLShr(B.CreateOr(Dividend, Divisors), Bits));
    return B.CreateNot(L.any(B.CreateFreeze(B.CreateLogicalAnd(Active.Bits, IsLarge))));
  };
  const bool IsQuotient = I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::UDiv;
  const auto InHalfWidth = [&] {
    const auto Low = [&](Value *V) { return B.CreateTrunc(V, V->getType()->getWithNewBitWidth(32)); };
    return B.CreateZExt(divideLanes(B, IsQuotient ? Instruction::SDiv : Instruction::SRem, Low(Dividend), Low(Divisor)),
                        Dividend->getType());
  };
  // A constant divisor becomes a product, but only in 32 bits is that a vector instruction.
  if (isa<Constant>(Divisor))
    return L.ifElse(AllFit(31), InHalfWidth, InFullWidth);
  return L.ifElse(AllFit(DivisibleBits), [&] { return divideLanes(B, I.getOpcode(), Dividend, Divisor); }, InFullWidth);
}

Value *widenDirectly(Lanes &L, Instruction &I, Mask Active) {
  IRBuilder<> &B = L.B;
  const auto Vector = [&](unsigned Index) { return L.vector(I.getOperand(Index)); };
  const auto ScalarIfUniform = [&](Value *V) { return L.Shapes(V).isUniform() ? L.scalar(V) : L.vector(V); };
  if (I.isIntDivRem())
    return widenDivision(L, cast<BinaryOperator>(I), Active);
  if (isa<SelectInst>(I))
    return L.blend(ScalarIfUniform(I.getOperand(0)), Vector(1), Vector(2));
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    SmallVector<Value *, 3> Arguments;
    for (Use &U : Call->args())
      Arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(Call->getIntrinsicID(), U.getOperandNo(), nullptr)
                              ? L.scalar(U)
                              : L.vector(U));
    return B.CreateIntrinsic(L.wide(I.getType()), Call->getIntrinsicID(), Arguments);
  }
  Instruction *Clone =
      cloneWith(L, I, [&](Value *V) { return isa<GetElementPtrInst>(I) ? ScalarIfUniform(V) : L.vector(V); });
  Clone->mutateType(L.wide(I.getType()));
  return Clone;
}

/// Calls a function that takes one register, once for each register of the operands.
Value *callByRegisters(Lanes &L, CallInst &Call, const Target::VectorFunction &Callee) {
  IRBuilder<> &B = L.B;
  Type *Register = FixedVectorType::get(Call.getType(), Callee.Lanes);
  FunctionCallee Symbol = Call.getModule()->getOrInsertFunction(
      Callee.Symbol, FunctionType::get(Register, SmallVector<Type *>(Call.arg_size(), Register), false));
  const unsigned Used = L.Shapes(&Call).isUniform() ? 1 : L.Width;
  SmallVector<Value *> Results;
  for (unsigned First = 0; First < Used; First += Callee.Lanes) {
    SmallVector<int> Order;
    for (unsigned Lane = 0; Lane < Callee.Lanes; ++Lane)
      Order.push_back((First + Lane) % Used);
    SmallVector<Value *, 3> Arguments;
    for (Value *Argument : Call.args())
      Arguments.push_back(B.CreateFreeze(B.CreateShuffleVector(L.vector(Argument), Order)));
    CallInst *Result = B.CreateCall(Symbol, Arguments);
    Result->setDoesNotAccessMemory();
    Result->setDoesNotThrow();
    Result->addFnAttr(Attribute::WillReturn);
    Results.push_back(Result);
  }
  return Results.size() > 1 ? concatenateVectors(B, Results)
                            : B.CreateShuffleVector(Results[0], createSequentialMask(0, Used, 0));
}

void emitLaneByLane(Lanes &L, Instruction &I, Mask Active) {
  if (isa<LoadInst, StoreInst>(I))
    L.Work.remark(I, isPlainAccess(I) ? "lane by lane: an access of an unusual type"
                                      : "lane by lane: a volatile or atomic access");
  else if (isa<CallInst>(I) && cast<CallInst>(I).isIndirectCall())
    L.Work.remark(I, "lane by lane: printf, or another call of the runtime");
  else
    L.Work.remark(I, "lane by lane: no vector form of " + (isa<CallInst>(I) ? calleeName(I) : I.getOpcodeName()));
  Value *All = L.forEachActive(Active.Bits, I.use_empty() ? nullptr : L.wide(I.getType()), [&](Value *Lane) {
    return cloneWith(L, I, [&](Value *V) { return L.inLane(V, Lane); });
  });
  if (All)
    L.setFromLanes(&I, All);
}

std::optional<Target::VectorFunction> vectorFunctionOf(const Lanes &L, const Instruction &I) {
  return isa<CallInst>(I) ? L.Work.Cpu.vectorFunction(calleeName(I), I.getType()->getScalarSizeInBits()) : std::nullopt;
}

} // namespace

void emitInstruction(Lanes &L, const AccessPlan &Plan, Instruction &I, Mask Active) {
  if (isDropped(I))
    return;
  L.B.SetCurrentDebugLocation(I.getDebugLoc());
  if (const AccessGroup *Group = Plan.groupOf(&I)) {
    if (Group->EmitAt == &I)
      emitAccessGroup(L, Plan.bundles(), *Group, Active);
    return;
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return emitAtomic(L, I, Active);
  if (calledRoutine(I))
    return emitRoutineCall(L, cast<CallInst>(I), Active);
  if (calleeName(I) == HostCall)
    return emitHostCall(L, cast<CallInst>(I), Active);
  if (const std::optional<Collective> Call = asCollective(I))
    return emitCollective(L, I, *Call, Active);
  if (const std::optional<Target::VectorFunction> Callee = vectorFunctionOf(L, I))
    return L.setFromLanes(&I, callByRegisters(L, cast<CallInst>(I), *Callee));
  if (auto *Store = dyn_cast<StoreInst>(&I); Store && L.Shapes(Store->getPointerOperand()).isUniform()) {
    L.Work.remark(I, "uniform store");
    cloneWith(L, I, [&](Value *V) { return L.inLastActiveLane(V, Active); });
    return;
  }

  const Shape S = L.Shapes(&I);
  if (isa<LoadInst>(I) && S.isUniform())
    L.Work.remark(I, "uniform load");
  if (S.hasStride())
    L.setScalar(&I, emitForLaneZero(L, I, Active));
  if (S.isScalar())
    return;
  if (widensDirectly(L, I))
    L.setVector(&I, widenDirectly(L, I, Active));
  else
    emitLaneByLane(L, I, Active);
  if (const Bundle *Own = Plan.bundles().of(&I); Own && Own->Last == &I)
    emitBundle(L, Plan.bundles(), *Own);
}

std::optional<unsigned> costWithoutGuard(const Lanes &L, const AccessPlan &Plan, Instruction &I) {
  if (const AccessGroup *Group = Plan.groupOf(&I)) {
    if (L.Unmasked.contains(Group->LoadedIn))
      return Group->Is == AccessGroup::Form::Rows && Group->Distances.empty() ? std::nullopt : std::optional(2);
    const CostTable &Cpu = L.Work.Costs;
    const bool IsNative = Group->Is == AccessGroup::Form::Dense && 8 * Group->Bytes >= Cpu.NarrowestMaskedElementBits;
    return IsNative && (!Group->IsStore || Cpu.FastMaskedStore) ? std::optional(2) : std::nullopt;
  }
  if (isa<PHINode, BranchInst>(I) || isDropped(I) || Plan.isSafeLoad(I))
    return 0;
  if (I.mayReadOrWriteMemory() || I.isIntDivRem() || vectorFunctionOf(L, I) || !isSafeToSpeculativelyExecute(&I))
    return std::nullopt;
  if (L.Shapes(&I).hasStride())
    return 0;
  if (!widensDirectly(L, I))
    return std::nullopt;
  return I.getOpcode() == Instruction::FDiv || calleeName(I).starts_with("llvm.sqrt") ? 8 : 1;
}

} // namespace weft::compiler
