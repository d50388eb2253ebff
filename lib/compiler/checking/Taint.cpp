#include "Taint.h"

#include "Probes.h"
#include "weft/abi/CheckTable.h"
#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

using Lookup = function_ref<Value *(Value *)>;

unsigned partCount(Type *Ty) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isStructTy() ? Ty->getStructNumElements() : Ty->isArrayTy() ? Ty->getArrayNumElements() : 0;
}

Type *partType(Type *Ty, unsigned Index) { return Ty->getContainedType(Ty->isStructTy() ? Index : 0); }

uint64_t partOffset(const IRBuilderBase &B, Type *Ty, unsigned Index) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  return Ty->isStructTy() ? Layout.getStructLayout(cast<StructType>(Ty))->getElementOffset(Index)
                          : Index * Layout.getTypeAllocSize(Ty->getArrayElementType());
}

/// Integers as wide as the scalars are in memory.
Type *shadowTypeOf(Type *Ty) {
  const unsigned Bits = Ty->isPtrOrPtrVectorTy() ? 64 : alignTo(Ty->getScalarSizeInBits(), 8);
  return Ty->getWithNewType(Type::getIntNTy(Ty->getContext(), Bits));
}

Value *resize(IRBuilderBase &B, Value *Taint, Type *To) {
  const unsigned From = Taint->getType()->getScalarSizeInBits(), Bits = To->getScalarSizeInBits();
  if (From == Bits)
    return Taint;
  if (From < Bits)
    return B.CreateMul(B.CreateZExt(Taint, To), ConstantInt::get(To, APInt::getSplat(Bits, APInt(From, 1))));
  Value *Result = B.CreateTrunc(Taint, To);
  for (unsigned Shift = Bits; Shift < From; Shift += Bits)
    Result = mergeTaints(B, Result, B.CreateTrunc(B.CreateLShr(Taint, Shift), To));
  return Result;
}

/// An undefined component that is masked away does no harm. That is how choices between vectors are made.
Value *propagateThroughMask(IRBuilderBase &B, Instruction &I, Lookup TaintOf) {
  const auto Unmasked = [&](Value *Own, Value *Other) -> Value * {
    Value *Taint = TaintOf(Own), *Clean = Constant::getNullValue(Taint->getType());
    if (Taint == Clean)
      return Clean;
    Constant *Absorbing = ConstantExpr::getBinOpAbsorber(I.getOpcode(), I.getType());
    Value *Decides = B.CreateAnd(B.CreateICmpEQ(B.CreateFreeze(Other), Absorbing), B.CreateIsNull(TaintOf(Other)));
    return B.CreateSelect(Decides, Clean, Taint);
  };
  Value *First = Unmasked(I.getOperand(0), I.getOperand(1));
  return mergeTaints(B, First, Unmasked(I.getOperand(1), I.getOperand(0)));
}

Value *propagateThroughShuffle(IRBuilderBase &B, ShuffleVectorInst &Shuffle, Lookup TaintOf) {
  const ArrayRef<int> Order = Shuffle.getShuffleMask();
  Value *Taint = B.CreateShuffleVector(TaintOf(Shuffle.getOperand(0)), TaintOf(Shuffle.getOperand(1)), Order);
  if (!is_contained(Order, PoisonMaskElem))
    return Taint;
  SmallVector<int> Defined;
  for (const auto [Index, Source] : enumerate(Order))
    Defined.push_back(Source == PoisonMaskElem ? Order.size() : Index);
  return B.CreateShuffleVector(Taint, Constant::getNullValue(Taint->getType()), Defined);
}

/// The taint comes from the same work-item as the value.
Value *propagateThroughExchange(IRBuilderBase &B, CallInst &Call, Lookup TaintOf) {
  CallInst *Exchanged =
      callByName(B, calleeName(Call).rsplit('.').first + ".u32", B.getInt32Ty(),
                 {convertTaint(B, TaintOf(Call.getArgOperand(0)), B.getInt32Ty()), Call.getArgOperand(1)});
  Exchanged->setConvergent();
  return convertTaint(B, Exchanged, taintTypeOf(Call.getType()));
}

