#include "weft/compiler/vectorizer/Division.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Added to an integer below it, this leaves the integer in a double's low bits. Only AVX-512 converts longs itself.
constexpr double Shifter = 0x1p52;

Value *longToDouble(IRBuilderBase &B, Value *Long) {
  Constant *Offset = ConstantFP::get(Long->getType()->getWithNewType(B.getDoubleTy()), Shifter);
  return B.CreateFSub(B.CreateBitCast(B.CreateOr(Long, B.CreateBitCast(Offset, Long->getType())), Offset->getType()),
                      Offset);
}

Value *doubleToLong(IRBuilderBase &B, Value *Real, Type *Long) {
  Constant *Offset = ConstantFP::get(Real->getType(), Shifter);
  Value *Shifted = B.CreateFAdd(B.CreateUnaryIntrinsic(Intrinsic::trunc, Real), Offset);
  return B.CreateXor(B.CreateBitCast(Shifted, Long), B.CreateBitCast(Offset, Long));
}

} // namespace

Value *divideLanes(IRBuilderBase &B, Instruction::BinaryOps Opcode, Value *Dividend, Value *Divisor) {
  auto *Ty = cast<FixedVectorType>(Dividend->getType());
  const auto InAllLanes = [&](Value *V) {
    return V->getType()->isVectorTy() ? V : B.CreateVectorSplat(Ty->getElementCount(), V);
  };
  const bool IsLong = Ty->getScalarSizeInBits() > 32;
  if (const auto *Known = dyn_cast<ConstantInt>(Divisor); Known && !Known->isZero() && !Known->isMinusOne())
    return B.CreateBinOp(Opcode, Dividend, InAllLanes(Divisor));

  const bool Signed = !IsLong && (Opcode == Instruction::SDiv || Opcode == Instruction::SRem);
  Type *Real = Ty->getScalarSizeInBits() <= 16 ? B.getFloatTy() : B.getDoubleTy();
  const auto ToReal = [&](Value *V) {
    Type *To = V->getType()->getWithNewType(Real);
    return IsLong ? longToDouble(B, V) : Signed ? B.CreateSIToFP(V, To) : B.CreateUIToFP(V, To);
  };
  Value *Top = ToReal(Dividend), *Bottom = ToReal(Divisor), *Ratio = nullptr;
  if (Divisor->getType()->isVectorTy()) {
    Ratio = B.CreateFDiv(Top, Bottom);
  } else {
    // Half a unit keeps the product further from every integer than the reciprocal's error can move it.
    Value *Half = ConstantFP::get(Top->getType(), 0.5);
    Value *Reciprocal = B.CreateFDiv(ConstantFP::get(Real, 1.0), Bottom);
    Ratio = B.CreateFMul(B.CreateFAdd(Top, Signed ? B.CreateCopySign(Half, Top) : Half), InAllLanes(Reciprocal));
  }
  Value *Quotient = B.CreateFreeze(IsLong   ? doubleToLong(B, Ratio, Ty)
                                   : Signed ? B.CreateFPToSI(Ratio, Ty)
                                            : B.CreateFPToUI(Ratio, Ty));
  if (Opcode == Instruction::SDiv || Opcode == Instruction::UDiv)
    return Quotient;
  return B.CreateSub(Dividend, B.CreateMul(Quotient, InAllLanes(Divisor)));
}

} // namespace weft::compiler
