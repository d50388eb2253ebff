#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

unsigned componentsOf(Type *Ty) { return Ty->isVectorTy() ? cast<FixedVectorType>(Ty)->getNumElements() : 1; }

/// A bit cast, a component at a time. Either side may be a scalar.
Value *repack(IRBuilder<> &B, Value *From, Type *To) {
  if (From->getType() == To)
    return From;
  const unsigned FromBits = From->getType()->getScalarSizeInBits(), ToBits = To->getScalarSizeInBits();
  const auto Source = [&](unsigned Index) {
    Value *Component = From->getType()->isVectorTy() ? B.CreateExtractElement(From, Index) : From;
    return B.CreateBitCast(Component, B.getIntNTy(FromBits));
  };
  Type *Bits = B.getIntNTy(ToBits);
  Value *Result = PoisonValue::get(To);
  for (unsigned Index = 0; Index < componentsOf(To); ++Index) {
    const unsigned Start = Index * ToBits;
    Value *Part = ConstantInt::get(Bits, 0);
    if (ToBits <= FromBits)
      Part = B.CreateTrunc(B.CreateLShr(Source(Start / FromBits), Start % FromBits), Bits);
    // One undefined component, such as the fourth of a char3, must not spoil those that share its word.
    for (unsigned Shift = 0; ToBits > FromBits && Shift < ToBits; Shift += FromBits)
      Part =
          B.CreateOr(B.CreateShl(B.CreateZExt(B.CreateFreeze(Source((Start + Shift) / FromBits)), Bits), Shift), Part);
    Part = B.CreateBitCast(Part, To->getScalarType());
    Result = To->isVectorTy() ? B.CreateInsertElement(Result, Part, Index) : Part;
  }
  return Result;
}

/// The vector of words in which a vector is read or written.
FixedVectorType *wordsOf(Type *Ty, Value *Pointer) {
  const unsigned Bits = Ty->getPrimitiveSizeInBits();
  // A private array is interleaved only if all its accesses have one size.
  if (Ty->getScalarSizeInBits() >= 32 || !isPowerOf2_32(Bits) || isa<AllocaInst>(rootOf(Pointer)))
    return cast<FixedVectorType>(Ty);
  const unsigned WordBits = std::min(Bits, 32U);
  return FixedVectorType::get(Type::getIntNTy(Ty->getContext(), WordBits), Bits / WordBits);
}

Value *splitAccess(IRBuilder<> &B, Instruction &Access) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  FixedVectorType *Words = wordsOf(getLoadStoreType(&Access), Pointer);
  const unsigned Bytes = Words->getScalarSizeInBits() / 8;
  auto *Store = dyn_cast<StoreInst>(&Access);
  Value *Data = Store ? repack(B, Store->getValueOperand(), Words) : PoisonValue::get(Words);
  for (unsigned Index = 0; Index < Words->getNumElements(); ++Index) {
    Value *Address = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Pointer, Index * Bytes);
    const Align Alignment = commonAlignment(getLoadStoreAlignment(&Access), Index * Bytes);
    if (Store)
      B.CreateAlignedStore(B.CreateExtractElement(Data, Index), Address, Alignment, Access.isVolatile());
    else
      Data = B.CreateInsertElement(
          Data, B.CreateAlignedLoad(Words->getElementType(), Address, Alignment, Access.isVolatile()), Index);
  }
  return Store ? Data : repack(B, Data, Access.getType());
}

Value *splitReduction(IRBuilder<> &B, IntrinsicInst &Call) {
  const unsigned Opcode = getArithmeticReductionInstruction(Call.getIntrinsicID());
  Value *Vector = Call.getArgOperand(0), *Result = B.CreateExtractElement(Vector, uint64_t{0});
  for (unsigned Index = 1; Index < componentsOf(Vector->getType()); ++Index)
    Result = B.CreateBinOp(Instruction::BinaryOps(Opcode), Result, B.CreateExtractElement(Vector, Index));
  return Result;
}

/// The replacement for an instruction, or null.
Value *split(IRBuilder<> &B, Instruction &I) {
  const auto HasPlainComponents = [](Type *Ty) { return isPowerOf2_32(Ty->getScalarSizeInBits()); };
  if (isa<LoadInst, StoreInst>(I)) {
    Type *Ty = getLoadStoreType(&I);
    const bool Splits = Ty->isVectorTy() && HasPlainComponents(Ty) && Ty->getScalarSizeInBits() >= 8 && !I.isAtomic();
    return Splits ? splitAccess(B, I) : nullptr;
  }
  if (isa<BitCastInst>(I)) {
    Type *From = I.getOperand(0)->getType();
    const bool Splits = (From->isVectorTy() || I.getType()->isVectorTy()) && HasPlainComponents(From) &&
                        HasPlainComponents(I.getType());
    return Splits ? repack(B, I.getOperand(0), I.getType()) : nullptr;
  }
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor: return splitReduction(B, *Call);
  default: return nullptr;
  }
}

} // namespace

void splitVectorAccesses(Function &Kernel) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    IRBuilder<> B(&I);
    Value *Replacement = split(B, I);
    if (!Replacement)
      continue;
    if (!I.use_empty())
      I.replaceAllUsesWith(Replacement);
    I.eraseFromParent();
  }
}

} // namespace weft::compiler
