#include "Operations.h"

#include <cmath>

using namespace llvm;

namespace weft::compiler {
namespace {

Value *bitsOf(IRBuilderBase &B, Value *X) {
  return B.CreateBitCast(X, X->getType()->getWithNewType(B.getIntNTy(X->getType()->getScalarSizeInBits())));
}

} // namespace

Value *extremum(IRBuilderBase &B, bool Least, Value *X, Value *Y) {
  Value *Beyond = B.CreateFCmp(Least ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, Y, X);
  Value *Chosen = B.CreateSelect(B.CreateOr(Beyond, B.CreateFCmpUNO(X, X)), Y, X);
  Value *XBits = bitsOf(B, X), *YBits = bitsOf(B, Y);
  Value *Merged =
      B.CreateBitCast(B.CreateBinOp(Least ? Instruction::Or : Instruction::And, XBits, YBits), X->getType());
  return B.CreateSelect(B.CreateFCmpOEQ(X, Y), Merged, Chosen);
}

Value *unitInLastPlace(IRBuilderBase &B, Value *X) {
  Type *Ty = X->getType();
  const int FractionBits = Ty->getScalarType()->getFPMantissaWidth() - 1;
  Value *Exponent = B.CreateAnd(bitsOf(B, X), bitsOf(B, ConstantFP::getInfinity(Ty)));
  Exponent =
      B.CreateBinaryIntrinsic(Intrinsic::umax, Exponent, ConstantInt::get(Exponent->getType(), 1ULL << FractionBits));
  Value *Unit = B.CreateFMul(B.CreateBitCast(Exponent, Ty), ConstantFP::get(Ty, std::ldexp(1.0, -FractionBits)));
  return B.CreateSelect(B.CreateFCmpOEQ(X, ConstantFP::getZero(Ty)), ConstantFP::getZero(Ty), Unit);
}

Value *moveBy(IRBuilderBase &B, Value *X, Value *Error, uint64_t Direction) {
  Type *Ty = X->getType();
  Value *Down = B.getInt1(Direction == abi::Descending);
  if (Direction >= abi::FirstSeed) {
    Type *Long = Ty->getWithNewType(B.getInt64Ty());
    Value *Factor = ConstantInt::get(Long, abi::scramble(Direction) | 1);
    Value *Hash = B.CreateMul(B.CreateZExt(bitsOf(B, X), Long), Factor);
    Down = B.CreateIsNeg(B.CreateMul(B.CreateXor(Hash, B.CreateLShr(Hash, 32)), Factor));
  }
  Value *Moved = B.CreateFAdd(X, B.CreateSelect(Down, B.CreateFNeg(Error), Error));
  Value *IsFinite = B.CreateFCmpOLT(B.CreateUnaryIntrinsic(Intrinsic::fabs, X), ConstantFP::getInfinity(Ty));
  return B.CreateSelect(B.CreateAnd(IsFinite, B.CreateFCmpONE(Moved, X)), Moved, X);
}

Value *moveIfRounded(IRBuilderBase &B, Value *Result, uint64_t Direction) {
  auto *Step = dyn_cast<BinaryOperator>(Result);
  if (!Step || !is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul}, Step->getOpcode()))
    return Result;
  Value *X = Step->getOperand(0), *Y = Step->getOperand(1), *Rounded = nullptr;
  if (Step->getOpcode() == Instruction::FMul) {
    Rounded = B.CreateFCmpONE(B.CreateFMA(X, Y, B.CreateFNeg(Step)), ConstantFP::getZero(Step->getType()));
  } else {
    // Taking the larger term from the sum is exact.
    Y = Step->getOpcode() == Instruction::FSub ? B.CreateFNeg(Y) : Y;
    Value *YDiffers = B.CreateFCmpONE(B.CreateFSub(Step, X), Y);
    Rounded = B.CreateOr(YDiffers, B.CreateFCmpONE(B.CreateFSub(Step, Y), X));
  }
  return B.CreateSelect(Rounded, moveBy(B, Step, unitInLastPlace(B, Step), Direction), Step);
}

Value *partialResult(IRBuilderBase &B, Value *Result, const abi::Semantics &Meaning) {
  return Meaning.Sum >= abi::FirstSeed ? moveIfRounded(B, Result, Meaning.Sum) : Result;
}

} // namespace weft::compiler
