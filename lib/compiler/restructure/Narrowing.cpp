#include "weft/compiler/restructure/Restructure.h"

#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

constexpr unsigned Wide = 32;

/// The values that each integer of 32 bits may have. LLVM's own analysis gives up after a few instructions.
class Ranges {
public:
  Ranges(Structure &Graph, ScalarEvolution &Evolution) {
    // The second pass knows what each round adds to a sum.
    for (unsigned Pass = 0; Pass < 2; ++Pass)
      for (BasicBlock *Block : Graph.Order)
        for (Instruction &I : *Block)
          if (const Loop *L = Graph.Loops.getLoopFor(Block); I.getType()->isIntegerTy(Wide)) {
            const bool IsCarried = isa<PHINode>(I) && Graph.Loops.isLoopHeader(Block);
            Known.insert_or_assign(&I, !IsCarried ? rangeAfter(I)
                                       : Pass == 0 || followsManyLoops(*L, Graph.Loops)
                                           ? ConstantRange::getFull(Wide)
                                           : rangeOfSum(cast<PHINode>(I), *L, Evolution));
          }
  }

  ConstantRange of(const Value *V) const {
    const auto Found = Known.find(V);
    return Found != Known.end() ? Found->second : computeConstantRange(V, /*ForSigned=*/false);
  }

private:
  ConstantRange rangeAfter(Instruction &I) const {
    if (isa<ZExtInst, SExtInst>(I))
      return of(I.getOperand(0)).castOp(cast<CastInst>(I).getOpcode(), Wide);
    if (const auto *Operator = dyn_cast<BinaryOperator>(&I))
      return of(I.getOperand(0)).binaryOp(Operator->getOpcode(), of(I.getOperand(1)));
    if (isa<MinMaxIntrinsic>(I) || match(&I, m_Intrinsic<Intrinsic::abs>()))
      return ConstantRange::intrinsic(cast<IntrinsicInst>(I).getIntrinsicID(),
                                      {of(I.getOperand(0)), of(I.getOperand(1))});
    if (!isa<PHINode, SelectInst>(I))
      return ConstantRange::getFull(Wide);
    ConstantRange Any = ConstantRange::getEmpty(Wide);
    for (const Value *Each : drop_begin(I.operand_values(), isa<SelectInst>(I) ? 1 : 0))
      Any = Any.unionWith(of(Each));
    return Any;
  }

  /// What has been added to Sum to give V.
  ConstantRange addedTo(const PHINode &Sum, const Value *V) const {
    constexpr unsigned LongestChain = 64;
    ConstantRange Added(APInt(Wide, 0));
    for (unsigned Length = 0; V != &Sum; ++Length) {
      const Value *Left = nullptr, *Right = nullptr;
      if (Length == LongestChain || !match(V, m_Add(m_Value(Left), m_Value(Right))))
        return ConstantRange::getFull(Wide);
      if (!of(Left).isFullSet())
        std::swap(Left, Right);
      Added = Added.add(of(Right));
      V = Left;
    }
    return Added;
  }

  ConstantRange rangeOfSum(const PHINode &Sum, const Loop &L, ScalarEvolution &Evolution) const {
    const unsigned Rounds = Evolution.getSmallConstantMaxTripCount(&L);
    if (Rounds == 0)
      return ConstantRange::getFull(Wide);
    const ConstantRange Step = addedTo(Sum, Sum.getIncomingValueForBlock(L.getLoopLatch())).unionWith(APInt(Wide, 0));
    return of(Sum.getIncomingValueForBlock(L.getLoopPreheader()))
        .add(Step.multiply({APInt(Wide, 0), APInt(Wide, Rounds)}));
  }

  DenseMap<const Value *, ConstantRange> Known;
};

