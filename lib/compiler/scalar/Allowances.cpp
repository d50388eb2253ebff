#include "Allowances.h"

#include "weft/compiler/builtins/Builtins.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/reference/Accuracy.h"
#include "weft/compiler/reference/Values.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler::scalar {
namespace {

/// Of the size of an angle, or of a normalized coordinate: hardware reduces these in fixed point.
constexpr double ReductionError = 0x1p-20;

/// Under relaxed math, CPU drivers use their native functions and estimates, which OpenCL C 1.2 does not forbid.
Accuracy nativeAccuracy(StringRef Name, const Type &Scalar) {
  return accuracyOf(("native_" + Name).str(), Scalar, true).value();
}

Value *number(Value *Like, double X) { return ConstantFP::get(Like->getType(), X); }

double epsilonOf(const Value *X) { return std::ldexp(1.0, 1 - X->getType()->getScalarType()->getFPMantissaWidth()); }

unsigned componentsOf(const Value *X) {
  const auto *Vector = dyn_cast<FixedVectorType>(X->getType());
  return Vector ? Vector->getNumElements() : 1;
}

class Allower {
public:
  Allower(Instruction &I, const Freedoms &Allowed)
      : I(I), B(I.getParent(), std::next(I.getIterator())), Allowed(Allowed) {
    B.SetCurrentDebugLocation(I.getDebugLoc());
  }

  void run() {
    const SmallVector<Use *> Uses(make_pointer_range(I.uses()));
    Value *Result = isa<CallInst>(I) ? call(cast<CallInst>(I)) : operation();
    if (const DebugLoc At = I.getDebugLoc();
        At && is_contained(Allowed.Suspects, std::array{At.getLine(), At.getCol()}))
      Result = suspected(Result);
    for (Use *Each : Uses)
      *Each = Result;
    I.dropPoisonGeneratingFlags();
    // Only lgamma_r has an effect that is left to the library.
    if (Result != &I && I.use_empty() && !calleeName(I).contains("lgamma_r"))
      I.eraseFromParent();
  }

private:
  Value *operand(unsigned Index) { return spread(I.getOperand(Index)); }

  /// Builtins take a scalar beside vectors.
  Value *spread(Value *X) {
    return X->getType()->isVectorTy() || !I.getType()->isVectorTy() ? X : B.CreateVectorSplat(componentsOf(&I), X);
  }

  Value *unless(Value *X, Value *Condition) { return mark(B, {Op::Unless}, {X, Condition}); }
  Value *function(StringRef Name, ArrayRef<Value *> Operands) {
    return mark(B, {.Code = Op::Function, .Name = Name}, Operands);
  }
  Value *size(Value *X) { return function("fabs", X); }

  Value *widen(Value *X, Cause Reason, StringRef Name, Value *Ulps, Value *Absolute) {
    const bool Finite = Allowed.Finite || Reason == Cause::Native;
    return mark(B, {Op::Widen, Finite ? NeedsFinite : 0U, Reason, Name}, {X, Ulps, Absolute});
  }

  /// Halves may be computed as floats, and rounded only in the end.
  bool regroups() const { return Allowed.Relaxed || I.getType()->getScalarType()->isHalfTy(); }

  unsigned flags() const {
    return (Allowed.Fusion ? 0 : MayFuse) | (regroups() ? MayRegroup : 0) | (Allowed.Finite ? NeedsFinite : 0);
  }

  Value *multiplyAdd(Value *Left, Value *Right, Value *Term) {
    if (regroups())
      return mark(B, {Op::FloatAdd, flags()}, {mark(B, {Op::FloatMultiply, flags()}, {Left, Right}), Term});
    return mark(B, {Op::MaybeFused, flags()}, {Left, Right, Term});
  }

  Value *sum(bool Subtracts) {
    const auto Signed = [&](Value *X, unsigned Side) { return Subtracts && Side == 1 ? B.CreateFNeg(X) : X; };
    for (unsigned Side = 0; Side < 2 && !Allowed.Fusion; ++Side) {
      const std::optional<Mark> Made = asMark(operand(Side));
      if (const auto *Product = dyn_cast<CallInst>(operand(Side)); Made && Made->Code == Op::FloatMultiply)
        return multiplyAdd(Signed(Product->getOperand(0), Side), Product->getOperand(1),
                           Signed(operand(1 - Side), 1 - Side));
    }
    return mark(B, {Op::FloatAdd, flags()}, {operand(0), Signed(operand(1), 1)});
  }

  Value *asQuotient(Value *Rounded) {
    const Type &Scalar = *Rounded->getType()->getScalarType();
    if (!Allowed.Relaxed && (Scalar.isDoubleTy() || (Scalar.isFloatTy() && Allowed.RoundsDivision)))
      return Rounded;
    const double Ulps = Allowed.Relaxed && Scalar.isFloatTy() ? nativeAccuracy("divide", Scalar).Ulps : DivisionUlps;
    return widen(Rounded, Cause::Division, "", number(Rounded, Scalar.isHalfTy() ? 1 : Ulps), number(Rounded, 0));
  }

