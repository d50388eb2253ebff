// The shape of an instruction's result, given those of its operands.
//
// Where a rule gives a stride, running the instruction on lane 0's operands, without its poison flags, must give lane
// 0's result, even if that lane is inactive.
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

unsigned bitsOf(const Value *V) { return V->getType()->isPointerTy() ? 64 : V->getType()->getScalarSizeInBits(); }

/// Gives each stride one spelling, so that equal ones compare equal.
Shape wrapped(uint64_t Stride, unsigned AlignBits, bool Exact, unsigned Bits) {
  Exact |= Bits <= 32;
  return Shape::strided(SignExtend64(Stride, Exact ? Bits : 32), AlignBits, Exact);
}

Shape sum(Shape Left, Shape Right, unsigned Bits) {
  if (!Left.hasStride() || !Right.hasStride())
    return Shape::varying();
  return wrapped(uint64_t(Left.Stride) + Right.Stride, std::min(Left.AlignBits, Right.AlignBits),
                 Left.Exact && Right.Exact, Bits);
}

Shape scaled(Shape S, uint64_t Factor, unsigned Bits) {
  if (!S.hasStride())
    return S;
  return wrapped(S.Stride * Factor, S.AlignBits + countr_zero(Factor), S.Exact, Bits);
}

Shape lowBitsOnly(Shape S) { return S.hasStride() ? wrapped(S.Stride, S.AlignBits, false, 64) : S; }

unsigned uniformAlignBits(const Instruction &I, const ShapeAnalysis &Shapes) {
  const auto Operand = [&](unsigned Index) -> unsigned { return Shapes(I.getOperand(Index)).AlignBits; };
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::Xor: return std::min(Operand(0), Operand(1));
  case Instruction::And: return std::max(Operand(0), Operand(1));
  case Instruction::Mul: return Operand(0) + Operand(1);
  case Instruction::Shl: {
    const auto *Amount = dyn_cast<ConstantInt>(I.getOperand(1));
    return Operand(0) + (Amount ? Amount->getLimitedValue(64) : 0);
  }
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Trunc: return Operand(0);
  default: return 0;
  }
}

} // namespace

unsigned ShapeAnalysis::blockBits(Shape Value) const {
  constexpr unsigned None = Shape::MaxAlignBits + 1;
  if (!Value.isScalar() || Value.Stride < 0 || Value.Stride >> None)
    return None;
  const unsigned Bits = bit_width(uint64_t(Value.Stride) * (Width - 1));
  return Bits <= Value.AlignBits ? Bits : None;
}

Shape ShapeAnalysis::transfer(Instruction &I) const {
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    if (isJoin(Phi->getParent()))
      return Shape::varying();
    Shape Result;
    for (Value *Incoming : Phi->incoming_values())
      Result = Result.join((*this)(Incoming));
    return Result;
  }
  bool AllUniform = true;
  for (Value *Operand : I.operands()) {
    const Shape S = (*this)(Operand);
    if (S.isUnknown())
      return S;
    AllUniform &= S.isUniform();
  }
  if (isa<CallInst>(I))
    if (const Shape Result = transferCall(I); !Result.isUnknown())
      return Result;
  if (isa<AllocaInst>(I) || (!I.getType()->isVoidTy() && (I.isAtomic() || I.isVolatile())))
    return Shape::varying();
  if (AllUniform)
    return Shape::uniform(uniformAlignBits(I, *this));
  if (WholeGroup || !I.getType()->isIntOrPtrTy() || bitsOf(&I) > 64 || bitsOf(I.getOperand(0)) > 64)
    return Shape::varying();
  if (isa<GetElementPtrInst>(I))
    return transferAddress(I);
  if (const Shape Result = transferWithinBlock(I); Result.hasStride())
    return Result;
  return bitsOf(&I) > 1 ? transferArithmetic(I) : Shape::varying();
}

/// Unknown where the result follows from the operands, as it does for other instructions.
Shape ShapeAnalysis::transferCall(Instruction &I) const {
  if (const std::optional<Collective> Call = asCollective(I)) {
    const bool CoversAll = !WholeGroup || Call->Among == Collective::Scope::Group;
    return Call->hasOneResult() && CoversAll ? Shape::uniform() : Shape::varying();
  }
  return I.mayWriteToMemory() && !isa<IntrinsicInst>(I) ? Shape::varying() : Shape();
}

Shape ShapeAnalysis::transferAddress(Instruction &I) const {
  const DataLayout &Layout = I.getDataLayout();
  Shape Result = (*this)(I.getOperand(0));
  for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
    Value *Index = Step.getOperand();
    if (Step.isStruct())
      continue;
    const Shape Wide = bitsOf(Index) < 64 ? extend(Index, /*Signed=*/true) : (*this)(Index);
    Result = sum(Result, scaled(Wide, Step.getSequentialElementStride(Layout), 64), 64);
  }
  Result.AlignBits = 0;
  return Result;
}

