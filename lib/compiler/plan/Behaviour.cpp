#include "Behaviour.h"

#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/ir/Waits.h"

#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Where nothing tells. A loop that tries an exchange again, or waits, goes round only if others get in its way.
constexpr double UsualRounds = 48, ContendedRounds = 1.2;
/// Guarded work mostly runs (Ball and Larus, "Branch Prediction for Free", PLDI 1993).
constexpr double GuardedShare = 0.8;

bool walksDensely(Instruction &Access, Loop &L, PredicatedScalarEvolution &Evolution) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  if (Access.isVolatile() || Access.isAtomic() || getLoadStoreType(&Access)->isVectorTy())
    return false;
  if (L.isLoopInvariant(Pointer))
    return isa<LoadInst>(Access);
  const SCEVAddRecExpr *Walk = Evolution.getAsAddRec(Pointer);
  const auto *Step = Walk ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(*Evolution.getSE())) : nullptr;
  return Step && Step->getAPInt().abs() == Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

/// Whether a round seems to read what the one before it has stored.
bool readsOwnStores(const Loop &L) {
  SmallDenseMap<const Value *, const Value *> StoredAt;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Store = dyn_cast<StoreInst>(&I))
        StoredAt[rootOf(Store->getPointerOperand())] = Store->getPointerOperand();
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Load = dyn_cast<LoadInst>(&I))
        if (const Value *At = StoredAt.lookup(rootOf(Load->getPointerOperand())); At && At != Load->getPointerOperand())
          return true;
  return false;
}

/// Sums of floats are left out, as their order is part of the result.
bool hasDenseRounds(Loop &L, ScalarEvolution &Values, const DenseSet<const Value *> &Counters) {
  if (!L.isInnermost() || L.getExitingBlock() != L.getLoopLatch() || readsOwnStores(L))
    return false;
  for (PHINode &Phi : L.getHeader()->phis())
    if (RecurrenceDescriptor Sum; !Counters.contains(&Phi) && (!Phi.getType()->isIntegerTy() ||
                                                               !RecurrenceDescriptor::isReductionPHI(&Phi, &L, Sum)))
      return false;
  PredicatedScalarEvolution Evolution(Values, L);
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      const auto *Call = dyn_cast<IntrinsicInst>(&I);
      if (isa<LoadInst, StoreInst>(I) ? !walksDensely(I, L, Evolution)
          : Call                      ? !isTriviallyVectorizable(Call->getIntrinsicID())
                                      : isa<CallInst>(I) || I.mayReadOrWriteMemory() || I.getType()->isVectorTy())
        return false;
    }
  return !isa<SCEVCouldNotCompute>(Evolution.getBackedgeTakenCount());
}

double roundsOf(const Loop &L, ArrayRef<BasicBlock *> OwnBlocks, ScalarEvolution &Values) {
  if (const unsigned Exact = Values.getSmallConstantTripCount(&L))
    return Exact;
  const auto Contends = [&](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) { return isa<AtomicCmpXchgInst>(I) || isWait(I); });
  };
  const double Guess = L.isInnermost() && any_of(OwnBlocks, Contends) ? ContendedRounds : UsualRounds;
  const unsigned Most = Values.getSmallConstantMaxTripCount(&L);
  return Most ? std::min<double>(Most, Guess) : Guess;
}

} // namespace

Behaviour::Behaviour(Function &F, ArrayRef<Spread> Parameters) : Graph(F) {
  for (const auto [Given, Parameter] : zip_first(Parameters, F.args()))
    Spreads[&Parameter] = Given;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    for (const Query Q : {Query::LocalId, Query::GlobalId})
      Spreads[parameter(F, Q, Dimension)] = Spread::Orderly;
  for (const Query Q : {Query::LinearId, Query::LaneId})
    Spreads[parameter(F, Q)] = Spread::Orderly;
  describeLoops();
  findSpreads();
  findChances();
}

void Behaviour::describeLoops() {
  for (BasicBlock *Block : Graph.Order) {
    LoopFacts &Own = Facts[Graph.Loops.getLoopFor(Block)];
    Own.OwnBlocks.push_back(Block);
    for (Instruction &I : *Block) {
      Own.Synchronizes |= isWait(I) || asCollective(I);
      Own.SharesWrites |= I.mayWriteToMemory() && !(isa<StoreInst>(I) && isa<AllocaInst>(rootOf(I.getOperand(1))));
    }
  }
  if (Graph.Loops.empty())
    return;
  LoopEvolution Evolution(Graph.F, Graph.Dominators, Graph.Loops);
  for (const auto Preorder = Graph.Loops.getLoopsInPreorder(); Loop *L : reverse(Preorder)) {
    for (PHINode &Phi : L->getHeader()->phis())
      if (Evolution.Values.isSCEVable(Phi.getType()) && isa<SCEVAddRecExpr>(Evolution.Values.getSCEV(&Phi)))
        Counters.insert(&Phi);
    LoopFacts &Own = Facts[L], &Outer = Facts[L->getParentLoop()];
    const bool MayAsk = !followsManyLoops(*L, Graph.Loops);
    Own.Rounds = MayAsk ? roundsOf(*L, Own.OwnBlocks, Evolution.Values) : UsualRounds;
    Own.HasDenseRounds = MayAsk && hasDenseRounds(*L, Evolution.Values, Counters);
    Outer.Synchronizes |= Own.Synchronizes;
    Outer.SharesWrites |= Own.SharesWrites;
  }
}