/// For instructions that only move bytes. Gives null for the others.
Value *propagateExactly(IRBuilderBase &B, Instruction &I, Lookup TaintOf) {
  Type *Ty = taintTypeOf(I.getType());
  const auto Of = [&](unsigned Index) { return TaintOf(I.getOperand(Index)); };
  const auto HasBytes = [](const Value *V) { return V->getType()->getScalarSizeInBits() % 8 == 0; };
  const APInt *Amount = nullptr;
  switch (I.getOpcode()) {
  case Instruction::Freeze: return Of(0);
  case Instruction::BitCast: return HasBytes(&I) && HasBytes(I.getOperand(0)) ? B.CreateBitCast(Of(0), Ty) : nullptr;
  case Instruction::Trunc: return HasBytes(&I) ? B.CreateTrunc(Of(0), Ty) : nullptr;
  case Instruction::LShr:
    return match(I.getOperand(1), m_APInt(Amount)) && Amount->ult(Ty->getScalarSizeInBits())
               ? B.CreateLShr(Of(0), alignDown(Amount->getZExtValue(), 8))
               : nullptr;
  case Instruction::ExtractValue: return B.CreateExtractValue(Of(0), cast<ExtractValueInst>(I).getIndices());
  case Instruction::InsertValue: return B.CreateInsertValue(Of(0), Of(1), cast<InsertValueInst>(I).getIndices());
  case Instruction::ShuffleVector: return propagateThroughShuffle(B, cast<ShuffleVectorInst>(I), TaintOf);
  case Instruction::ExtractElement:
  case Instruction::InsertElement: {
    Value *Index = I.getOperand(I.getNumOperands() - 1);
    Value *Moved =
        isa<InsertElementInst>(I) ? B.CreateInsertElement(Of(0), Of(1), Index) : B.CreateExtractElement(Of(0), Index);
    return isa<Constant>(Index) ? Moved : mergeTaints(B, B.CreateFreeze(Moved), convertTaint(B, TaintOf(Index), Ty));
  }
  case Instruction::Select: {
    Value *Chosen = B.CreateSelect(B.CreateFreeze(I.getOperand(0)), Of(1), Of(2));
    return Ty->isAggregateType() ? Chosen : mergeTaints(B, Chosen, convertTaint(B, Of(0), Ty));
  }
  default: return nullptr;
  }
}

} // namespace

Type *taintTypeOf(Type *Ty) {
  if (Ty->isStructTy())
    return StructType::get(Ty->getContext(), map_to_vector(Ty->subtypes(), taintTypeOf));
  if (Ty->isArrayTy())
    return ArrayType::get(taintTypeOf(Ty->getArrayElementType()), Ty->getArrayNumElements());
  // Conditions mostly come from words and choose between words.
  return Ty->isIntOrIntVectorTy(1) ? Ty->getWithNewBitWidth(32) : shadowTypeOf(Ty);
}

Value *mergeTaints(IRBuilderBase &B, Value *First, Value *Second) {
  if (match(First, m_Zero()) || match(Second, m_Zero()))
    return match(First, m_Zero()) ? Second : First;
  return B.CreateBinaryIntrinsic(Intrinsic::umax, First, Second);
}

Value *convertTaint(IRBuilderBase &B, Value *Taint, Type *To) {
  Type *From = Taint->getType();
  Value *Result = Constant::getNullValue(To);
  if (match(Taint, m_Zero()))
    return Result;
  if (To->isAggregateType()) {
    for (unsigned Index = 0; Index < partCount(To); ++Index)
      Result = B.CreateInsertValue(Result, convertTaint(B, Taint, partType(To, Index)), Index);
    return Result;
  }
  if (!From->isAggregateType() && partCount(From) == partCount(To))
    return resize(B, Taint, To);
  if (To->isVectorTy())
    return B.CreateVectorSplat(partCount(To), convertTaint(B, Taint, To->getScalarType()));
  for (unsigned Index = 0; Index < partCount(From); ++Index) {
    Value *Part = From->isVectorTy() ? B.CreateExtractElement(Taint, Index) : B.CreateExtractValue(Taint, Index);
    Result = mergeTaints(B, Result, convertTaint(B, Part, To));
  }
  return Result;
}