  Value *toInteger(bool Signed) { return mark(B, {Op::ToInteger, Signed ? IsSigned : 0U}, operand(0), I.getType()); }

  Value *operation() {
    switch (I.getOpcode()) {
    case Instruction::FAdd: return sum(false);
    case Instruction::FSub: return sum(true);
    case Instruction::FMul: return mark(B, {Op::FloatMultiply, flags()}, {operand(0), operand(1)});
    case Instruction::FDiv: return asQuotient(mark(B, {Op::FloatDivide}, {operand(0), operand(1)}));
    case Instruction::FPToSI: return toInteger(true);
    case Instruction::FPToUI: return toInteger(false);
    default: return &I;
    }
  }

  /// Only the results that really are undefined become so, where that can be told.
  Value *suspected(Value *Result) {
    Type *Ty = I.getType();
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      B.SetInsertPoint(Store);
      Store->setOperand(0, unless(Store->getValueOperand(), B.getTrue()));
    } else if (I.isIntDivRem()) {
      Value *Overflows =
          B.CreateAnd(B.CreateIsNull(B.CreateNot(operand(1))), B.CreateICmpEQ(operand(0), B.CreateNeg(operand(0))));
      return unless(Result, B.CreateOr(B.CreateIsNull(operand(1)), Overflows));
    } else if (isa<OverflowingBinaryOperator>(I) && isa<BinaryOperator>(I) && I.hasNoSignedWrap()) {
      if (Ty->getScalarSizeInBits() > 32)
        return unless(Result, B.getTrue());
      Type *Wide = Ty->getExtendedType();
      Value *Whole = B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), B.CreateSExt(operand(0), Wide),
                                   B.CreateSExt(operand(1), Wide));
      return unless(Result, B.CreateICmpNE(Whole, B.CreateSExt(Result, Wide)));
    } else if (isa<LoadInst, CallInst>(I) && !isa<IntrinsicInst>(I) &&
               (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy())) {
      return unless(Result, B.getTrue());
    }
    return Result;
  }

  Value *call(CallInst &Call) {
    if (match(&Call, m_Intrinsic<Intrinsic::fmuladd>()))
      return multiplyAdd(operand(0), operand(1), operand(2));
    if (is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, Call.getIntrinsicID()))
      return toInteger(Call.getIntrinsicID() == Intrinsic::fptosi_sat);
    const Function *Callee = Call.getCalledFunction();
    const StringRef Name = Callee && Callee->isDeclaration() ? sourceName(Callee->getName()) : "";
    if (Name.starts_with("read_image") && Call.arg_size() >= 3 && Call.getArgOperand(2)->getType()->isFPOrFPVectorTy())
      loosenCoordinate(Call);
    if (Name.empty() || !I.getType()->isFPOrFPVectorTy())
      return &I;
    if (Value *Result = common(Name))
      return Result;
    if (Value *Result = geometric(Name))
      return Result;
    return isMathFunction(Name) ? math(Name) : &I;
  }

  void loosenCoordinate(CallInst &Read) {
    const IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPoint(&Read);
    Value *At = Read.getArgOperand(2);
    Value *Normalized = B.CreateTrunc(B.CreatePtrToInt(Read.getArgOperand(1), B.getInt64Ty()), B.getInt1Ty());
    Value *Error = B.CreateFMul(function("fmax", {size(At), number(At, 1)}), number(At, ReductionError));
    Read.setArgOperand(2, B.CreateSelect(Normalized, widen(At, Cause::Filtering, "", number(At, 0), Error), At));
  }

  Value *common(StringRef Name) {
    const auto Within = [&](double Ulps, Value *Absolute) {
      return widen(&I, Cause::Math, Name, number(&I, Ulps), Absolute);
    };
    if (Name == "mad")
      return multiplyAdd(operand(0), operand(1), operand(2));
    if (Name == "fmin" || Name == "fmax")
      return function(Name, {operand(0), operand(1)});
    if (Name == "min" || Name == "max")
      return unless(function(Name == "min" ? "fmin" : "fmax", {operand(0), operand(1)}),
                    B.CreateFCmpUNO(operand(0), operand(1)));
    if (Name == "clamp")
      return unless(function("fmin", {function("fmax", {operand(0), operand(1)}), operand(2)}),
                    B.CreateFCmpOGT(operand(1), operand(2)));
    if (Name == "degrees" || Name == "radians")
      return Within(3, number(&I, 0));
    if (Name == "smoothstep")
      return unless(Within(4, number(&I, std::max(1e-5, 4 * epsilonOf(&I)))), B.CreateFCmpUGE(operand(0), operand(1)));
    if (Name != "mix")
      return nullptr;
    Value *Terms = B.CreateFMul(B.CreateFAdd(size(operand(0)), size(operand(1))),
                                function("fmax", {size(operand(2)), number(&I, 1)}));
    return Within(0, B.CreateFMul(Terms, number(&I, 4 * epsilonOf(&I))));
  }

  /// The specification's bounds, and 1 ULP for the library's own result.
  Value *geometric(StringRef Name) {
    const StringRef Precise = Name.starts_with("fast_") ? Name.split('_').second : Name;
    if (!is_contained({"cross", "distance", "dot", "length", "normalize"}, Precise))
      return nullptr;
    const unsigned Count = componentsOf(I.getOperand(0));
    if (Name == "dot" || Name == "cross") {
      const auto Largest = [&](Value *X) { return Count == 1 ? size(X) : B.CreateFPMaxReduce(size(X)); };
      Value *Product = spread(B.CreateFMul(Largest(I.getOperand(0)), Largest(I.getOperand(1))));
      Value *Error = B.CreateFMul(Product, number(&I, (Name == "dot" ? 3 * Count : 4) * epsilonOf(&I)));
      return widen(&I, Cause::Math, Name, number(&I, 1), Error);
    }
    const double Ulps = Name != Precise ? accuracyOf(Name, *I.getType()->getScalarType(), false).value().Ulps : 0;
    return widen(&I, Cause::Math, Name, number(&I, Ulps + 4 + (Precise == "distance" ? 2 : 1) * Count), number(&I, 0));
  }

  Value *math(StringRef Name) {
    const StringRef Precise = isReduced(Name) ? Name.split('_').second : Name;
    if (Name == "sincos") {
      B.CreateStore(math("cos"), I.getOperand(1));
      return math("sin");
    }
    if (Name == "sqrt")
      return asQuotient(function(Name, operand(0)));
    if (is_contained({"fdim", "fma", "ldexp", "remquo"}, Name))
      return &I;
    SmallVector<Value *> Operands{operand(0)};
    if (is_contained({"atan2", "atan2pi", "divide", "fmod", "hypot", "pow", "powr", "remainder"}, Precise))
      Operands.push_back(operand(1));
    else if (Name == "pown" || Name == "rootn")
      Operands.push_back(B.CreateSIToFP(operand(1), I.getType()));
    Value *Rounded = function(Name == "lgamma_r" ? "lgamma" : Precise, Operands);

    Accuracy Error = accuracyOf(Name, *I.getType()->getScalarType(), Allowed.Relaxed).value();
    if (Error.Ulps == 0)
      return Rounded;
    // Relaxed math may derive these from exp and log. No bound is set for lgamma.
    if (Allowed.Relaxed && is_contained({"acosh", "asinh", "atanh", "expm1", "log1p", "sinh"}, Name))
      Error = {std::max(Error.Ulps, 8.0), Name == "expm1" ? 2.0 : 0.0, 8 * epsilonOf(&I)};
    if (const Type &Scalar = *I.getType()->getScalarType(); Allowed.Relaxed && Scalar.isFloatTy()) {
      const Accuracy Native = nativeAccuracy(Precise, Scalar);
      Error = {std::max(Error.Ulps, Native.Ulps), Error.UlpsPerArgument, std::max(Error.Absolute, Native.Absolute)};
    }
    if (Name.starts_with("lgamma"))
      Error.Absolute = 64 * epsilonOf(&I);
    const auto Grown = [&](double Base, double Slope) {
      return Slope == 0 ? number(&I, Base)
                        : B.CreateFAdd(number(&I, Base), B.CreateFMul(size(operand(0)), number(&I, Slope)));
    };
    const bool Reduces = Error.Absolute != 0 && is_contained({"cos", "cospi", "sin", "sinpi", "tan"}, Precise);
    return widen(Rounded, isReduced(Name) ? Cause::Native : Cause::Math, Name, Grown(Error.Ulps, Error.UlpsPerArgument),
                 Grown(Error.Absolute, Reduces ? ReductionError : 0));
  }

  Instruction &I;
  IRBuilder<> B;
  const Freedoms &Allowed;
};