Spread Behaviour::spreadAfter(const Instruction &I) const {
  if (const std::optional<Collective> Call = asCollective(I))
    return Call->hasOneResult() ? Spread::Same : Spread::Erratic;
  if (isa<AllocaInst>(I))
    return Spread::Orderly;
  if (I.isAtomic() || calledRoutine(I))
    return Spread::Erratic;
  Spread Most = Spread::Same;
  for (const Value *Operand : I.operands())
    Most = std::max(Most, spreadOf(Operand));
  const bool IsCarried = isa<PHINode>(I) && Graph.Loops.isLoopHeader(I.getParent());
  if (isa<PHINode>(I) && !IsCarried)
    Most = std::max(Most, spreadOf(Graph.Dominators[I.getParent()]->getIDom()->getBlock()->getTerminator()));
  const bool LosesOrder = isa<LoadInst>(I) || I.getType()->isFPOrFPVectorTy() || (IsCarried && !isCounter(&I));
  return Most == Spread::Orderly && LosesOrder ? Spread::Erratic : Most;
}

void Behaviour::findSpreads() {
  // Each pass carries news once more round each loop. Later news would hardly change the estimate.
  const unsigned Passes = Graph.Loops.empty() ? 1 : 3;
  for (unsigned Pass = 0; Pass < Passes; ++Pass)
    for (BasicBlock *Block : Graph.Order)
      for (const Instruction &I : *Block)
        if (const Spread Found = spreadAfter(I); Found != Spread::Same)
          Spreads[&I] = Found;
  for (BasicBlock *Block : Graph.Order)
    for (const BasicBlock *Next : successors(Block))
      for (const Loop *L = Graph.Loops.getLoopFor(Block); L && !L->contains(Next); L = L->getParentLoop()) {
        Facts[L].IsRagged |= scatters(*Block);
        Facts[L].HasCommonEnd |= spreadOf(Block->getTerminator()) == Spread::Same;
        ++ExitCounts[L];
      }
}

double Behaviour::shareOf(const BasicBlock &From, const BasicBlock *To) const {
  const Instruction &Branch = *From.getTerminator();
  const BasicBlock *Other = Branch.getSuccessor(Branch.getSuccessor(0) == To ? 1 : 0);
  if (uint64_t IfTrue = 0, IfFalse = 0; extractBranchWeights(Branch, IfTrue, IfFalse))
    return double(Branch.getSuccessor(0) == To ? IfTrue : IfFalse) / double(std::max<uint64_t>(IfTrue + IfFalse, 1));
  // A way that others join later only skips work.
  const bool Skips = !To->getSinglePredecessor(), OtherSkips = !Other->getSinglePredecessor();
  return Skips == OtherSkips ? 0.5 : Skips ? 1 - GuardedShare : GuardedShare;
}

Behaviour::Chance Behaviour::chanceOfEdge(const BasicBlock *From, const BasicBlock *To) const {
  const Loop *Left = nullptr, *Own = Graph.Loops.getLoopFor(From);
  for (const Loop *L = Own; L && !L->contains(To); L = L->getParentLoop())
    Left = L;
  if (Left) {
    const Chance Entered = chanceOf(Left->getHeader());
    const double Exits = ExitCounts.lookup(Left);
    return {Entered.Item / Exits, factsOf(Left).IsRagged ? Entered.Vector : Entered.Vector / Exits};
  }
  const Chance Before = chanceOf(From);
  if (From->getSingleSuccessor() || (Own && Own->isLoopExiting(From)))
    return Before;
  const double Share = shareOf(*From, To);
  return {Before.Item * Share, scatters(*From) ? Before.Vector : Before.Vector * Share};
}

void Behaviour::findChances() {
  // No block is so rare that it counts for nothing, nor is any quotient of chances undefined.
  constexpr double Least = 1e-9;
  Chances[Graph.Order.front()] = {1, 1};
  for (const BasicBlock *Block : drop_begin(Graph.Order)) {
    Chance Sum{Least, Least};
    for (const BasicBlock *From : predecessors(Block))
      if (Graph.position(From) < Graph.position(Block)) {
        const Chance Edge = chanceOfEdge(From, Block);
        Sum = {Sum.Item + Edge.Item, Sum.Vector + Edge.Vector};
      }
    const BasicBlock *Above = Graph.Dominators[Block]->getIDom()->getBlock();
    for (const Loop *L = Graph.Loops.getLoopFor(Above); L && !L->contains(Block); L = L->getParentLoop())
      Above = L->getHeader();
    Chances[Block] = {std::min(Sum.Item, chanceOf(Above).Item), std::min(Sum.Vector, chanceOf(Above).Vector)};
  }
}

} // namespace weft::compiler