/// A stride survives an extension only if no wrap falls between lanes.
Shape ShapeAnalysis::extend(Value *Narrow, bool Signed) const {
  const Shape S = (*this)(Narrow);
  const unsigned Bits = bitsOf(Narrow);
  if (!S.hasStride() || blockBits(S) < std::min(Bits, Shape::MaxAlignBits + 1))
    return S;
  // The range speaks only for active lanes, so it needs room for an inactive lane 0, which is then sign-extended.
  const ConstantRange Range =
      computeConstantRangeIncludingKnownBits(Narrow, /*ForSigned=*/true, SimplifyQuery(Graph.F.getDataLayout()));
  if (Bits <= 32 && (Signed || Range.isAllNonNegative())) {
    const int64_t Room = (int64_t{1} << (Bits - 1)) - std::abs(S.Stride) * Width;
    if (Range.getSignedMax().slt(Room) && Range.getSignedMin().sgt(-Room))
      return S;
  }
  return Bits >= 32 ? lowBitsOnly(S) : Shape::varying();
}

/// Where all lanes lie in one aligned block, they differ only in their low bits. So `id / 32` is uniform, and `id % 32`
/// keeps the stride.
Shape ShapeAnalysis::transferWithinBlock(Instruction &I) const {
  if (!isa<BinaryOperator, ICmpInst>(I) || !I.getOperand(0)->getType()->isIntegerTy())
    return Shape::varying();
  const Shape Left = (*this)(I.getOperand(0)), Right = (*this)(I.getOperand(1));
  const unsigned Block = blockBits(Left);
  if (Block > Shape::MaxAlignBits || Block >= bitsOf(I.getOperand(0)) || !Right.isUniform())
    return Shape::varying();
  const auto *Number = dyn_cast<ConstantInt>(I.getOperand(1));
  const bool RightIsMultiple = Right.AlignBits >= Block;
  const bool RightEndsInOnes = Number && Number->getValue().countr_one() >= Block;
  const auto IsNonNegative = [&] { return isKnownNonNegative(I.getOperand(0), SimplifyQuery(I.getDataLayout())); };
  const auto UniformIf = [](bool Holds) { return Holds ? Shape::uniform() : Shape::varying(); };
  const Shape Kept = Shape::strided(Left.Stride, std::min(Left.AlignBits, Right.AlignBits));
  switch (I.getOpcode()) {
  case Instruction::LShr:
  case Instruction::AShr: return UniformIf(Number && Number->getValue().uge(Block));
  case Instruction::UDiv: return UniformIf(RightIsMultiple);
  case Instruction::SDiv: return UniformIf(RightIsMultiple && IsNonNegative());
  case Instruction::SRem: return RightIsMultiple && IsNonNegative() ? Kept : Shape::varying();
  case Instruction::URem:
  case Instruction::Or:
  case Instruction::Xor: return RightIsMultiple ? Kept : Shape::varying();
  case Instruction::And:
    if (RightIsMultiple)
      return Shape::uniform(Right.AlignBits);
    // The bits below the stride are zero anyway.
    return Number && (Number->getValue() | (MinAlign(Left.Stride, 0) - 1)).countr_one() >= Block ? Left
                                                                                                 : Shape::varying();
  case Instruction::ICmp: {
    const CmpInst::Predicate Test = cast<ICmpInst>(I).getPredicate();
    if (ICmpInst::isEquality(Test))
      return Shape::varying();
    return UniformIf(ICmpInst::isLT(Test) || ICmpInst::isGE(Test) ? RightIsMultiple : RightEndsInOnes);
  }
  default: return Shape::varying();
  }
}

Shape ShapeAnalysis::transferArithmetic(Instruction &I) const {
  const unsigned Bits = bitsOf(&I);
  const Shape First = (*this)(I.getOperand(0));
  Value *Left = nullptr, *Right = nullptr;
  const APInt *Number = nullptr, *Amount = nullptr;
  if (match(&I, m_AddLike(m_Value(Left), m_Value(Right))))
    return sum(First, (*this)(Right), Bits);
  if (match(&I, m_Sub(m_Value(Left), m_Value(Right))))
    return sum(First, scaled((*this)(Right), -1, Bits), Bits);
  if (match(&I, m_Mul(m_Value(), m_APInt(Number))))
    return scaled(First, Number->getSExtValue(), Bits);
  if (match(&I, m_Shl(m_Value(), m_APInt(Amount))) && Amount->ult(Bits))
    return scaled(First, uint64_t{1} << Amount->getZExtValue(), Bits);
  if (match(&I, m_Not(m_Value(Left))))
    return sum(Shape::uniform(), scaled((*this)(Left), -1, Bits), Bits);

  // InstCombine's spellings of a truncation and an extension.
  if (Bits == 64 && match(&I, m_And(m_Value(), m_APInt(Number))) && Number->countr_one() >= 32)
    return lowBitsOnly(First);
  if (Bits == 64 && match(&I, m_Shr(m_Value(), m_APInt(Amount))) && Amount->ule(32) && First.isScalar() &&
      Amount->ule(countr_zero(uint64_t(First.Stride))))
    return lowBitsOnly(Shape::strided(First.Stride >> Amount->getZExtValue()));

  switch (I.getOpcode()) {
  case Instruction::SExt:
  case Instruction::ZExt: return extend(I.getOperand(0), isa<SExtInst>(I));
  case Instruction::IntToPtr:
    if (bitsOf(I.getOperand(0)) < 64)
      return Shape::varying();
    [[fallthrough]];
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze: return scaled(First, 1, Bits);
  case Instruction::Select:
    return First.isUniform() ? (*this)(I.getOperand(1)).join((*this)(I.getOperand(2))) : Shape::varying();
  default: return Shape::varying();
  }
}

} // namespace weft::compiler
