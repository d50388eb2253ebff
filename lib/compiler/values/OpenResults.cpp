#include "weft/compiler/builtins/Builtins.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/values/Denormals.h"
#include "weft/compiler/values/Nans.h"
#include "weft/compiler/values/Steady.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// One instruction of x86. It gives Y for a NaN on either side, and for two zeros.
Value *ifBeyond(IRBuilderBase &B, bool Least, Value *X, Value *Y) {
  return B.CreateSelect(B.CreateFCmp(Least ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, X, Y), X, Y);
}

/// The test folds away where Y is a constant.
Value *passOverNan(IRBuilderBase &B, bool Least, Value *X, Value *Y) {
  Value *Chosen = ifBeyond(B, Least, X, Y);
  return B.CreateSelect(B.CreateFCmpUNO(Y, Y), X, Chosen);
}

/// Puts a literal where it costs less. What counts as one must not depend on the variant, as it wins among two zeros.
void putLiteralLast(CallInst &Call) {
  if (Call.arg_size() == 2 && Call.getCalledFunction()->isDeclaration() && isa<Constant>(Call.getArgOperand(0)) &&
      is_contained({"fmin", "fmax"}, sourceName(calleeName(Call))) &&
      Call.getArgOperand(0)->getType() == Call.getArgOperand(1)->getType())
    Call.getArgOperandUse(0).swap(Call.getArgOperandUse(1));
}

/// As GPUs do, and with 0 for a NaN.
Value *saturate(IRBuilderBase &B, Instruction &Conversion) {
  Value *X = Conversion.getOperand(0);
  if (X->getType()->getScalarType()->isHalfTy())
    X = B.CreateFPExt(X, X->getType()->getWithNewType(B.getFloatTy()));
  Type *From = X->getType(), *To = Conversion.getType();
  const bool IsSigned = isa<FPToSIInst>(Conversion);
  const int Digits = static_cast<int>(To->getScalarSizeInBits()) - IsSigned;
  const double End = std::ldexp(1.0, Digits);
  const bool HoldsGreatest = Digits <= From->getFPMantissaWidth();

  Value *Bounded = ifBeyond(B, /*Least=*/false, X, ConstantFP::get(From, IsSigned ? -End : 0));
  if (HoldsGreatest)
    Bounded = ifBeyond(B, /*Least=*/true, Bounded, ConstantFP::get(From, End - 1));
  Value *Result = IsSigned ? B.CreateFPToSI(Bounded, To) : B.CreateFPToUI(Bounded, To);
  if (!HoldsGreatest)
    Result = B.CreateSelect(B.CreateFCmpOGE(X, ConstantFP::get(From, End)),
                            ConstantInt::get(To, APInt::getLowBitsSet(To->getScalarSizeInBits(), Digits)), Result);
  return IsSigned ? B.CreateSelect(B.CreateFCmpUNO(X, X), Constant::getNullValue(To), Result) : Result;
}

/// Khronos's tests compare an atomic sum of halves with the host's, bit for bit. So this spells out the NaN that x86
/// gives: the first operand that is one, made quiet, and otherwise a negative one.
Value *withNanOfHalves(IRBuilderBase &B, Value *Result, Value *X, Value *Y) {
  if (!Result->getType()->isHalfTy())
    return Result;
  constexpr uint16_t Magnitude = 0x7fff, Infinity = 0x7c00, Quiet = 0x0200, Invalid = 0xfe00;
  Value *Nan = B.getInt16(Invalid);
  for (Value *Operand : {Y, X}) {
    Value *Bits = B.CreateBitCast(Operand, B.getInt16Ty());
    Nan = B.CreateSelect(B.CreateICmpUGT(B.CreateAnd(Bits, Magnitude), B.getInt16(Infinity)), B.CreateOr(Bits, Quiet),
                         Nan);
  }
  Value *Bits = B.CreateSelect(B.CreateFCmpUNO(Result, Result), Nan, B.CreateBitCast(Result, B.getInt16Ty()));
  return B.CreateBitCast(Bits, Result->getType());
}

/// The library's other conversions are of numbers that it has brought into range.
bool convertsAnyNumber(const Function &Builtin) {
  const StringRef Name = sourceName(Builtin.getName());
  return Name.starts_with("convert_") && !Name.contains("_sat");
}

