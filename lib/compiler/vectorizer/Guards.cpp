// Quick tests that all lanes go one way.
#include "Emit.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// The lane at one end leaves room for all the others, so none of them wraps either.
Value *allLanesCompare(Lanes &L, CmpInst::Predicate Test, Value *Index, Value *Limit) {
  constexpr int64_t LargestStride = 1 << 16;
  if (L.Shapes(Index).isUniform()) {
    std::swap(Index, Limit);
    Test = CmpInst::getSwappedPredicate(Test);
  }
  const Shape S = L.Shapes(Index);
  Type *Ty = Index->getType();
  if (Test == CmpInst::ICMP_EQ || !L.Shapes(Limit).isUniform() || !S.isScalar() || S.Stride <= -LargestStride ||
      S.Stride >= LargestStride || Ty->getScalarSizeInBits() < 32 || L.Width == 1)
    return nullptr;

  IRBuilder<> &B = L.B;
  const int64_t Span = S.Stride * (L.Width - 1);
  const bool StaysAbove = ICmpInst::isGT(Test) || ICmpInst::isGE(Test), IsSigned = CmpInst::isSigned(Test);
  Value *End = B.CreateAdd(L.scalar(Index), ConstantInt::getSigned(Ty, (Span > 0) == StaysAbove ? Span : 0));
  if (Test == CmpInst::ICMP_NE)
    return B.CreateICmpUGT(B.CreateSub(L.scalar(Limit), End), ConstantInt::get(Ty, std::abs(Span)));
  const Intrinsic::ID Move = StaysAbove ? (IsSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat)
                                        : (IsSigned ? Intrinsic::ssub_sat : Intrinsic::usub_sat);
  Value *Room = ConstantInt::get(Ty, std::abs(Span) - CmpInst::isNonStrictPredicate(Test));
  return B.CreateICmp(CmpInst::getStrictPredicate(Test), End, B.CreateBinaryIntrinsic(Move, L.scalar(Limit), Room));
}

Value *allLanesGive(Lanes &L, Value *Condition, bool Wanted, unsigned Depth) {
  IRBuilder<> &B = L.B;
  Value *Left = nullptr, *Right = nullptr;
  if (L.Shapes(Condition).isUniform())
    return B.CreateFreeze(Wanted ? L.scalar(Condition) : B.CreateNot(L.scalar(Condition)));
  if (CmpPredicate Test; match(Condition, m_ICmp(Test, m_Value(Left), m_Value(Right)))) {
    Value *Passes =
        allLanesCompare(L, Wanted ? CmpInst::Predicate(Test) : CmpInst::getInversePredicate(Test), Left, Right);
    return Passes ? B.CreateFreeze(Passes) : nullptr;
  }
  if (Depth == 0)
    return nullptr;
  if (match(Condition, m_Not(m_Value(Left))))
    return allLanesGive(L, Left, !Wanted, Depth - 1);
  const bool IsAnd = match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)));
  if (!IsAnd && !match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right))))
    return nullptr;
  Left = allLanesGive(L, Left, Wanted, Depth - 1);
  Right = allLanesGive(L, Right, Wanted, Depth - 1);
  return Left && Right ? B.CreateBinOp(IsAnd == Wanted ? Instruction::And : Instruction::Or, Left, Right) : nullptr;
}

} // namespace

Value *allLanesSurelyTake(Lanes &L, BranchInst &Branch, unsigned Way) {
  constexpr unsigned MaxDepth = 6;
  return allLanesGive(L, Branch.getCondition(), Way == 0, MaxDepth);
}

Value *allLanesTake(Lanes &L, BranchInst &Branch, unsigned Way, Mask Active) {
  if (Value *Sure = allLanesSurelyTake(L, Branch, Way))
    return Sure;
  IRBuilder<> &B = L.B;
  Value *Taken = L.vector(Branch.getCondition());
  return B.CreateNot(L.any(B.CreateLogicalAnd(Active.Bits, Way == 0 ? B.CreateNot(Taken) : Taken)));
}

} // namespace weft::compiler