class Narrower {
public:
  Narrower(Function &F, const Packing &Lanes, unsigned Bits)
      : Narrow(Bits), Graph(F), Shapes(Graph, Lanes), Evolution(F, Graph.Dominators, Graph.Loops),
        Values(Graph, Evolution.Values), Demanded(F, Evolution.Assumptions, Graph.Dominators) {
    for (BasicBlock *Block : Graph.Order)
      for (Instruction &I : *Block)
        if (I.getType()->isIntegerTy(Wide) && Shapes(&I).isVarying() && hasNarrowForm(I) && canBeWidenedAgain(I))
          Chosen.insert(&I);
    dropUnfed();
    dropUnprofitable();
  }

  bool rewrite(Job &Work) {
    IRBuilder<> B(Graph.F.getContext());
    for (Instruction *I : Chosen) {
      Work.remark(*I, "computed in " + Twine(Narrow) + " bits");
      B.SetInsertPoint(I);
      Forms[I] = isa<PHINode>(I) ? B.CreatePHI(B.getIntNTy(Narrow), I->getNumOperands()) : narrowed(B, *I);
    }
    for (Instruction *I : Chosen)
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (auto [Incoming, From] : zip_equal(Phi->incoming_values(), Phi->blocks())) {
          B.SetInsertPoint(From->getTerminator());
          cast<PHINode>(Forms[I])->addIncoming(formOf(B, Incoming), From);
        }
    for (Instruction *I : Chosen) {
      B.SetInsertPoint(*I->getInsertionPointAfterDef());
      for (User *U : I->users())
        if (auto *Cut = dyn_cast<TruncInst>(U))
          Cut->dropPoisonGeneratingFlags();
      I->replaceAllUsesWith(B.CreateIntCast(Forms[I], I->getType(), !fitsUnsigned(I)));
    }
    return !Chosen.empty();
  }

private:
  bool fitsUnsigned(const Value *V) const { return Values.of(V).getActiveBits() <= Narrow; }
  bool fitsSigned(const Value *V) const { return Values.of(V).getMinSignedBits() <= Narrow; }

  static auto inputsOf(Instruction &I) {
    const unsigned Count = match(&I, m_Intrinsic<Intrinsic::abs>()) ? 1 : isa<CallInst>(I) ? 2 : I.getNumOperands();
    return make_range(I.op_begin() + (isa<SelectInst>(I) ? 1 : 0), I.op_begin() + Count);
  }

  bool allFit(Instruction &I, bool IsSigned) const {
    return all_of(inputsOf(I), [&](Value *V) { return IsSigned ? fitsSigned(V) : fitsUnsigned(V); });
  }

  /// Whether the low bits of the operands give those of the result.
  bool hasNarrowForm(Instruction &I) const {
    // No CPU that has lanes of bytes is quick to multiply or shift them.
    if (Narrow == 8 && (I.isShift() || I.isIntDivRem() || I.getOpcode() == Instruction::Mul))
      return false;
    if (I.isShift() && Values.of(I.getOperand(1)).getUnsignedMax().uge(Narrow))
      return false;
    if (const auto *Choice = dyn_cast<MinMaxIntrinsic>(&I))
      return allFit(I, false) || allFit(I, Choice->isSigned());
    switch (I.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::Select:
    case Instruction::PHI: return true;
    case Instruction::UDiv: return isa<ConstantInt>(I.getOperand(1)) && allFit(I, false);
    case Instruction::LShr: return allFit(I, false);
    case Instruction::AShr: return allFit(I, true);
    default: return match(&I, m_Intrinsic<Intrinsic::abs>()) && allFit(I, true);
    }
  }

  bool canBeWidenedAgain(Instruction &I) {
    return fitsUnsigned(&I) || fitsSigned(&I) || Demanded.getDemandedBits(&I).getActiveBits() <= Narrow;
  }

  bool isAtHand(Value *V) const {
    return Chosen.contains(dyn_cast<Instruction>(V)) || Shapes(V).isUniform() ||
           (isa<ZExtInst, SExtInst>(V) && cast<CastInst>(V)->getSrcTy()->getScalarSizeInBits() <= Narrow);
  }