Value *loadTaint(IRBuilderBase &B, Type *Ty, Value *Shadow, Align Alignment, uint8_t Tag) {
  if (Ty->isAggregateType()) {
    Value *Whole = Constant::getNullValue(taintTypeOf(Ty));
    for (unsigned Index = 0; Index < partCount(Ty); ++Index) {
      const uint64_t Offset = partOffset(B, Ty, Index);
      Value *Part = loadTaint(B, partType(Ty, Index), B.CreatePtrAdd(Shadow, B.getInt64(Offset)),
                              commonAlignment(Alignment, Offset), Tag);
      Whole = B.CreateInsertValue(Whole, Part, Index);
    }
    return Whole;
  }
  Type *Stored = shadowTypeOf(Ty);
  Value *Bytes = B.CreateAlignedLoad(Stored, Shadow, Alignment);
  Value *Ones = ConstantInt::get(Stored, APInt::getSplat(Stored->getScalarSizeInBits(), APInt(8, 1)));
  Value *IsFresh = B.CreateAnd(B.CreateLShr(Bytes, Log2_32(abi::NeverWritten)), Ones);
  Value *Tagged = B.CreateXor(Bytes, B.CreateMul(IsFresh, ConstantInt::get(Stored, abi::NeverWritten ^ Tag)));
  return resize(B, Tagged, taintTypeOf(Ty));
}

SmallVector<Instruction *, 1> storeTaint(IRBuilderBase &B, Type *Ty, Value *Taint, Value *Shadow, Align Alignment) {
  if (!Ty->isAggregateType())
    return {B.CreateAlignedStore(convertTaint(B, Taint, shadowTypeOf(Ty)), Shadow, Alignment)};
  SmallVector<Instruction *, 1> Stores;
  for (unsigned Index = 0; Index < partCount(Ty); ++Index) {
    const uint64_t Offset = partOffset(B, Ty, Index);
    Value *Part = B.CreateExtractValue(Taint, Index);
    Stores.append(storeTaint(B, partType(Ty, Index), Part, B.CreatePtrAdd(Shadow, B.getInt64(Offset)),
                             commonAlignment(Alignment, Offset)));
  }
  return Stores;
}

Value *asLastingTaint(IRBuilderBase &B, Value *Taint, bool IsComputed) {
  Type *Ty = Taint->getType();
  if (match(Taint, m_Zero()) || !Ty->isIntOrIntVectorTy() || Ty->getScalarSizeInBits() % 8 != 0)
    return Taint;
  const auto EachByte = [&](uint8_t Byte) {
    return ConstantInt::get(Ty, APInt::getSplat(Ty->getScalarSizeInBits(), APInt(8, Byte)));
  };
  Value *Tainted = B.CreateAnd(B.CreateAdd(Taint, EachByte(abi::NeverWritten - 1)), EachByte(abi::NeverWritten));
  static_assert(abi::DerivedBit == abi::NeverWritten >> 1);
  return B.CreateOr(Tainted, IsComputed ? B.CreateLShr(Tainted, 1) : B.CreateAnd(Taint, EachByte(abi::DerivedBit)));
}

Value *propagateTaint(IRBuilderBase &B, Instruction &I, Lookup TaintOf) {
  if (Value *Exact = propagateExactly(B, I, TaintOf))
    return Exact;
  if (I.getOpcode() == Instruction::And || I.getOpcode() == Instruction::Or)
    return propagateThroughMask(B, I, TaintOf);
  if (const std::optional<Collective> Call = asCollective(I);
      Call && (Call->What == Collective::Kind::Broadcast || Call->What == Collective::Kind::Shuffle))
    return propagateThroughExchange(B, cast<CallInst>(I), TaintOf);

  Type *Whole = taintTypeOf(I.getType()), *Ty = Whole->isAggregateType() ? B.getInt32Ty() : Whole;
  Value *Taint = Constant::getNullValue(Ty);
  for (Value *Operand : I.operands())
    if (isa<Instruction>(Operand))
      Taint = mergeTaints(B, Taint, convertTaint(B, TaintOf(Operand), Ty));
  return convertTaint(B, Taint, Whole);
}

} // namespace weft::compiler