/// Clang does this for OpenCL C, but SPIR-V leaves a longer shift undefined.
void maskCount(IRBuilderBase &B, Instruction &Shift) {
  const unsigned Bits = Shift.getType()->getScalarSizeInBits();
  if (isPowerOf2_32(Bits) && !match(Shift.getOperand(1), m_And(m_Value(), m_SpecificInt(Bits - 1))))
    Shift.setOperand(1, B.CreateAnd(Shift.getOperand(1), Bits - 1));
}

/// Clang stores a vector of three as one of four, whose last component comes from a shuffle that leaves it open.
void zeroPadding(IRBuilderBase &B, StoreInst &Store) {
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(Store.getValueOperand());
  if (Shuffle && Shuffle->getShuffleMask().size() == 4 && isa<UndefValue>(Shuffle->getOperand(1)) &&
      cast<FixedVectorType>(Shuffle->getOperand(0)->getType())->getNumElements() == 3 &&
      !is_contained({0, 1, 2}, Shuffle->getMaskValue(3)))
    Store.setOperand(0, B.CreateInsertElement(Shuffle, Constant::getNullValue(Shuffle->getType()->getScalarType()), 3));
  if (auto *C = dyn_cast<ConstantVector>(Store.getValueOperand()))
    Store.setOperand(0, Constant::replaceUndefsWith(C, Constant::getNullValue(C->getType()->getScalarType())));
}

/// Gives null where the instruction stays, perhaps with other operands.
Value *replacementFor(Instruction &I, bool IsBuiltin) {
  IRBuilder<> B(&I);
  if (isa<FPToSIInst, FPToUIInst>(I))
    return !IsBuiltin || convertsAnyNumber(*I.getFunction()) ? saturate(B, I) : B.CreateFreeze(B.Insert(I.clone()));
  if (I.isShift() && !IsBuiltin)
    maskCount(B, I);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    zeroPadding(B, *Store);
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return nullptr;
  const Intrinsic::ID Id = Call->getIntrinsicID();
  if (is_contained({Intrinsic::minnum, Intrinsic::maxnum}, Id))
    return markNan(B, passOverNan(B, Id == Intrinsic::minnum, I.getOperand(0), I.getOperand(1)));
  if (is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, Id))
    Call->setArgOperand(1, B.getFalse());
  if (!IsBuiltin)
    putLiteralLast(*Call);
  return nullptr;
}

} // namespace

void closeOpenResults(Function &F, bool IsBuiltin) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Replacement = replacementFor(I, IsBuiltin)) {
      I.replaceAllUsesWith(Replacement);
      I.eraseFromParent();
    }
  markNans(F);
}

void keepSignsOfChosenZeros(Function &Kernel) {
  const auto Chooses = [](const User *By) { return movesFloats(*cast<Instruction>(By)); };
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    if (!isa<FPExtInst, FPTruncInst>(I) || none_of(I.users(), IsaPred<FCmpInst>) ||
        (none_of(I.users(), Chooses) && none_of(I.users(), isNanMark)))
      continue;
    Value *Hidden = IRBuilder<>(I.getNextNode()).CreateArithmeticFence(&I, I.getType());
    I.replaceUsesWithIf(Hidden, [&](const Use &U) { return U.getUser() != Hidden; });
  }
}

Value *updatedFloat(IRBuilderBase &B, const AtomicRMWInst &Atomic, Value *Old, Value *Operand) {
  switch (Atomic.getOperation()) {
  case AtomicRMWInst::FAdd: return withNanOfHalves(B, B.CreateFAdd(Old, Operand), Old, Operand);
  case AtomicRMWInst::FSub: return withNanOfHalves(B, B.CreateFSub(Old, Operand), Old, Operand);
  default: return passOverNan(B, Atomic.getOperation() == AtomicRMWInst::FMin, Operand, Old);
  }
}

Value *publishedFloat(IRBuilderBase &B, Value *Updated) {
  return Updated->getType()->isHalfTy() ? Updated : markNan(B, Updated);
}

void finishValues(Function &F, const Target &Cpu, unsigned RegisterBits) {
  if (flushesDenormals(F)) {
    keepSelectionsExact(F);
    exemptVectorMath(F, Cpu);
  }
  expandNanMarks(F, RegisterBits);
}

} // namespace weft::compiler
