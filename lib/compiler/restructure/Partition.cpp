#include "weft/compiler/restructure/Restructure.h"

#include "weft/compiler/ir/Dependence.h"
#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// A term that wanders further than this, such as a loop's counter, would leave no interior.
constexpr int64_t WidestTerm = 256;
/// An edge this near to id 0 is taken for the low one.
constexpr int64_t NearZero = 16;
/// These keep all sums of the bounds far from overflow.
constexpr int64_t LargestFactor = 1 << 21, LargestValue = int64_t{1} << 32;

/// Factors * ids + a rest from Least to Most, in exact arithmetic. The rest is computed by the function of the bounds.
struct Linear {
  std::array<int64_t, 3> Factors{};
  Value *Least = nullptr, *Most = nullptr;
};

/// Narrows the interior, one inequality at a time.
class Solver {
public:
  Solver(Function &Kernel, Function &Bounds, const Job &Work)
      : Kernel(Kernel), Bounds(Bounds), Work(Work), Graph(Kernel), Evolution(Kernel, Graph.Dominators, Graph.Loops),
        Ids(Kernel),
        B(BasicBlock::Create(Kernel.getContext(), "", &Bounds), InstSimplifyFolder(Kernel.getDataLayout())),
        IsExact(B.getTrue()) {
    First.fill(number(0));
    Last.fill(number(INT32_MAX - 1));
  }

  /// Pairs each instruction with what it is in the interior.
  MapVector<Instruction *, Value *> solve() {
    for (BasicBlock *Block : Graph.Order)
      for (Instruction &I : *Block)
        if (Value *Result = isa<ICmpInst, MinMaxIntrinsic>(I) && Ids(&I) != 0 ? settle(I) : nullptr)
          Settled[&I] = Result;
    SmallVector<Value *> Ends;
    const auto AsId = [&](Value *V) {
      return B.CreateTrunc(extreme(Intrinsic::smin, extreme(Intrinsic::smax, V, number(0)), number(INT32_MAX)),
                           B.getInt32Ty());
    };
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      Ends.append({AsId(First[Dimension]),
                   B.CreateSelect(IsExact, AsId(B.CreateAdd(Last[Dimension], number(1))), B.getInt32(0))});
    B.CreateAggregateRet(Ends.data(), Ends.size());
    return Settled;
  }

  /// Whether the ends of a row, at a vector each, would be much of it.
  bool hasShortRows() const {
    constexpr int64_t LongRow = 400;
    const auto *Known = dyn_cast<ConstantInt>(Last[0]);
    return Known && Known->getSExtValue() < LongRow;
  }

  bool hasLoops() const { return !Graph.Loops.empty(); }

  unsigned Dimensions = 0;

private:
  Value *number(int64_t N) { return B.getInt64(N); }
  Value *extreme(Intrinsic::ID Which, Value *Left, Value *Right) { return B.CreateBinaryIntrinsic(Which, Left, Right); }
  Linear constant(int64_t N) { return {{}, number(N), number(N)}; }

  Linear plus(const Linear &Left, const Linear &Right, int64_t Times) {
    Linear Sum{Left.Factors, B.CreateAdd(Left.Least, B.CreateMul(Times < 0 ? Right.Most : Right.Least, number(Times))),
               B.CreateAdd(Left.Most, B.CreateMul(Times < 0 ? Right.Least : Right.Most, number(Times)))};
    for (auto [Own, Other] : zip_equal(Sum.Factors, Right.Factors))
      Own += Times * Other;
    return Sum;
  }

