#include "weft/compiler/vectorizer/Bundles.h"

#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/AccessPlan.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

using namespace llvm;

namespace weft::compiler {
namespace {

using Values = SmallVector<Value *, 4>;

bool isNumber(const Value *V) { return V->getType()->isIntegerTy() || V->getType()->isFloatingPointTy(); }

unsigned inputCount(const Instruction &I) {
  return isa<CallInst>(I) ? cast<CallInst>(I).arg_size() : I.getNumOperands();
}

bool staysScalar(const IntrinsicInst &Call, const Use &Argument) {
  return isVectorIntrinsicWithScalarOpAtArg(Call.getIntrinsicID(), Argument.getOperandNo(), nullptr);
}

bool isElementwise(const Instruction &I) {
  if (!isNumber(&I) || !all_of(seq(inputCount(I)), [&](unsigned Index) { return isNumber(I.getOperand(Index)); }))
    return false;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode>(I) &&
           !I.isIntDivRem();
  return isTriviallyVectorizable(Call->getIntrinsicID()) &&
         all_of(Call->args(), [&](const Use &U) { return !staysScalar(*Call, U) || isa<Constant>(U); });
}

bool areAlike(const Value *First, const Value *Second) {
  const auto *A = dyn_cast<Instruction>(First), *B = dyn_cast<Instruction>(Second);
  if (!A || !B || A->getParent() != B->getParent() || !A->isSameOperationAs(B))
    return false;
  const auto *Call = dyn_cast<IntrinsicInst>(A);
  if (!Call)
    return true;
  return Call->getCalledOperand() == cast<CallInst>(B)->getCalledOperand() && all_of(Call->args(), [&](const Use &U) {
           return !staysScalar(*Call, U) || U == B->getOperand(U.getOperandNo());
         });
}

/// The operands that are computed together: one tuple for each input, or for each edge into a phi.
SmallVector<Values> inputsOf(const Bundle &Own) {
  if (isa<LoadInst>(Own.Last))
    return {};
  if (const auto *Phi = dyn_cast<PHINode>(Own.Last))
    return map_to_vector(Phi->blocks(), [&](const BasicBlock *From) { return Own.incomingFrom(From); });
  return map_to_vector(seq(inputCount(*Own.Last)), [&](unsigned Index) { return Own.operands(Index); });
}

} // namespace

Values Bundle::operands(unsigned Index) const {
  return map_to_vector<4>(Members, [&](Value *Each) { return cast<User>(Each)->getOperand(Index); });
}

Values Bundle::incomingFrom(const BasicBlock *Block) const {
  return map_to_vector<4>(Members, [&](Value *Each) { return cast<PHINode>(Each)->getIncomingValueForBlock(Block); });
}

class Bundles::Grower {
public:
  Grower(Bundles &Result, const Structure &Graph, const ShapeAnalysis &Shapes)
      : Result(Result), Graph(Graph), Shapes(Shapes) {}

  void grow(const std::deque<AccessGroup> &Groups) {
    for (const AccessGroup &Group : Groups)
      if (!Group.IsStore && maySpan(Group))
        add(Group.values());
    // Operands say for certain what belongs together, so they go first.
    for (size_t Up = 0, Down = 0; Down < Result.All.size();)
      if (Up < Result.All.size())
        for (const Values &Inputs : inputsOf(Result.All[Up++]))
          addIfAlike(Inputs);
      else
        followUsers(Result.All[Down++]);
    dropUnprofitable(Groups);
  }

private:
  void add(const Values &Members) {
    auto *Last = cast<Instruction>(*max_element(
        Members, [](Value *A, Value *B) { return cast<Instruction>(A)->comesBefore(cast<Instruction>(B)); }));
    const Bundle &Added = Result.All.emplace_back(Bundle{Members, Last});
    for (const Value *Each : Members)
      Result.BundleOf[Each] = &Added;
  }

  void addIfAlike(const Values &Members) {
    const auto Fits = [&](Value *Each) {
      return areAlike(Each, Members[0]) && Shapes(Each).isVarying() && !Result.of(Each) && count(Members, Each) == 1 &&
             none_of(cast<User>(Each)->operand_values(),
                     [&](Value *Operand) { return is_contained(Members, Operand); });
    };
    const auto *First = dyn_cast_or_null<Instruction>(Members[0]);
    if (First && !is_contained(Members, nullptr) && isElementwise(*First) && all_of(Members, Fits) &&
        !(isa<PHINode>(First) && Shapes.isJoin(First->getParent())))
      add(Members);
  }