/// A variable is undefined until it is written, which LLVM would otherwise fold away.
void promoteVariables(Function &F) {
  SmallVector<AllocaInst *> Plain;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && isAllocaPromotable(Variable))
      Plain.push_back(Variable);
  for (AllocaInst *Variable : Plain) {
    IRBuilder<> B(Variable->getNextNode());
    if (Type *Ty = Variable->getAllocatedType(); Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy())
      B.CreateStore(mark(B, {Op::Unless}, {Constant::getNullValue(Ty), B.getTrue()}), Variable);
  }
  DominatorTree Dominators(F);
  PromoteMemToReg(Plain, Dominators);
}

} // namespace

void allowInProgram(Function &F, const Freedoms &Allowed) {
  promoteVariables(F);
  if (Allowed.Fusion)
    settleContraction(F, {.Reference = true, .Contract = *Allowed.Fusion}, false);
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    if (!I->isTerminator() && !isa<PHINode, AllocaInst>(I) && !asMark(I))
      Allower(*I, Allowed).run();
}

void allowInBuiltin(Function &F) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    IRBuilder<> B(I);
    if (calleeName(*I) == "weft.blended")
      I->setOperand(0, mark(B, {Op::Blend}, {I->getOperand(0), I->getOperand(1), I->getOperand(2)}));
    if (calleeName(*I) == "weft.normalized.channels")
      I->setOperand(0, mark(B, {Op::Widen, 0, Cause::Filtering}, {I->getOperand(0), number(I, 2), number(I, 0)}));
  }
}

} // namespace weft::compiler::scalar