  /// The same in the function of the bounds; null unless it follows from the arguments and sizes alone.
  Value *hoist(Value *V, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 6;
    if (isa<ConstantInt>(V))
      return V;
    if (Ids(V) != 0 || !V->getType()->isIntegerTy())
      return nullptr;
    if (const auto *Parameter = dyn_cast<Argument>(V))
      return Bounds.getArg(Parameter->getArgNo());
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Depth == MaxDepth || !isa<BinaryOperator, CastInst, MinMaxIntrinsic>(I) ||
        !isSafeToSpeculativelyExecute(I))
      return nullptr;
    const auto Operands = map_to_vector(
        I->operand_values(), [&](Value *Each) { return isa<Function>(Each) ? Each : hoist(Each, Depth + 1); });
    if (is_contained(Operands, nullptr))
      return nullptr;
    Instruction *Copy = I->clone();
    for (auto [Slot, Operand] : zip_equal(Copy->operands(), Operands))
      Slot = Operand;
    Copy->dropPoisonGeneratingAnnotations();
    Copy->setDebugLoc({});
    return B.CreateFreeze(B.Insert(Copy));
  }

  std::optional<Linear> restOf(Value *V) {
    if (Value *Same = hoist(V)) {
      Same = B.CreateSExt(Same, B.getInt64Ty());
      Conditions.push_back(B.CreateICmpULT(B.CreateAdd(Same, number(LargestValue)), number(2 * LargestValue)));
      return Linear{{}, Same, Same};
    }
    if (const auto *I = dyn_cast<Instruction>(V);
        !I || !Graph.Loops.getLoopFor(I->getParent()) ||
        followsManyLoops(*Graph.Loops.getLoopFor(I->getParent()), Graph.Loops))
      return std::nullopt;
    const ConstantRange Range = Evolution.Values.getSignedRange(Evolution.Values.getSCEV(V));
    const int64_t Least = Range.getSignedMin().getSExtValue(), Most = Range.getSignedMax().getSExtValue();
    return Least >= -WidestTerm && Most <= WidestTerm ? std::optional(Linear{{}, number(Least), number(Most)})
                                                      : std::nullopt;
  }

  /// Equal to V, in V's own bits. Scale is the factor that the caller will multiply it by.
  std::optional<Linear> formOf(Value *V, int64_t Scale = 1, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 8;
    if (auto *I = dyn_cast<Instruction>(V); Settled.contains(I))
      return formOf(Settled[I], Scale, Depth);
    if ((!V->getType()->isIntegerTy(32) && !V->getType()->isIntegerTy(64)) || Depth == MaxDepth)
      return std::nullopt;
    if (Ids(V) == 0)
      return restOf(V);
    Linear Id = constant(0);
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      if (V == parameter(Kernel, Query::GlobalId, Dimension))
        return Id.Factors[Dimension] = 1, Id;
    const auto Sum = [&](Value *Left, Value *Right, int64_t Times) -> std::optional<Linear> {
      if (Times < -LargestFactor || Times > LargestFactor || std::abs(Scale * Times) > LargestFactor)
        return std::nullopt;
      const std::optional<Linear> Base = Left ? formOf(Left, Scale, Depth + 1) : constant(0);
      const std::optional<Linear> Added = Base ? formOf(Right, Scale * Times, Depth + 1) : std::nullopt;
      return Added ? std::optional(plus(*Base, *Added, Times)) : std::nullopt;
    };
    Value *Left = nullptr, *Right = nullptr;
    const APInt *Number = nullptr;
    if (match(V, m_AddLike(m_Value(Left), m_Value(Right))))
      return Sum(Left, Right, 1);
    if (match(V, m_Sub(m_Value(Left), m_Value(Right))))
      return Sum(Left, Right, -1);
    if (match(V, m_Mul(m_Value(Right), m_APInt(Number))))
      return Sum(nullptr, Right, Number->getSExtValue());
    if (match(V, m_Shl(m_Value(Right), m_APInt(Number))))
      return Sum(nullptr, Right, int64_t{1} << Number->getLimitedValue(32));
    if (!isa<ZExtInst, SExtInst, TruncInst>(V))
      return std::nullopt;
    const std::optional<Linear> Narrow = Sum(nullptr, cast<Instruction>(V)->getOperand(0), 1);
    if (Narrow && !isa<TruncInst>(V))
      requireFit(*Narrow, isa<SExtInst>(V));
    return Narrow;
  }

  /// Then the exact value is also what the bits mean.
  void requireFit(const Linear &Form, bool IsSigned) {
    NonNegative.push_back(plus(Form, constant(IsSigned ? INT32_MIN : 0), -1));
    NonNegative.push_back(plus(constant(INT32_MAX), Form, -1));
  }

  /// Leaves the slowest id, and counts the others, the columns of a split id, to the rest. Gives 3 if none is left.
  std::optional<unsigned> isolateId(Linear &Form) {
    unsigned Subject = 3;
    for (const unsigned Dimension : {2, 1, 0}) {
      if (Form.Factors[Dimension] == 0)
        continue;
      if (Subject == 3) {
        Subject = Dimension;
        continue;
      }
      const int64_t Limit = parameter(Kernel, Query::GlobalId, Dimension)->getRange()->getUpper().getZExtValue();
      if (Limit > LargestFactor)
        return std::nullopt;
      Form = plus(Form, {{}, number(0), number(Limit - 1)}, std::exchange(Form.Factors[Dimension], 0));
    }
    return Subject;
  }

  Value *divideDown(Value *Dividend, int64_t Divisor) {
    Value *IsNegative = B.CreateAShr(Dividend, 63);
    return B.CreateXor(B.CreateUDiv(B.CreateXor(Dividend, IsNegative), number(Divisor)), IsNegative);
  }

  /// Narrows the interior to where all that has been required holds.
  bool commit() {
    SmallVector<unsigned> Subjects;
    for (Linear &Form : NonNegative) {
      const std::optional<unsigned> Subject = isolateId(Form);
      // Short rows would be all border.
      if (!Subject || (Subject == 0 && Work.Key.Facts.ShortExtent[0] != 0))
        return false;
      Subjects.push_back(*Subject);
    }
    for (const auto &[Form, Dimension] : zip_equal(NonNegative, Subjects)) {
      if (Dimension == 3) {
        Conditions.push_back(B.CreateIsNotNeg(Form.Least));
        continue;
      }
      Value *Room = divideDown(Form.Least, std::abs(Form.Factors[Dimension]));
      if (Form.Factors[Dimension] > 0)
        First[Dimension] = extreme(Intrinsic::smax, First[Dimension], B.CreateNeg(Room));
      else
        Last[Dimension] = extreme(Intrinsic::smin, Last[Dimension], Room);
      Dimensions |= 1U << Dimension;
    }
    for (Value *Each : Conditions)
      IsExact = B.CreateAnd(IsExact, Each);
    return true;
  }

  /// A guess of whether Left is the greater for most ids. Nothing if no single id decides that.
  std::optional<bool> isMostlyGreater(const Linear &Left, const Linear &Right) {
    Linear Gap = plus(Left, Right, -1);
    const unsigned Subject = isolateId(Gap).value_or(3);
    if (Subject == 3)
      return std::nullopt;
    const int64_t Factor = Gap.Factors[Subject];
    const auto *Known = dyn_cast<ConstantInt>(Factor > 0 ? Gap.Least : Gap.Most);
    const bool IsLowEdge = Known ? Known->getSExtValue() / Factor >= -NearZero
                                 : Factor > 0 && Right.Factors[Subject] == 0 && isa<ConstantInt>(Right.Most) &&
                                       cast<ConstantInt>(Right.Most)->getSExtValue() <= NearZero;
    return IsLowEdge == (Factor > 0);
  }

  bool endsLoop(Instruction &I) const {
    const Loop *Around = Graph.Loops.getLoopFor(I.getParent());
    return Around && is_contained(I.users(), I.getParent()->getTerminator()) && Around->isLoopExiting(I.getParent());
  }

  Value *settle(Instruction &I) {
    NonNegative.clear();
    Conditions.clear();
    const auto *Choice = dyn_cast<MinMaxIntrinsic>(&I);
    const CmpInst::Predicate Test = Choice ? Choice->getPredicate() : cast<ICmpInst>(I).getPredicate();
    const std::optional<Linear> Left = endsLoop(I) ? std::nullopt : formOf(I.getOperand(0));
    const std::optional<Linear> Right = Left ? formOf(I.getOperand(1)) : std::nullopt;
    const std::optional<bool> Guess = Right ? isMostlyGreater(*Left, *Right) : std::nullopt;
    if (!Guess)
      return nullptr;
    const bool IsGreater = Choice ? !ICmpInst::isLT(Test) : *Guess;
    const bool Holds = ICmpInst::compare(APInt(8, IsGreater ? 1 : 0), APInt(8, IsGreater ? 0 : 1), Test);
    const bool MayBeEqual = Choice || ICmpInst::compare(APInt(8, 0), APInt(8, 0), Test) == Holds;
    // A minimum or maximum yields the operand that has the id.
    const bool TakesLeft = Choice && Ids(I.getOperand(1)) == 0;
    const bool LeftLeads = Choice ? IsGreater == TakesLeft : IsGreater;
    if (Choice && !TakesLeft && Ids(I.getOperand(0)) != 0)
      return nullptr;
    requireFit(*Left, !CmpInst::isUnsigned(Test));
    requireFit(*Right, !CmpInst::isUnsigned(Test));
    NonNegative.push_back(
        plus(LeftLeads ? plus(*Left, *Right, -1) : plus(*Right, *Left, -1), constant(MayBeEqual ? 0 : 1), -1));
    if (!commit())
      return nullptr;
    return Choice ? I.getOperand(TakesLeft ? 0 : 1) : B.getInt1(Holds);
  }

  Function &Kernel, &Bounds;
  const Job &Work;
  Structure Graph;
  LoopEvolution Evolution;
  const Dependence Ids;
  IRBuilder<InstSimplifyFolder> B;

  MapVector<Instruction *, Value *> Settled;
  std::array<Value *, 3> First{}, Last{};
  Value *IsExact; ///< Or else there is no interior.
  // What the instruction at hand needs.
  SmallVector<Linear> NonNegative;
  SmallVector<Value *> Conditions;
};

} // namespace

