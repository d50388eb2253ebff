#include "Places.h"

#include <llvm/IR/Operator.h>

using namespace llvm;
using weft::abi::ObjectBounds;

namespace weft::compiler {
namespace {

bool isZero(const Value *V) { return isa<Constant>(V) && cast<Constant>(V)->isNullValue(); }

Value *add(IRBuilderBase &B, Value *Left, Value *Right) {
  return isZero(Left) ? Right : isZero(Right) ? Left : B.CreateAdd(Left, Right);
}

} // namespace

Displacement::Displacement(Value *Pointer, const DataLayout &Layout) : Base(Pointer) {
  for (; isa<GetElementPtrInst, AddrSpaceCastInst, FreezeInst>(Base); Base = cast<Instruction>(Base)->getOperand(0))
    if (auto *Step = dyn_cast<GetElementPtrInst>(Base))
      Step->collectOffset(Layout, 64, Scales, Constant);
}

Value *Places::startOf(IRBuilderBase &B, uint32_t Object) {
  if (Object == abi::UnknownObject)
    return B.getInt64(abi::LowestAddress);
  if (Work.Table.Objects[Object].isGlobal())
    return Work.bound(B, B.getInt32(Object), offsetof(ObjectBounds, Address));
  return B.CreatePtrToInt(Origins.root(Object), B.getInt64Ty());
}

Value *Places::sizeOf(IRBuilderBase &B, Value *Object, bool ForWriting, unsigned Bits) {
  if (auto *Known = dyn_cast<ConstantInt>(Object))
    if (const abi::ObjectDescription &Described = Work.Table.Objects[Known->getZExtValue()]; Described.hasFixedSize())
      return B.getIntN(Bits, ForWriting && Described.IsReadOnly ? 0 : Described.Size);
  return Work.bound(B, Object, ForWriting ? offsetof(ObjectBounds, WritableSize) : offsetof(ObjectBounds, Size), Bits);
}

Place Places::byAddress(IRBuilderBase &B, Value *Pointer, const Targets &Among) {
  Value *Address = isa<UndefValue>(Pointer) ? B.getInt64(0) : B.CreatePtrToInt(Pointer, B.getInt64Ty());
  if (!Among.Objects.test(abi::UnknownObject) || isa<ConstantData>(Pointer))
    return {B.getInt32(Among.single()), B.CreateSub(Address, startOf(B, Among.single()))};
  Value *Object = Work.locate(B, Address);
  return {Object, B.CreateSub(Address, Work.bound(B, Object, offsetof(ObjectBounds, Address)))};
}

Place Places::ofPhi(PHINode &Phi) {
  const Targets Among = Origins.of(&Phi);
  IRBuilder<> B(&Phi);
  PHINode *Offset = B.CreatePHI(B.getInt64Ty(), Phi.getNumOperands());
  PHINode *Object = Among.single() == abi::UnknownObject ? B.CreatePHI(B.getInt32Ty(), Phi.getNumOperands()) : nullptr;
  const Place Result = Bases[&Phi] = {Object ? cast<Value>(Object) : B.getInt32(Among.single()), Offset};
  // A block that leads here twice must bring the same values both times.
  SmallDenseMap<BasicBlock *, Place> Incoming;
  for (auto [Pointer, From] : zip_equal(Phi.incoming_values(), Phi.blocks())) {
    if (!Incoming.contains(From)) {
      B.SetInsertPoint(From->getTerminator());
      const Place Own = of(B, Pointer, Among);
      Incoming[From] = {Own.Object, Own.offset(B)};
    }
    Offset->addIncoming(Incoming[From].Index, From);
    if (Object)
      Object->addIncoming(Incoming[From].Object, From);
  }
  return Result;
}

Place Places::ofSelect(SelectInst &Select) {
  const Targets Among = Origins.of(&Select);
  IRBuilder<> B(&Select);
  const Place IfTrue = of(B, Select.getTrueValue(), Among), IfFalse = of(B, Select.getFalseValue(), Among);
  const auto Choose = [&](Value *First, Value *Second) {
    return First == Second ? First : B.CreateSelect(Select.getCondition(), First, Second);
  };
  Value *Offset = IfTrue.offset(B);
  return {Choose(IfTrue.Object, IfFalse.Object), Choose(Offset, IfFalse.offset(B))};
}

Place Places::ofBase(Value *Base) {
  if (const auto Known = Bases.find(Base); Known != Bases.end())
    return Known->second;
  const Targets Among = Origins.of(Base);
  IRBuilder<> B(&Work.start());
  Place Result{B.getInt32(Among.single()), B.getInt64(0)};
  if (auto *Phi = dyn_cast<PHINode>(Base)) {
    Result = ofPhi(*Phi);
  } else if (auto *Select = dyn_cast<SelectInst>(Base)) {
    Result = ofSelect(*Select);
  } else if (Base != Origins.root(Among.single())) {
    if (auto *I = dyn_cast<Instruction>(Base))
      B.SetInsertPoint(I->getNextNode());
    Result = byAddress(B, Base, Among);
  } else if (Work.LargeObjects && Work.Table.Objects[Among.single()].Kind == abi::ObjectKind::Buffer) {
    Result.Index = Work.bound(B, Result.Object, offsetof(ObjectBounds, ArgumentOffset));
  }
  return Bases[Base] = Result;
}

Place Places::of(IRBuilderBase &B, Value *Pointer, const Targets &Among) {
  // A null pointer counts as a far stray of those that it is merged with.
  if (Origins.of(Pointer).Objects.empty())
    return byAddress(B, Pointer, Among);
  const Displacement Steps(Pointer, Work.Kernel.getDataLayout());
  Place Result = ofBase(Steps.Base);
  // Counting in elements leaves a 32-bit index as it is, so that it can be compared in 32 bits.
  constexpr uint64_t LargestUnit = 4096;
  Result.Unit = MinAlign(isZero(Result.Index) ? LargestUnit : 1, Steps.Constant.getZExtValue());
  for (const APInt &Scale : make_second_range(Steps.Scales))
    Result.Unit = MinAlign(Result.Unit, Scale.getZExtValue());
  const auto InUnits = [&](const APInt &Bytes) { return B.getInt(Bytes.ashr(Log2_64(Result.Unit))); };
  for (const auto &[Index, Scale] : Steps.Scales) {
    Value *Wide = B.CreateSExtOrTrunc(Index, B.getInt64Ty());
    Result.Index = add(B, Result.Index, Scale == Result.Unit ? Wide : B.CreateMul(Wide, InUnits(Scale)));
  }
  Result.Index = add(B, Result.Index, InUnits(Steps.Constant));
  return Result;
}

Place Places::ofAccess(IRBuilderBase &B, Value *Pointer, Value *Bytes) {
  const Targets Among = Origins.of(Pointer);
  const Place Carried = of(B, Pointer, Among);
  if (!Among.IsVague || Among.Objects.count() < 2 || Among.Objects.count() > MostCandidates)
    return Carried;

  // Where the pointer may be any address at all, only an object that holds the access beats that.
  Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
  Value *IsDecided = B.CreateOr(B.CreateIsNotNull(Carried.Object), B.CreateICmpULT(Address, startOf(B, 0)));
  Value *Least = B.CreateSelect(IsDecided, B.getInt64(0), B.getInt64(Among.mayBeUnknown() ? 1 : UINT64_MAX));
  Place Nearest{Carried.Object, Carried.offset(B)};
  for (const unsigned Object : Among.Objects) {
    if (Object == abi::UnknownObject)
      continue;
    Value *Offset = B.CreateSub(Address, startOf(B, Object));
    Value *Past = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.CreateAdd(Offset, Bytes),
                                          sizeOf(B, B.getInt32(Object), /*ForWriting=*/false));
    Value *Distance = B.CreateSelect(B.CreateIsNeg(Offset), B.CreateNeg(Offset), Past);
    Value *IsNearer = B.CreateICmpULT(Distance, Least);
    Least = B.CreateSelect(IsNearer, Distance, Least);
    Nearest = {B.CreateSelect(IsNearer, B.getInt32(Object), Nearest.Object),
               B.CreateSelect(IsNearer, Offset, Nearest.Index)};
  }
  return Nearest;
}

} // namespace weft::compiler
