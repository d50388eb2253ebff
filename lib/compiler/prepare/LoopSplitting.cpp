// A register-blocked kernel is written for a GPU's hundreds of registers. Running its inner loop once for each share
// of the sums repeats a few loads, where spilling would load and store every sum in every round.
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Besides its sums, a round needs registers for its operands.
constexpr unsigned OperandRegisters = 4;

/// The instructions that lead from a phi back to it, or nothing if anything else in the loop uses one of them.
SmallVector<Instruction *> chainOf(PHINode &Sum, BasicBlock &Body) {
  SmallVector<Instruction *> Chain = {&Sum};
  while (Chain.back() != Sum.getIncomingValueForBlock(&Body)) {
    if (!Chain.back()->hasOneUse())
      return {};
    auto *Next = cast<Instruction>(Chain.back()->user_back());
    if (isa<PHINode>(Next) || Next->isTerminator())
      return {};
    Chain.push_back(Next);
  }
  const auto IsOutside = [&](User *U) { return U == &Sum || cast<Instruction>(U)->getParent() != &Body; };
  return Chain.size() > 1 && all_of(Chain.back()->users(), IsOutside) ? Chain : SmallVector<Instruction *>();
}

/// Puts a copy of the loop before it, and takes these sums' results from the copy.
void runEarlier(BasicBlock &Body, BasicBlock *&Preheader, ArrayRef<PHINode *> Sums) {
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(&Body, Copies, "", Body.getParent());
  Copies[&Body] = Copy;
  remapInstructionsInBlocks(Copy, Copies);
  BasicBlock *Between = BasicBlock::Create(Body.getContext(), "", Body.getParent());
  BranchInst::Create(&Body, Between);
  Preheader->getTerminator()->replaceSuccessorWith(&Body, Copy);
  Instruction *End = Copy->getTerminator();
  End->setSuccessor(End->getSuccessor(0) == Copy ? 1 : 0, Between);
  Body.replacePhiUsesWith(std::exchange(Preheader, Between), Between);
  for (PHINode *Sum : Sums) {
    Value *Result = Sum->getIncomingValueForBlock(&Body);
    Result->replaceUsesOutsideBlock(Copies[Result], &Body);
  }
}

} // namespace

bool splitAccumulatingLoops(Function &Kernel, const Packing &Lanes, Job &Work) {
  if (!Work.allows(Rule::SplitLoops))
    return false;
  const Structure Graph(Kernel);
  std::optional<ShapeAnalysis> Shapes;
  struct Split {
    BasicBlock *Body;
    BasicBlock *Preheader;
    SmallVector<PHINode *> Sums;
    unsigned Share;
  };
  SmallVector<Split, 1> Splits;
  for (Loop *L : Graph.Loops.getLoopsInPreorder()) {
    BasicBlock &Body = *L->getHeader();
    if (L->getNumBlocks() != 1 || !L->getExitBlock() || !hasNItemsOrMore(Body.phis(), OperandRegisters) ||
        any_of(Body, [](Instruction &I) { return I.mayHaveSideEffects(); }))
      continue;
    if (!Shapes)
      Shapes.emplace(Graph, Lanes);
    Split Each{&Body, L->getLoopPreheader()};
    unsigned Registers = 0, OnChains = 0;
    for (PHINode &Phi : Body.phis())
      if (const size_t Length = chainOf(Phi, Body).size(); Length && (*Shapes)(&Phi).isVarying()) {
        Each.Sums.push_back(&Phi);
        OnChains += Length - 1;
        Registers += divideCeil(Phi.getType()->getScalarSizeInBits() * Lanes.Width, Work.Costs.RegisterBits);
      }
    // What all sums share is computed again in each copy, so there must be little of it.
    const unsigned Shared =
        count_if(Body, [&](Instruction &I) { return !isa<PHINode, LoadInst>(I) && (*Shapes)(&I).isVarying(); }) -
        OnChains;
    const unsigned Parts = divideCeil(Registers, Work.Costs.Registers - OperandRegisters);
    if (Parts < 2 || Shapes->isDivergent(L) || Shared > OnChains)
      continue;
    Each.Share = divideCeil(Each.Sums.size(), Parts);
    // Neighbours in the source tend to share operands.
    sort(Each.Sums, [&](PHINode *A, PHINode *B) {
      return cast<Instruction>(A->user_back())->comesBefore(cast<Instruction>(B->user_back()));
    });
    Work.remark(*Body.getTerminator(), "loop split in " + Twine(Parts) + ", so that its sums stay in registers");
    Splits.push_back(Each);
  }
  for (Split &Each : Splits)
    for (ArrayRef<PHINode *> Rest = Each.Sums; Rest.size() > Each.Share; Rest = Rest.drop_front(Each.Share))
      runEarlier(*Each.Body, Each.Preheader, Rest.take_front(Each.Share));
  return !Splits.empty();
}

} // namespace weft::compiler
