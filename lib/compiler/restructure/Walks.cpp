#include "weft/compiler/restructure/Restructure.h"

#include "weft/compiler/ir/Dependence.h"
#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The bytes of the narrowest element that lanes walk along rows of their own; 0 if there is none.
uint64_t walkedBytes(const Loop &L, const ShapeAnalysis &Shapes, unsigned Width, ScalarEvolution &Evolution) {
  uint64_t Narrowest = 0;
  for (Instruction &I : *L.getHeader()) {
    if (!isa<LoadInst, StoreInst>(I) || !isPlainAccess(I))
      continue;
    const Address Place(getLoadStorePointerOperand(&I), Shapes, Width, I.getDataLayout());
    const int64_t Bytes = getLoadStoreType(&I)->getScalarSizeInBits() / 8;
    // What the group's own memory holds is mostly laid out for the lanes already.
    if (isThreadOwned(Place.Root))
      continue;
    const bool LiesApart = Place.Stride ? std::abs(*Place.Stride) > 4 * Bytes : Place.IsShort;
    if (LiesApart && Bytes != 0 && std::abs(Place.stepIn(L, Evolution).value_or(0)) == Bytes)
      Narrowest = Narrowest == 0 ? Bytes : std::min<uint64_t>(Narrowest, Bytes);
  }
  return Narrowest;
}

} // namespace

bool countRoundsAlike(Function &Kernel) {
  Structure Graph(Kernel);
  if (Graph.Loops.empty())
    return false;
  const Dependence Ids(Kernel);
  LoopEvolution Evolution(Kernel, Graph.Dominators, Graph.Loops);
  SmallVector<std::pair<Loop *, const APInt *>> Counted;
  for (Loop *L : Graph.Loops.getLoopsInPreorder()) {
    BasicBlock *Latch = L->getLoopLatch();
    if (L->getExitingBlock() != Latch || Ids(Latch->getTerminator()) == 0 || followsManyLoops(*L, Graph.Loops))
      continue;
    if (const auto *Count = dyn_cast<SCEVConstant>(Evolution.Values.getBackedgeTakenCount(L)))
      Counted.emplace_back(L, &Count->getAPInt());
  }
  for (const auto [L, LastRound] : Counted) {
    auto *Branch = cast<BranchInst>(L->getLoopLatch()->getTerminator());
    IRBuilder<> B(L->getHeader(), L->getHeader()->begin());
    PHINode *Round = B.CreatePHI(B.getIntNTy(LastRound->getBitWidth()), 2);
    B.SetInsertPoint(Branch);
    Round->addIncoming(ConstantInt::get(Round->getType(), 0), L->getLoopPreheader());
    Round->addIncoming(B.CreateAdd(Round, ConstantInt::get(Round->getType(), 1)), L->getLoopLatch());
    Branch->setCondition(B.CreateICmp(L->contains(Branch->getSuccessor(0)) ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, Round,
                                      B.getInt(*LastRound)));
  }
  return !Counted.empty();
}

std::vector<Walk> findWalks(Function &F, const Packing &Lanes, const Job &Work) {
  constexpr uint64_t LargestUnrolled = 400, FewestRounds = 16;
  Structure Graph(F);
  if (Graph.Loops.empty() || Work.Wanted.WalkRounds == 1)
    return {};
  const ShapeAnalysis Shapes(Graph, Lanes);
  LoopEvolution Evolution(F, Graph.Dominators, Graph.Loops);
  std::vector<Walk> Walks;
  for (Loop *L : Graph.Loops.getLoopsInPreorder()) {
    if (L->getNumBlocks() != 1 || Shapes.isDivergent(L) || followsManyLoops(*L, Graph.Loops) ||
        any_of(*L->getHeader(), [](Instruction &I) { return isa<CallInst>(I) && I.mayWriteToMemory(); }))
      continue;
    const uint64_t Bytes = walkedBytes(*L, Shapes, Lanes.Width, Evolution.Values);
    if (const unsigned Most = Evolution.Values.getSmallConstantMaxTripCount(L);
        Bytes == 0 || (Most && Most < FewestRounds))
      continue;
    // Narrow elements are transposed a word at a time, and others half a cache line.
    const uint64_t Wanted = Work.Wanted.WalkRounds.value_or((Bytes < 4 ? 4 : 32) / Bytes);
    if (const uint64_t Rounds = std::min(Wanted, bit_floor(LargestUnrolled / L->getHeader()->size())); Rounds > 1)
      Walks.push_back({L->getHeader(), static_cast<unsigned>(Rounds)});
  }
  return Walks;
}

void unrollWalks(Function &F, ArrayRef<Walk> Walks, Job &Work) {
  Structure Graph(F);
  LoopEvolution Evolution(F, Graph.Dominators, Graph.Loops);
  const TargetTransformInfo Costs(F.getDataLayout());
  for (const auto [Body, Rounds] : Walks) {
    Work.remark(*Body->getTerminator(), "lanes walk along rows, " + Twine(Rounds) + " elements at a time");
    UnrollLoop(Graph.Loops.getLoopFor(Body),
               {.Count = Rounds, .Runtime = true, .AllowExpensiveTripCount = true, .SCEVExpansionBudget = 16},
               &Graph.Loops, &Evolution.Values, &Graph.Dominators, &Evolution.Assumptions, &Costs, nullptr,
               /*PreserveLCSSA=*/true);
  }
}

} // namespace weft::compiler
