#include "Arithmetic.h"

#include "weft/compiler/ir/Fusion.h"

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

/// Few CPUs fuse halves, and going through floats would round twice.
bool canFuse(const Type *T, bool HasFma) { return HasFma && !T->getScalarType()->isHalfTy(); }

Value *fuseProduct(IRBuilder<> &Builder, Instruction &Sum) {
  for (const unsigned Side : {0, 1}) {
    auto *Product = dyn_cast<BinaryOperator>(Sum.getOperand(Side));
    if (Product && Product->getOpcode() == Instruction::FMul && Product->hasAllowContract() && Product->hasOneUse() &&
        Product->getParent() == Sum.getParent())
      return fuseOperand(Builder, Sum, Side);
  }
  return nullptr;
}

/// Calls the library's overload whose parameters all have the first argument's floating-point type. Gives null for
/// `long double`, which is left to the C library.
Value *callBuiltin(IRBuilder<> &Builder, StringRef Name, ArrayRef<Value *> Arguments) {
  Type *T = Arguments.front()->getType();
  const Type *Element = T->getScalarType();
  if (Element->isFP128Ty())
    return nullptr;
  const StringRef Letter = Element->isHalfTy() ? "Dh" : Element->isFloatTy() ? "f" : "d";
  std::string Symbol = ("_Z" + Twine(Name.size()) + Name).str();
  if (const auto *Vector = dyn_cast<FixedVectorType>(T))
    Symbol += "Dv" + std::to_string(Vector->getNumElements()) + "_";
  Symbol += Letter;
  if (Arguments.size() == 2)
    Symbol += T->isVectorTy() ? "S_" : Letter;
  const SmallVector<Type *, 2> Parameters(Arguments.size(), T);
  Module &M = *Builder.GetInsertBlock()->getModule();
  return Builder.CreateCall(M.getOrInsertFunction(Symbol, FunctionType::get(T, Parameters, false)), Arguments);
}

Value *replaceIntrinsic(IRBuilder<> &Builder, IntrinsicInst &Call, bool HasFma) {
  const SmallVector<Value *, 3> Arguments(Call.args());
  const Intrinsic::ID Id = Call.getIntrinsicID();
  if (Id == Intrinsic::fmuladd)
    return canFuse(Call.getType(), HasFma)
               ? Builder.CreateFMA(Arguments[0], Arguments[1], Arguments[2])
               : Builder.CreateFAdd(Builder.CreateFMul(Arguments[0], Arguments[1]), Arguments[2]);
  // LLVM would call the host's C library for these, a lane at a time. Clang's __builtin_sin and the like give them.
  const StringRef Name = Intrinsic::getBaseName(Id).split('.').second;
  const bool IsTranscendental = is_contained({"acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2",
                                              "log", "log10", "log2", "pow", "sin", "sinh", "tan", "tanh"},
                                             Name);
  return IsTranscendental ? callBuiltin(Builder, Name, Arguments) : nullptr;
}

/// For x / sqrt(y): the call of rsqrt that stands for the reciprocal.
Value *reciprocalRoot(IRBuilder<> &Builder, Value *Divisor) {
  auto *Root = dyn_cast<CallInst>(Divisor);
  if (!Root || !Root->hasOneUse() || !Root->getCalledFunction()->getName().starts_with("_Z4sqrt") ||
      !Root->getCalledFunction()->isDeclaration())
    return nullptr;
  return callBuiltin(Builder, "rsqrt", Root->getArgOperand(0));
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
  case Instruction::FAdd:
  case Instruction::FSub:
    return I.hasAllowContract() && canFuse(I.getType(), HasFma) ? fuseProduct(Builder, I) : nullptr;
  case Instruction::FDiv:
    return I.hasAllowReciprocal() && I.getType()->getScalarType()->isFloatTy() ? multiplyByReciprocal(Builder, I)
                                                                               : nullptr;
  case Instruction::FRem: return callBuiltin(Builder, "fmod", {I.getOperand(0), I.getOperand(1)});
  default: break;
  }
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? replaceIntrinsic(Builder, *Call, HasFma) : nullptr;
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
