#include "weft/compiler/vectorizer/Address.h"

#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// What may be added to a short offset after its extension. abi::SmallObjectLimit leaves room for both.
constexpr int64_t NearLimit = 1 << 20;
constexpr int64_t SpreadLimit = 1 << 23;

/// Adds V * Factor, modulo 2^32, to the index.
void addTerm(Address &Result, Value *V, uint32_t Factor, const ShapeAnalysis &Shapes, unsigned Depth) {
  const auto Add = [&](Value *Part, uint32_t PartFactor) { addTerm(Result, Part, PartFactor, Shapes, Depth + 1); };
  const auto Low = [](const APInt *Number) { return static_cast<uint32_t>(Number->getLoBits(32).getZExtValue()); };
  Value *Left = nullptr, *Right = nullptr;
  const APInt *Number = nullptr, *Amount = nullptr;
  // Splitting a sum of two vectors would only compute it twice, unless that finds a neighbour.
  const auto IsStep = [](Value *Each) { return match(Each, m_AddLike(m_Value(), m_ConstantInt())); };
  const auto Splits = [&] {
    constexpr unsigned ManyUses = 32;
    return any_of(std::array{Left, Right}, [&](Value *Part) {
      return Shapes(Part).hasStride() || IsStep(Part) ||
             (!Part->hasNUsesOrMore(ManyUses) && any_of(Part->users(), IsStep));
    });
  };
  if (match(V, m_APInt(Number))) {
    Result.Bias += Low(Number) * Factor;
    return;
  }
  if (constexpr unsigned MaxDepth = 12; Depth < MaxDepth) {
    if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(Left)), m_Trunc(m_Value(Left)))) &&
        Left->getType()->getScalarSizeInBits() >= 32)
      return Add(Left, Factor);
    if ((match(V, m_AddLike(m_Value(Left), m_Value(Right))) || match(V, m_Sub(m_Value(Left), m_Value(Right)))) &&
        Splits()) {
      Add(Left, Factor);
      return Add(Right, cast<Operator>(V)->getOpcode() == Instruction::Sub ? -Factor : Factor);
    }
    if (match(V, m_Mul(m_Value(Left), m_APInt(Number))))
      return Add(Left, Factor * Low(Number));
    if (match(V, m_Shl(m_Value(Left), m_APInt(Amount))) && Amount->ult(32))
      return Add(Left, Factor << Low(Amount));
    if (match(V, m_And(m_Value(Left), m_APInt(Number))) && Number->countr_one() >= 32)
      return Add(Left, Factor);
    if (V->getType()->isIntegerTy(64) && match(V, m_Shr(m_Shl(m_Value(Left), m_SpecificInt(32)), m_APInt(Amount))) &&
        Amount->ugt(0) && Amount->ule(32))
      return Add(Left, Factor << (32 - Low(Amount)));
  }
  Result.Terms.push_back({V, Factor});
}

bool takeApart(Address &Result, Value *Pointer, const ShapeAnalysis &Shapes, const DataLayout &Layout) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Constant(64, 0);
  for (; auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand())
    Step->collectOffset(Layout, 64, Indices, Constant);
  if (any_of(Indices, [](const auto &Each) { return Each.first->getType()->getScalarSizeInBits() < 32; }))
    return false;

  // x86 scales an index by up to 8 for nothing.
  uint64_t Unit = 8;
  for (const APInt &Scale : make_second_range(Indices))
    Unit = MinAlign(Unit, Scale.getZExtValue());
  Result.Unit = int64_t(Unit);
  for (const auto &[Index, Scale] : Indices)
    addTerm(Result, Index, Scale.getSExtValue() / Result.Unit, Shapes, 0);

  const int64_t Total = int64_t(Constant.getZExtValue() + uint64_t(int32_t(Result.Bias) * Result.Unit));
  Result.Offset = Total > -NearLimit && Total < NearLimit ? Total : Total & (NearLimit - 1);
  Result.Bias = (Total - Result.Offset) / Result.Unit;
  return true;
}

} // namespace

Address::Address(Value *Pointer, const ShapeAnalysis &Shapes, unsigned Width, const DataLayout &Layout)
    : Root(rootOf(Pointer)) {
  IsShort = isSmallObject(Root) && Shapes(Root).isUniform() && takeApart(*this, Pointer, Shapes, Layout);
  if (!IsShort) {
    APInt Constant(64, 0);
    for (Root = Pointer; auto *Step = dyn_cast<GEPOperator>(Root); Root = Step->getPointerOperand()) {
      if (!Step->hasAllConstantIndices())
        break;
      Step->accumulateConstantOffset(Layout, Constant);
    }
    Offset = Constant.getSExtValue();
    if (Shapes(Root).isScalar())
      Stride = Shapes(Root).Stride;
    return;
  }
  uint32_t IndexStride = 0;
  for (const Term &Each : Terms) {
    if (!Shapes(Each.Leaf).hasStride())
      return;
    IndexStride += Each.Factor * static_cast<uint32_t>(Shapes(Each.Leaf).Stride);
  }
  if (const int64_t Bytes = int32_t(IndexStride) * Unit; std::abs(Bytes) * Width <= SpreadLimit)
    Stride = Bytes;
}

std::optional<int64_t> Address::stepIn(const Loop &L, ScalarEvolution &Evolution) const {
  Type *Word = Type::getInt32Ty(Root->getContext());
  const SCEV *Index = Evolution.getZero(Word);
  for (const auto [Leaf, Factor] : Terms)
    Index = Evolution.getAddExpr(Index, Evolution.getMulExpr(Evolution.getTruncateOrNoop(Evolution.getSCEV(Leaf), Word),
                                                             Evolution.getConstant(Word, Factor)));
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Index);
  while (Walk && Walk->getLoop() != &L)
    Walk = dyn_cast<SCEVAddRecExpr>(Walk->getStart());
  if (!Walk)
    return 0;
  const auto *Step = dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution));
  return Step ? std::optional(Step->getAPInt().getSExtValue() * Unit) : std::nullopt;
}

} // namespace weft::compiler
