// The quick test that all lanes pass a guard.
#include "Emit.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {

Value *allLanesTake(Lanes &L, BranchInst &Branch, unsigned Way, Mask Active) {
  constexpr int64_t LargestStride = 1 << 16;
  IRBuilder<> &B = L.B;
  CmpPredicate Test;
  Value *Index = nullptr, *Limit = nullptr;
  if (match(Branch.getCondition(), m_ICmp(Test, m_Value(Index), m_Value(Limit)))) {
    CmpInst::Predicate Passes = Way == 0 ? CmpInst::Predicate(Test) : CmpInst::getInversePredicate(Test);
    if (L.Shapes(Index).isUniform()) {
      std::swap(Index, Limit);
      Passes = CmpInst::getSwappedPredicate(Passes);
    }
    const Shape S = L.Shapes(Index);
    Type *Ty = Index->getType();
    if ((Passes == CmpInst::ICMP_ULT || Passes == CmpInst::ICMP_ULE) && L.Shapes(Limit).isUniform() && S.isScalar() &&
        S.Stride > -LargestStride && S.Stride < LargestStride && Ty->getScalarSizeInBits() >= 32) {
      // The lowest lane leaves room for the others. That inactive ones count too only makes the test stricter.
      const int64_t Span = S.Stride * (L.Width - 1);
      Value *Lowest = B.CreateAdd(L.scalar(Index), ConstantInt::getSigned(Ty, std::min<int64_t>(Span, 0)));
      Value *Room = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, L.scalar(Limit),
                                            ConstantInt::get(Ty, std::abs(Span) - (Passes == CmpInst::ICMP_ULE)));
      return B.CreateICmpULT(B.CreateFreeze(Lowest), Room);
    }
  }
  Value *Taken = L.vector(Branch.getCondition());
  return B.CreateNot(L.any(B.CreateLogicalAnd(Active.Bits, Way == 0 ? B.CreateNot(Taken) : Taken)));
}

} // namespace weft::compiler
