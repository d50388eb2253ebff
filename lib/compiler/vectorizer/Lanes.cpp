#include "Lanes.h"

#include "weft/abi/Launch.h"
#include "weft/compiler/ir/Parts.h"

#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// A wide value that is filled lane by lane, and is zero elsewhere. It lies in memory, since inserting at a variable
/// place would store and load the whole vector each time, and wait for that.
class LaneResults {
public:
  LaneResults(Lanes &L, Type *Wide) : B(L.B), Wide(Wide) {
    if (!Wide->isVectorTy()) {
      for (unsigned Index = 0; Index < partCount(Wide); ++Index)
        Parts.emplace_back(L, partType(Wide, Index));
      return;
    }
    // Elements of odd sizes have no addresses.
    Type *Stored = Wide->isIntOrIntVectorTy()
                       ? Wide->getWithNewBitWidth(std::max<unsigned>(PowerOf2Ceil(Wide->getScalarSizeInBits()), 32))
                       : Wide;
    Memory = L.newVariable(Stored);
    B.CreateStore(Constant::getNullValue(Stored), Memory);
  }

  void set(Value *Lane, Value *Element) const {
    for (const auto [Index, Part] : enumerate(Parts))
      Part.set(Lane, partOf(B, Element, Index));
    if (!Memory)
      return;
    Type *Stored = Memory->getAllocatedType()->getScalarType();
    B.CreateStore(B.CreateZExt(Element, Stored), B.CreateGEP(Stored, Memory, Lane));
  }

  Value *all() const {
    if (!Memory)
      return assemble(B, Wide, [&](unsigned Index) { return Parts[Index].all(); });
    return B.CreateTrunc(B.CreateLoad(Memory->getAllocatedType(), Memory), Wide);
  }

private:
  IRBuilder<> &B;
  Type *Wide;
  AllocaInst *Memory = nullptr;
  std::vector<LaneResults> Parts;
};

} // namespace

Type *Lanes::wide(Type *Ty) const {
  if (isLaneType(Ty))
    return FixedVectorType::get(Ty, Width);
  if (!Ty->isStructTy())
    return ArrayType::get(wide(partType(Ty, 0)), partCount(Ty));
  return StructType::get(Ty->getContext(),
                         to_vector(map_range(Ty->subtypes(), [&](Type *Part) { return wide(Part); })));
}

Value *Lanes::splat(Value *Scalar) {
  if (isLaneType(Scalar->getType()))
    return B.CreateVectorSplat(Width, Scalar);
  return assemble(B, wide(Scalar->getType()), [&](unsigned Index) { return splat(partOf(B, Scalar, Index)); });
}

Constant *Lanes::steps(Type *Ty, int64_t Step) const {
  SmallVector<Constant *> Elements;
  for (uint64_t Lane = 0; Lane < Width; ++Lane)
    Elements.push_back(ConstantInt::get(Ty, Lane * Step, /*IsSigned=*/false, /*ImplicitTrunc=*/true));
  return ConstantVector::get(Elements);
}

Value *Lanes::addSteps(Value *Base, Value *Steps) {
  return Base->getType()->isPtrOrPtrVectorTy() ? B.CreatePtrAdd(Base, Steps) : B.CreateAdd(Base, Steps);
}

void Lanes::setFromLanes(Value *V, Value *AllLanes) {
  if (Shapes(V).isUniform())
    setScalar(V, extractLane(AllLanes, V->getType(), B.getInt32(0)));
  else
    setVector(V, AllLanes);
}

Value *Lanes::vector(Value *V) {
  const Shape S = Shapes(V);
  if (!S.isScalar())
    return Vectors.lookup(V);
  Value *First = scalar(V);
  Value *&Known = Spread[{First, S.Stride}];
  if (Known)
    return Known;
  // Beside the scalar, so that it serves every later use.
  const IRBuilderBase::InsertPointGuard Guard(B);
  if (auto *Definition = dyn_cast<Instruction>(First)) {
    BasicBlock *Block = Definition->getParent();
    B.SetInsertPoint(Block,
                     isa<PHINode>(Definition) ? Block->getFirstNonPHIIt() : std::next(Definition->getIterator()));
  } else {
    BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
    B.SetInsertPoint(&Entry, Entry.begin());
  }
  if (S.Stride == 0)
    return Known = splat(First);
  Type *StepType = V->getType()->isPointerTy() ? B.getInt64Ty() : V->getType();
  return Known = addSteps(V->getType()->isPointerTy() ? First : splat(First), steps(StepType, S.Stride));
}

Value *Lanes::inLane(Value *V, Value *Lane) {
  const Shape S = Shapes(V);
  if (!S.isScalar())
    return extractLane(vector(V), V->getType(), Lane);
  if (S.Stride == 0)
    return scalar(V);
  Type *StepType = V->getType()->isPointerTy() ? B.getInt64Ty() : V->getType();
  return addSteps(scalar(V),
                  B.CreateMul(B.CreateZExtOrTrunc(Lane, StepType), ConstantInt::getSigned(StepType, S.Stride)));
}

