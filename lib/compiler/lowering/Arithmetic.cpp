#include "Arithmetic.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// The guard looks only at the divisor, which so stays uniform if it was.
Value *guardDivision(IRBuilder<> &Builder, BinaryOperator &Division) {
  Value *Dividend = Division.getOperand(0);
  Value *Divisor = Division.getOperand(1);
  Type *T = Division.getType();
  Constant *One = ConstantInt::get(T, 1);
  const bool IsSigned = is_contained({Instruction::SDiv, Instruction::SRem}, Division.getOpcode());
  Value *Traps = Builder.CreateICmpULE(IsSigned ? Builder.CreateAdd(Divisor, One) : Divisor,
                                       IsSigned ? One : Constant::getNullValue(T));
  if (match(Traps, m_Zero()))
    return nullptr;
  Value *Result = Builder.CreateBinOp(Division.getOpcode(), Dividend, Builder.CreateSelect(Traps, One, Divisor));
  if (Division.getOpcode() != Instruction::SDiv)
    return Result;
  return Builder.CreateSelect(Builder.CreateICmpEQ(Divisor, Constant::getAllOnesValue(T)), Builder.CreateNeg(Dividend),
                              Result);
}

/// No instruction set here fuses halves, and going through floats would round twice.
bool canFuse(const Type *T, bool HasFma) { return HasFma && !T->getScalarType()->isHalfTy(); }

Value *fuseProduct(IRBuilder<> &Builder, Instruction &Sum) {
  for (const unsigned Side : {0, 1}) {
    auto *Product = dyn_cast<BinaryOperator>(Sum.getOperand(Side));
    if (!Product || Product->getOpcode() != Instruction::FMul || !Product->hasAllowContract() ||
        !Product->hasOneUse() || Product->getParent() != Sum.getParent())
      continue;
    Value *Factor = Product->getOperand(0);
    Value *Addend = Sum.getOperand(1 - Side);
    if (Sum.getOpcode() == Instruction::FSub) {
      Value *&Negated = Side == 0 ? Addend : Factor;
      Negated = Builder.CreateFNeg(Negated);
    }
    return Builder.CreateFMA(Factor, Product->getOperand(1), Addend);
  }
  return nullptr;
}

/// For x / sqrt(y): the call of rsqrt that stands for the reciprocal.
Value *reciprocalRoot(IRBuilder<> &Builder, Value *Divisor) {
  auto *Root = dyn_cast<CallInst>(Divisor);
  if (!Root || !Root->hasOneUse() || !Root->getCalledFunction()->isDeclaration())
    return nullptr;
  StringRef Parameters = Root->getCalledFunction()->getName();
  if (!Parameters.consume_front("_Z4sqrt"))
    return nullptr;
  return Builder.CreateCall(
      Root->getModule()->getOrInsertFunction(("_Z5rsqrt" + Parameters).str(), Root->getFunctionType()),
      Root->getArgOperand(0));
}

/// Within the 2.5 ULP that relaxed math allows. The reciprocal can then be folded, shared or hoisted.
Value *multiplyByReciprocal(IRBuilder<> &Builder, Instruction &Division) {
  Value *Divisor = Division.getOperand(1);
  const bool IsReciprocal = match(Division.getOperand(0), m_FPOne());
  Value *Reciprocal = reciprocalRoot(Builder, Divisor);
  if (IsReciprocal)
    return Reciprocal;
  if (!Reciprocal)
    Reciprocal = Builder.CreateFDiv(ConstantFP::get(Division.getType(), 1), Divisor);
  return Builder.CreateFMulFMF(Division.getOperand(0), Reciprocal, &Division);
}

/// Gives null where the instruction may stay.
Value *replacementFor(Instruction &I, bool HasFma) {
  IRBuilder<> Builder(&I);
  switch (I.getOpcode()) {
  case Instruction::SDiv:
  case Instruction::SRem:
  case Instruction::UDiv:
  case Instruction::URem: return guardDivision(Builder, cast<BinaryOperator>(I));
  case Instruction::FPToSI:
  case Instruction::FPToUI: return Builder.CreateFreeze(Builder.Insert(I.clone()));
  case Instruction::FAdd:
  case Instruction::FSub:
    return I.hasAllowContract() && canFuse(I.getType(), HasFma) ? fuseProduct(Builder, I) : nullptr;
  case Instruction::FDiv:
    return I.hasAllowReciprocal() && I.getType()->getScalarType()->isFloatTy() ? multiplyByReciprocal(Builder, I)
                                                                               : nullptr;
  default: break;
  }
  Value *A = nullptr, *B = nullptr, *C = nullptr;
  if (!match(&I, m_Intrinsic<Intrinsic::fmuladd>(m_Value(A), m_Value(B), m_Value(C))))
    return nullptr;
  return canFuse(I.getType(), HasFma) ? Builder.CreateFMA(A, B, C) : Builder.CreateFAdd(Builder.CreateFMul(A, B), C);
}

} // namespace

void defineArithmetic(Function &F, bool HasFma) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Replacement = replacementFor(I, HasFma)) {
      I.replaceAllUsesWith(Replacement);
      I.eraseFromParent();
    }
  for (Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
}

} // namespace weft::compiler
