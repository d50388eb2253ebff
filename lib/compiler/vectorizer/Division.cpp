#include "weft/compiler/vectorizer/Division.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace weft::compiler {

Value *divideLanes(IRBuilderBase &B, Instruction::BinaryOps Opcode, Value *Dividend, Value *Divisor) {
  auto *Ty = cast<FixedVectorType>(Dividend->getType());
  const auto InAllLanes = [&](Value *V) {
    return V->getType()->isVectorTy() ? V : B.CreateVectorSplat(Ty->getElementCount(), V);
  };
  if (const auto *Known = dyn_cast<ConstantInt>(Divisor); Known && !Known->isZero() && !Known->isMinusOne())
    return B.CreateBinOp(Opcode, Dividend, InAllLanes(Divisor));

  const bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  Type *Real = Ty->getScalarSizeInBits() <= 16 ? B.getFloatTy() : B.getDoubleTy();
  const auto ToReal = [&](Value *V) {
    Type *To = V->getType()->getWithNewType(Real);
    return Signed ? B.CreateSIToFP(V, To) : B.CreateUIToFP(V, To);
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
  Value *Quotient = B.CreateFreeze(Signed ? B.CreateFPToSI(Ratio, Ty) : B.CreateFPToUI(Ratio, Ty));
  if (Opcode == Instruction::SDiv || Opcode == Instruction::UDiv)
    return Quotient;
  return B.CreateSub(Dividend, B.CreateMul(Quotient, InAllLanes(Divisor)));
}

} // namespace weft::compiler