  /// To cut a vector down would cost what the narrow operation saves. And a value whose high bits are lost must have no
  /// wide user, which might promise something of them.
  void dropUnfed() {
    const auto IsServed = [&](Instruction *I) {
      const auto TakesNarrow = [&](User *U) { return isa<TruncInst>(U) || Chosen.contains(cast<Instruction>(U)); };
      return all_of(inputsOf(*I), [&](Value *V) { return isAtHand(V); }) &&
             (fitsUnsigned(I) || fitsSigned(I) || all_of(I->users(), TakesNarrow));
    };
    constexpr unsigned MostPasses = 64;
    for (unsigned Pass = 0; Chosen.remove_if([&](Instruction *I) { return !IsServed(I); }); ++Pass)
      if (Pass == MostPasses)
        return Chosen.clear();
  }

  void dropUnprofitable() {
    EquivalenceClasses<Instruction *> Webs;
    for (Instruction *I : Chosen) {
      Webs.insert(I);
      for (Value *Input : inputsOf(*I))
        if (auto *Source = dyn_cast<Instruction>(Input); Chosen.contains(Source))
          Webs.unionSets(I, Source);
    }
    DenseMap<Instruction *, double> Gains;
    for (Instruction *I : Chosen) {
      const auto NeedsWide = [&](User *U) { return !isa<TruncInst>(U) && !Chosen.contains(cast<Instruction>(U)); };
      // To widen takes an extraction and an extension for each register.
      const int Gain = (isa<PHINode>(I) ? 0 : 1) - (any_of(I->users(), NeedsWide) ? 2 : 0);
      Gains[Webs.getLeaderValue(I)] += std::ldexp(Gain, 3 * static_cast<int>(Graph.Loops.getLoopDepth(I->getParent())));
    }
    Chosen.remove_if([&](Instruction *I) { return Gains[Webs.getLeaderValue(I)] <= 0; });
  }

  Value *formOf(IRBuilder<> &B, Value *V) const {
    if (Value *Known = Forms.lookup(V))
      return Known;
    return isa<ZExtInst, SExtInst>(V)
               ? B.CreateIntCast(cast<CastInst>(V)->getOperand(0), B.getIntNTy(Narrow), isa<SExtInst>(V))
               : B.CreateTrunc(V, B.getIntNTy(Narrow));
  }

  Value *narrowed(IRBuilder<> &B, Instruction &I) const {
    const auto Inputs = map_to_vector(inputsOf(I), [&](Value *V) { return formOf(B, V); });
    if (isa<SelectInst>(I))
      return B.CreateSelect(I.getOperand(0), Inputs[0], Inputs[1]);
    if (const auto *Choice = dyn_cast<MinMaxIntrinsic>(&I); Choice && allFit(I, /*IsSigned=*/false))
      return B.CreateBinaryIntrinsic(Choice->isMin() ? Intrinsic::umin : Intrinsic::umax, Inputs[0], Inputs[1]);
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
      return B.CreateBinaryIntrinsic(Call->getIntrinsicID(), Inputs[0], Inputs.size() > 1 ? Inputs[1] : B.getFalse());
    return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Inputs[0], Inputs[1]);
  }

  const unsigned Narrow;
  Structure Graph;
  const ShapeAnalysis Shapes;
  LoopEvolution Evolution;
  const Ranges Values;
  DemandedBits Demanded;
  SetVector<Instruction *> Chosen; ///< In the order of their blocks.
  DenseMap<Value *, Value *> Forms;
};

} // namespace

bool narrowLanes(Function &F, const Packing &Lanes, unsigned Bits, Job &Work) {
  const auto IsSource = [&](Instruction &I) {
    return isa<ZExtInst, SExtInst>(I) && is_contained({8U, Bits}, I.getOperand(0)->getType()->getScalarSizeInBits());
  };
  return any_of(instructions(F), IsSource) && Narrower(F, Lanes, Bits).rewrite(Work);
}

} // namespace weft::compiler