Value *Lanes::inLastActiveLane(Value *V, Mask Active) {
  if (Shapes(V).isUniform() || Active.isFull())
    return inLane(V, B.getInt32(Width - 1));
  Value *Above = B.CreateBinaryIntrinsic(Intrinsic::ctlz, asInteger(Active.Bits), B.getTrue());
  return inLane(V, B.CreateSub(B.getInt32(Width - 1), B.CreateZExtOrTrunc(Above, B.getInt32Ty())));
}

Value *Lanes::extractLane(Value *Wide, Type *Ty, Value *Lane) {
  if (isLaneType(Ty))
    return B.CreateExtractElement(Wide, Lane);
  return assemble(B, Ty,
                  [&](unsigned Index) { return extractLane(partOf(B, Wide, Index), partType(Ty, Index), Lane); });
}

Value *Lanes::insertLane(Value *Wide, Value *Element, Value *Lane) {
  if (isLaneType(Element->getType()))
    return B.CreateInsertElement(Wide, Element, Lane);
  return assemble(B, Wide->getType(),
                  [&](unsigned Index) { return insertLane(partOf(B, Wide, Index), partOf(B, Element, Index), Lane); });
}

Value *Lanes::blend(Value *Condition, Value *IfSet, Value *Otherwise) {
  if (IfSet->getType()->isVectorTy())
    return B.CreateSelect(Condition, IfSet, Otherwise);
  return assemble(B, IfSet->getType(), [&](unsigned Index) {
    return blend(Condition, partOf(B, IfSet, Index), partOf(B, Otherwise, Index));
  });
}

Value *Lanes::asInteger(Value *Bits) { return B.CreateBitCast(Bits, B.getIntNTy(partCount(Bits->getType()))); }

BasicBlock *Lanes::newBlock(const Twine &Name) {
  return BasicBlock::Create(B.getContext(), Name, B.GetInsertBlock()->getParent());
}

AllocaInst *Lanes::newVariable(Type *Ty) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty);
}

Value *Lanes::unusedMemory() {
  if (!Unused)
    Unused = newVariable(ArrayType::get(B.getInt64Ty(), abi::AllocationMargin / 8));
  return Unused;
}

Value *Lanes::ifElse(Value *Condition, Emitter Likely, Emitter Otherwise) {
  BasicBlock *Then = newBlock(), *Else = newBlock(), *After = newBlock();
  B.CreateCondBr(Condition, Then, Else, MDBuilder(B.getContext()).createBranchWeights(7, 1));
  SmallVector<std::pair<Value *, BasicBlock *>, 2> Arms;
  for (auto [Block, Arm] : {std::pair(Then, Likely), std::pair(Else, Otherwise)}) {
    B.SetInsertPoint(Block);
    Value *Result = Arm();
    Arms.emplace_back(Result, B.GetInsertBlock());
    B.CreateBr(After);
  }
  B.SetInsertPoint(After);
  if (!Arms[0].first)
    return nullptr;
  PHINode *Result = B.CreatePHI(Arms[0].first->getType(), 2);
  for (auto [V, From] : Arms)
    Result->addIncoming(V, From);
  return Result;
}

Value *Lanes::forEachActive(Value *Bits, Type *Result, LaneEmitter Body) {
  Value *Initial = asInteger(Bits);
  const std::optional<LaneResults> Collected = Result ? std::optional(LaneResults(*this, Result)) : std::nullopt;
  BasicBlock *Before = B.GetInsertBlock(), *Loop = newBlock("lane"), *After = newBlock();
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);
  PHINode *Remaining = B.CreatePHI(Initial->getType(), 2);
  Value *Lane = B.CreateZExtOrTrunc(B.CreateBinaryIntrinsic(Intrinsic::cttz, Remaining, B.getTrue()), B.getInt32Ty());
  if (Value *Element = Body(Lane); Collected)
    Collected->set(Lane, Element);
  Value *Rest = B.CreateAnd(Remaining, B.CreateSub(Remaining, ConstantInt::get(Initial->getType(), 1)));
  Remaining->addIncoming(Initial, Before);
  Remaining->addIncoming(Rest, B.GetInsertBlock());
  B.CreateCondBr(B.CreateIsNotNull(Rest), Loop, After);
  B.SetInsertPoint(After);
  return Collected ? Collected->all() : nullptr;
}

Value *Lanes::forEachLane(Type *Result, LaneEmitter Body) {
  Value *Collected = Result ? PoisonValue::get(Result) : nullptr;
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    if (Value *Element = Body(B.getInt32(Lane)); Result)
      Collected = insertLane(Collected, Element, B.getInt32(Lane));
  return Collected;
}

} // namespace weft::compiler