  /// The user of a member that is most like the Model's.
  Value *twinOf(const Use &Model, Value *Member) const {
    Value *Best = nullptr;
    int Most = -1;
    for (const Use &U : Member->uses()) {
      if (U.getOperandNo() != Model.getOperandNo() || Result.of(U.getUser()) || !areAlike(U.getUser(), Model.getUser()))
        continue;
      int Score = 0;
      for (const auto [Own, Other] : zip_equal(U.getUser()->operand_values(), Model.getUser()->operand_values()))
        Score += Own == Other || (Result.of(Own) && Result.of(Own) == Result.of(Other)) ? 2
                 : areAlike(Own, Other)                                                 ? 1
                                                                                        : 0;
      if (Score > Most) {
        Best = U.getUser();
        Most = Score;
      }
    }
    return Best;
  }

  void followUsers(const Bundle &Own) {
    constexpr unsigned ManyUses = 32;
    if (none_of(Own.Members, [](Value *Each) { return Each->hasNUsesOrMore(ManyUses); }))
      for (const Use &Model : Own.Members[0]->uses())
        addIfAlike(map_to_vector<4>(
            Own.Members, [&](Value *Each) { return Each == Model ? Model.getUser() : twinOf(Model, Each); }));
  }

  /// Of moving all members from one layout to the other, here.
  double priceAt(const BasicBlock *Block, const Value *Member) const {
    constexpr double Rounds = 8;
    return std::pow(Rounds, Graph.Loops.getLoopDepth(Block)) * std::max(Member->getType()->getScalarSizeInBits(), 16U);
  }

  void dropUnprofitable(const std::deque<AccessGroup> &Groups) {
    EquivalenceClasses<const Bundle *> Webs;
    DenseMap<const Bundle *, double> Gains;
    DenseSet<std::pair<const Value *, const Value *>> Served; // A member, and a user that takes it from its bundle.
    for (const Bundle &Own : Result.All) {
      Webs.insert(&Own);
      for (const auto Inputs = inputsOf(Own); const auto [Index, Each] : enumerate(Inputs)) {
        const auto *Phi = dyn_cast<PHINode>(Own.Last);
        const double Price = priceAt(Phi ? Phi->getIncomingBlock(Index) : Own.Last->getParent(), Each[0]);
        if (const Bundle *Source = Result.sourceOf(Each)) {
          Webs.unionSets(&Own, Source);
          for (const auto [Input, Member] : zip_equal(Each, Own.Members))
            Served.insert({Input, Member});
          Gains[&Own] -= Result.exactly(Each) ? 0 : Price / 2;
        } else if (!all_of(Each, [&](Value *V) { return Shapes(V).isUniform(); })) {
          Gains[&Own] -= all_equal(Each) ? Price / 2 : Price;
        }
      }
    }
    for (const AccessGroup &Group : Groups)
      if (const Bundle *Own = maySpan(Group) ? Result.exactly(Group.values()) : nullptr) {
        Gains[Own] += priceAt(Group.EmitAt->getParent(), Own->Last);
        for (const auto [Member, Moved] : zip_equal(Group.Members, Own->Members))
          Served.insert({Moved, Member.Access});
      }
    DenseMap<const Bundle *, double> Totals;
    for (const Bundle &Own : Result.All) {
      double Apart = 0;
      for (const Value *Member : Own.Members)
        for (const User *U : Member->users())
          if (!Served.contains({Member, U}))
            Apart = std::max(
                Apart,
                priceAt(isa<LoadInst>(Member) ? Own.Last->getParent() : cast<Instruction>(U)->getParent(), Member));
      Totals[Webs.getLeaderValue(&Own)] += Gains[&Own] - Apart;
    }
    for (const Bundle &Own : Result.All)
      if (Totals[Webs.getLeaderValue(&Own)] <= 0)
        for (const Value *Member : Own.Members)
          Result.BundleOf.erase(Member);
  }

  Bundles &Result;
  const Structure &Graph;
  const ShapeAnalysis &Shapes;
};

Bundles::Bundles(const Structure &Graph, const ShapeAnalysis &Shapes, const std::deque<AccessGroup> &Groups) {
  Grower(*this, Graph, Shapes).grow(Groups);
}

bool Bundles::maySpan(const AccessGroup &Group) {
  const size_t Count = Group.Members.size();
  const auto IsElement = [&](const Value *V) { return V->getType() == Group.Element && isNumber(V); };
  return Count > 1 && Count <= 8 && Group.hasNoGaps() && !Group.MayBeDense && all_of(Group.values(), IsElement) &&
         (Group.fillsStride() || (isPowerOf2_64(Count) && (Count * Group.Bytes >= 16 || !Group.Distances.empty())));
}

const Bundle *Bundles::sourceOf(ArrayRef<Value *> Given) const {
  const Bundle *Own = of(Given.front());
  return Own && Own->Members.size() == Given.size() && all_of(Given, [&](Value *V) { return of(V) == Own; }) ? Own
                                                                                                             : nullptr;
}

const Bundle *Bundles::exactly(ArrayRef<Value *> Given) const {
  const Bundle *Own = of(Given.front());
  return Own && equal(Own->Members, Given) ? Own : nullptr;
}

} // namespace weft::compiler