bool partition(Function &Kernel, Pieces &Parts, Job &Work) {
  constexpr unsigned Largest = 4000, LargestForTiles = 400;
  const unsigned Size = Kernel.getInstructionCount();
  if (Size > Largest || !mayHaveBorder(Kernel))
    return false;
  Type *Ends = ArrayType::get(Type::getInt32Ty(Kernel.getContext()), 6);
  Function &Bounds = *Function::Create(FunctionType::get(Ends, Kernel.getFunctionType()->params(), false),
                                       Function::ExternalLinkage, "bounds", Kernel.getParent());
  Solver Interior(Kernel, Bounds, Work);
  const MapVector<Instruction *, Value *> Settled = Interior.solve();
  // Masks serve as well for a guard in each dimension and for short rows, but rows that may part cannot be tiled.
  const bool OnlyGuards = Settled.size() <= size_t(popcount(Interior.Dimensions));
  const bool MasksServe =
      all_of(make_first_range(Settled), IsaPred<ICmpInst>) && (OnlyGuards || Interior.hasShortRows());
  const bool MayPack =
      Interior.hasLoops() && Size <= LargestForTiles && (Interior.Dimensions != 1 || asks(Kernel, Query::GlobalId, 1));
  if (Settled.empty() || (MasksServe && !MayPack && Work.Wanted.Partitions != 1)) {
    Bounds.eraseFromParent();
    return false;
  }
  keepBorder(Kernel, Parts);
  Parts.Bounds = &Bounds;
  Parts.BoundedDimensions = Interior.Dimensions;
  for (const auto [I, Result] : reverse(Settled)) {
    Work.remark(*I, "only work-items near an edge test this");
    I->replaceAllUsesWith(Result);
  }
  return true;
}

} // namespace weft::compiler
