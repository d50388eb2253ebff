// The rules of arithmetic, conversions and subscripts.
#include "Marks.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;
using weft::abi::Check;

namespace weft::compiler {
namespace {

/// Clang says by a flag which operations are signed.
void markOverflow(IRBuilderBase &B, BinaryOperator &I) {
  Value *Left = I.getOperand(0), *Right = I.getOperand(1);
  const auto Mark = [&](Intrinsic::ID Checked, const char *Noun) {
    if (I.hasNoSignedWrap())
      markRule(B, B.CreateExtractValue(B.CreateIntrinsic(Checked, I.getType(), {Left, Right}), 1),
               Check::SignedOverflow,
               Twine("signed overflow in ") + Noun + " of " + Twine(I.getType()->getScalarSizeInBits()) + " bits");
  };
  switch (I.getOpcode()) {
  case Instruction::Add: return Mark(Intrinsic::sadd_with_overflow, "a sum");
  case Instruction::Sub: return Mark(Intrinsic::ssub_with_overflow, "a difference");
  case Instruction::Mul: return Mark(Intrinsic::smul_with_overflow, "a product");
  case Instruction::SDiv:
  case Instruction::SRem: break;
  default: return;
  }
  if (Value *IsMinusOne = B.CreateICmpEQ(Right, Constant::getAllOnesValue(I.getType())); !match(IsMinusOne, m_Zero())) {
    Value *Least = ConstantInt::get(I.getType(), APInt::getSignedMinValue(I.getType()->getScalarSizeInBits()));
    markRule(B, B.CreateAnd(IsMinusOne, B.CreateICmpEQ(Left, Least)), Check::SignedOverflow,
             "signed overflow in a division of the least number by -1");
  }
}

void markConversion(IRBuilderBase &B, Value *Real, Intrinsic::ID Rounding, unsigned Bits, bool IsSigned) {
  if (Real->getType()->getScalarType()->isHalfTy())
    Real = B.CreateFPExt(Real, Real->getType()->getWithNewType(B.getFloatTy()));
  Value *Whole = B.CreateUnaryIntrinsic(Rounding, Real);
  const double Limit = std::ldexp(1.0, static_cast<int>(Bits - (IsSigned ? 1 : 0)));
  Value *IsBelow = B.CreateFCmpULT(Whole, ConstantFP::get(Real->getType(), IsSigned ? -Limit : 0));
  markRule(B, B.CreateOr(IsBelow, B.CreateFCmpOGE(Whole, ConstantFP::get(Real->getType(), Limit))), Check::Conversion,
           Twine("conversion to ") + (IsSigned ? "a signed" : "an unsigned") + " integer of " + Twine(Bits) +
               " bits that cannot hold the value");
}

/// Null unless the step takes an element of an array.
ArrayType *indexedArray(const Value *Pointer) {
  const auto *Step = dyn_cast<GEPOperator>(Pointer);
  return Step && Step->getNumIndices() == 2 && match(Step->getOperand(1), m_Zero())
             ? dyn_cast<ArrayType>(Step->getSourceElementType())
             : nullptr;
}

/// The type of what an array at this address is part of; null if that is nothing, or is not known.
Type *wholeAround(const Value *Array, const ArrayType *Own) {
  if (const auto *Cast = dyn_cast<AddrSpaceCastOperator>(Array))
    Array = Cast->getPointerOperand();
  if (const auto *Step = dyn_cast<GEPOperator>(Array))
    return Step->getSourceElementType();
  // Clang folds the first step into a variable's address.
  const auto *Variable = dyn_cast<GlobalVariable>(Array);
  return Variable && Variable->getValueType() != Own ? Variable->getValueType() : nullptr;
}

void markIndex(IRBuilderBase &B, Value *Index, const ArrayType &Array, const Type &Whole) {
  // A struct may end in an array of one that stands for any length.
  if (const uint64_t Length = Array.getNumElements(); Length > 1)
    markRule(B, B.CreateICmpUGE(Index, B.getInt64(Length)), Check::Members,
             Twine("an index leaves ") + (Whole.isArrayTy() ? "a row" : "a member") + " of " + Twine(Length) +
                 " elements");
}

/// Only an access counts, as a pointer may well point past the end.
void markSubscripts(IRBuilderBase &B, Value *Pointer) {
  const auto Wide = [&](Value *Index) { return B.CreateSExt(Index, B.getInt64Ty()); };
  Value *Further = nullptr;
  // A pointer into a member stays in it. One into a row is the usual way to take all rows as one.
  if (auto *Step = dyn_cast<GEPOperator>(Pointer); Step && Step->getNumIndices() == 1) {
    Pointer = Step->getPointerOperand();
    const ArrayType *Array = indexedArray(Pointer);
    const Type *Whole = Array ? wholeAround(cast<GEPOperator>(Pointer)->getPointerOperand(), Array) : nullptr;
    if (!Whole || !Whole->isStructTy() || Array->getElementType() != Step->getSourceElementType())
      return;
    Further = Wide(Step->getOperand(1));
  }
  for (; auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand()) {
    if (Step->getNumIndices() != 2)
      return;
    const ArrayType *Array = indexedArray(Step);
    if (const Type *Whole = Array ? wholeAround(Step->getPointerOperand(), Array) : nullptr) {
      Value *Index = Wide(Step->getOperand(2));
      markIndex(B, Further ? B.CreateAdd(Index, std::exchange(Further, nullptr)) : Index, *Array, *Whole);
    }
  }
}

void markFactors(IRBuilderBase &B, const BuiltinCall &Product) {
  constexpr uint64_t Limit = 1 << 24;
  StringRef Type = Product.Parameters;
  if (Type.starts_with("Dv"))
    Type = Type.split('_').second;
  const uint64_t Bias = Type.starts_with("i") ? Limit / 2 : 0;
  Value *Bits = nullptr;
  for (const unsigned Index : {0, 1}) {
    Value *Factor = Product.Call.getArgOperand(Index);
    Factor = B.CreateAdd(Factor, ConstantInt::get(Factor->getType(), Bias));
    Bits = Bits ? B.CreateOr(Bits, Factor) : Factor;
  }
  markRule(B, B.CreateICmpUGE(Bits, ConstantInt::get(Bits->getType(), Limit)), Check::Mul24,
           "a factor of " + Product.Name + " has more than 24 bits");
}

} // namespace

void markOperation(Instruction &I, uint32_t Checks) {
  IRBuilder<> B(&I);
  if (auto *Operation = dyn_cast<BinaryOperator>(&I); Operation && abi::includes(Checks, Check::SignedOverflow))
    markOverflow(B, *Operation);
  if (isa<FPToSIInst, FPToUIInst>(I) && abi::includes(Checks, Check::Conversion))
    markConversion(B, I.getOperand(0), Intrinsic::trunc, I.getType()->getScalarSizeInBits(), isa<FPToSIInst>(I));
  if (!abi::includes(Checks, Check::Members))
    return;
  if (Value *Pointer = getLoadStorePointerOperand(&I))
    markSubscripts(B, Pointer);
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    for (Value *Pointer : {Copy->getRawDest(), Copy->getRawSource()})
      markSubscripts(B, Pointer);
}

void markOperands(const BuiltinCall &Builtin, uint32_t Checks) {
  CallInst &Call = Builtin.Call;
  IRBuilder<> B(&Call);
  StringRef Name = Builtin.Name;
  if ((Name == "mul24" || Name == "mad24") && abi::includes(Checks, Check::Mul24))
    return markFactors(B, Builtin);
  if (!Name.consume_front("convert_") || Name.contains("_sat") || !abi::includes(Checks, Check::Conversion) ||
      !Call.getType()->isIntOrIntVectorTy() || !Call.getArgOperand(0)->getType()->isFPOrFPVectorTy())
    return;
  const Intrinsic::ID Rounding = Name.ends_with("_rte")   ? Intrinsic::roundeven
                                 : Name.ends_with("_rtp") ? Intrinsic::ceil
                                 : Name.ends_with("_rtn") ? Intrinsic::floor
                                                          : Intrinsic::trunc;
  markConversion(B, Call.getArgOperand(0), Rounding, Call.getType()->getScalarSizeInBits(), !Name.starts_with("u"));
}

} // namespace weft::compiler
