#include "weft/compiler/vectorizer/LanePatterns.h"

#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {

LanePatterns::LanePatterns(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width,
                           std::array<uint32_t, 3> LocalSize)
    : Graph(Graph), Shapes(Shapes), Width(Width) {
  const uint32_t Row = LocalSize[0];
  if (isRoutine(Graph.F) || !Shapes(parameter(Graph.F, Query::LocalId, 0)).isVarying() || Row == 0 ||
      Width % Row != 0 || LocalSize[1] % (Width / Row) != 0)
    return;
  // The vector follows the linear id, and holds whole rows of one plane.
  for (const Query Q : {Query::LocalId, Query::GlobalId}) {
    const bool IsLocal = Q == Query::LocalId;
    Known[parameter(Graph.F, Q, 0)] =
        each([&](unsigned Lane) { return Lane % Row; }, IsLocal ? Shape::MaxAlignBits : 0);
    Known[parameter(Graph.F, Q, 1)] =
        each([&](unsigned Lane) { return Lane / Row; }, IsLocal ? Log2_32(Width / Row) : 0);
    Known[parameter(Graph.F, Q, 2)] = each([](unsigned) { return 0; }, 0);
  }
}

LanePatterns::Pattern LanePatterns::each(function_ref<uint32_t(unsigned)> Distance, unsigned AlignBits) const {
  Pattern Result{.AlignBits = std::min(AlignBits, Shape::MaxAlignBits)};
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    Result.Distances.push_back(Distance(Lane) - Distance(0));
  return Result;
}

std::optional<LanePatterns::Pattern> LanePatterns::patternOf(Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  if (!V->getType()->isIntegerTy(32) && !V->getType()->isIntegerTy(64))
    return std::nullopt;
  if (const Shape S = Shapes(V); S.hasStride())
    return each([&](unsigned Lane) { return Lane * static_cast<uint32_t>(S.Stride); }, S.AlignBits);
  if (const auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  auto *I = dyn_cast<Instruction>(V);
  std::optional<Pattern> Result = I && Depth < MaxDepth ? patternAfter(*I, Depth + 1) : std::nullopt;
  return Known[V] = std::move(Result);
}

/// A counter that all lanes move alike keeps the pattern with which it started.
std::optional<LanePatterns::Pattern> LanePatterns::patternOfPhi(PHINode &Phi, unsigned Depth) {
  if (!Graph.Loops.isLoopHeader(Phi.getParent()) || Shapes.isJoin(Phi.getParent()))
    return std::nullopt;
  const Loop &L = *Graph.Loops.getLoopFor(Phi.getParent());
  Value *Step = nullptr;
  if (!match(Phi.getIncomingValueForBlock(L.getLoopLatch()), m_c_Add(m_Specific(&Phi), m_Value(Step))) ||
      !Shapes(Step).isUniform())
    return std::nullopt;
  std::optional<Pattern> Start = patternOf(Phi.getIncomingValueForBlock(L.getLoopPreheader()), Depth);
  if (Start)
    Start->AlignBits = std::min<unsigned>(Start->AlignBits, Shapes(Step).AlignBits);
  return Start;
}

std::optional<LanePatterns::Pattern> LanePatterns::patternAfter(Instruction &I, unsigned Depth) {
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return patternOfPhi(*Phi, Depth);
  if (!isa<BinaryOperator, ZExtInst, SExtInst, TruncInst>(I))
    return std::nullopt;
  std::optional<Pattern> Left = patternOf(I.getOperand(0), Depth);
  if (!Left || isa<CastInst>(I))
    return Left;
  const ArrayRef<uint32_t> Own = Left->Distances;
  if (match(&I, m_AddLike(m_Value(), m_Value())) || I.getOpcode() == Instruction::Sub) {
    const std::optional<Pattern> Right = patternOf(I.getOperand(1), Depth);
    if (!Right)
      return std::nullopt;
    const uint32_t Sign = I.getOpcode() == Instruction::Sub ? -1 : 1;
    return each([&](unsigned Lane) { return Own[Lane] + Sign * Right->Distances[Lane]; },
                std::min(Left->AlignBits, Right->AlignBits));
  }
  const auto *Constant = dyn_cast<ConstantInt>(I.getOperand(1));
  if (!Constant || (I.isShift() && Constant->uge(32)))
    return std::nullopt;
  const auto Number = static_cast<uint32_t>(Constant->getZExtValue());
  if (I.getOpcode() == Instruction::Mul || I.getOpcode() == Instruction::Shl) {
    const uint32_t Factor = I.isShift() ? 1U << Number : Number;
    return each([&](unsigned Lane) { return Own[Lane] * Factor; }, Left->AlignBits + countr_zero(Factor));
  }
  // The others work on bits, so the distances must lie in those that are zero in lane 0.
  const unsigned Aligned = Left->AlignBits;
  if (*max_element(Own) >> Aligned != 0)
    return std::nullopt;
  // A shift of 64 bits brings in the high half, of which only an exact stride tells.
  const Shape Exact = Shapes(I.getOperand(0));
  if (I.isShift() && I.getType()->isIntegerTy(64) && (!Exact.isScalar() || !isUInt<Shape::MaxAlignBits>(Exact.Stride)))
    return std::nullopt;
  switch (I.getOpcode()) {
  case Instruction::LShr:
  case Instruction::AShr:
    return each([&](unsigned Lane) { return Own[Lane] >> Number; }, Aligned - std::min(Aligned, Number));
  case Instruction::And:
    return each([&](unsigned Lane) { return Own[Lane] & Number; },
                Number >> Aligned == 0 ? Shape::MaxAlignBits : Aligned);
  case Instruction::Or:
    return each([&](unsigned Lane) { return Own[Lane] | Number; }, std::min<unsigned>(Aligned, countr_zero(Number)));
  case Instruction::Xor:
    return each([&](unsigned Lane) { return Own[Lane] ^ Number; }, std::min<unsigned>(Aligned, countr_zero(Number)));
  default: return std::nullopt;
  }
}

SmallVector<int64_t, 0> LanePatterns::distancesOf(const Address &Place) {
  // Further apart, lanes of a small object could not tell a distance from its wrapped twin.
  constexpr int64_t Farthest = 1 << 23;
  SmallVector<uint32_t, 16> Indices(Width);
  for (const auto [Leaf, Factor] : Place.Terms) {
    const std::optional<Pattern> Own = patternOf(Leaf);
    if (!Own)
      return {};
    for (auto [Sum, Distance] : zip_equal(Indices, Own->Distances))
      Sum += Factor * Distance;
  }
  SmallVector<int64_t, 0> Distances;
  for (const uint32_t Index : Indices)
    if (std::abs(Distances.emplace_back(static_cast<int32_t>(Index) * Place.Unit)) > Farthest)
      return {};
  return Distances;
}

} // namespace weft::compiler
