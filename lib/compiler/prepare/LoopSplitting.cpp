// A register-blocked kernel is written for a GPU's hundreds of registers. Running its inner loop once for each share
// of the sums repeats a few loads, where spilling would load and store every sum in every round.
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Besides what it carries, a round needs up to this many registers for operands.
constexpr size_t OperandRegisters = 4;

/// Varying phis that depend on each other, and all in the loop that depends on them.
struct Recurrence {
  SmallVector<Instruction *, 4> Members;
  unsigned Registers = 0;
};

/// In the order in which the loop first computes on them, as neighbours in the source tend to share operands.
std::vector<Recurrence> findRecurrences(BasicBlock &Body, const ShapeAnalysis &Shapes, unsigned RegistersPerWord) {
  SetVector<Instruction *> Carried;
  for (PHINode &Phi : Body.phis())
    if (Shapes(&Phi).isVarying())
      Carried.insert(&Phi);
  for (size_t Index = 0; Index < Carried.size(); ++Index)
    for (User *U : Carried[Index]->users())
      if (cast<Instruction>(U)->getParent() == &Body)
        Carried.insert(cast<Instruction>(U));

  std::vector<Recurrence> Result;
  SmallPtrSet<Value *, 32> Unassigned(Carried.begin(), Carried.end());
  for (Instruction &Seed : make_range(Body.getFirstNonPHIIt(), Body.end())) {
    if (!Unassigned.erase(&Seed))
      continue;
    Recurrence &Each = Result.emplace_back(Recurrence{{&Seed}});
    for (size_t Index = 0; Index < Each.Members.size(); ++Index) {
      Instruction *I = Each.Members[Index];
      if (isa<PHINode>(I))
        Each.Registers += divideCeil(I->getDataLayout().getTypeSizeInBits(I->getType()), 32) * RegistersPerWord;
      SmallVector<Value *> Neighbours(I->operand_values());
      append_range(Neighbours, I->users());
      for (Value *Neighbour : Neighbours)
        if (Unassigned.erase(Neighbour))
          Each.Members.push_back(cast<Instruction>(Neighbour));
    }
  }
  return Result;
}

/// Into how many loops this one should be split.
unsigned partsFor(BasicBlock &Body, ArrayRef<Recurrence> Recurrences, const ShapeAnalysis &Shapes, unsigned Available) {
  SmallPtrSet<Value *, 32> Members, Operands;
  unsigned Registers = 0;
  for (const Recurrence &Each : Recurrences) {
    Members.insert_range(Each.Members);
    Registers += Each.Registers;
  }
  size_t Shared = 0;
  for (Instruction &I : make_range(Body.getFirstNonPHIIt(), Body.end())) {
    if (!Members.contains(&I))
      Shared += !isa<LoadInst>(I) && Shapes(&I).isVarying();
    else
      Operands.insert_range(
          make_filter_range(I.operand_values(), [&](Value *V) { return !Members.contains(V) && !isa<Function>(V); }));
  }
  // What all recurrences share is computed again in each copy, so there must be little of it.
  if (2 * Shared > Members.size())
    return 1;
  return std::min<size_t>(divideCeil(Registers, Available - std::min<size_t>(Operands.size(), OperandRegisters)),
                          Recurrences.size());
}

/// Puts a copy of the loop before it, and takes the results of these recurrences from the copy.
void runEarlier(BasicBlock &Body, BasicBlock *&Preheader, ArrayRef<Recurrence> Share) {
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
  for (const Recurrence &Each : Share)
    for (Instruction *I : Each.Members)
      I->replaceUsesOutsideBlock(Copies[I], &Body);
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
    std::vector<Recurrence> Recurrences;
    size_t Share;
  };
  std::vector<Split> Splits;
  for (Loop *L : Graph.Loops.getLoopsInPreorder()) {
    BasicBlock &Body = *L->getHeader();
    if (L->getNumBlocks() != 1 || !L->getExitBlock() || !hasNItemsOrMore(Body.phis(), OperandRegisters) ||
        any_of(Body, [](Instruction &I) { return I.mayHaveSideEffects(); }))
      continue;
    if (!Shapes)
      Shapes.emplace(Graph, Lanes);
    if (Shapes->isDivergent(L))
      continue;
    const std::vector<Recurrence> Recurrences =
        findRecurrences(Body, *Shapes, divideCeil(32 * Lanes.Width, Work.Costs.RegisterBits));
    const unsigned Parts = partsFor(Body, Recurrences, *Shapes, Work.Costs.Registers);
    if (Parts < 2)
      continue;
    // The sums of a patch's row stay together, as they may be one bundle.
    const size_t Even = divideCeil(Recurrences.size(), Parts);
    const size_t Share = Even > 8 && Recurrences.size() % 8 == 0 ? alignDown(Even, 4) : Even;
    Work.remark(*Body.getTerminator(), "loop split in " + Twine(divideCeil(Recurrences.size(), Share)) +
                                           ", so that its sums stay in registers");
    Splits.push_back({&Body, L->getLoopPreheader(), Recurrences, Share});
  }
  for (Split &Each : Splits)
    for (ArrayRef<Recurrence> Rest = Each.Recurrences; Rest.size() > Each.Share; Rest = Rest.drop_front(Each.Share))
      runEarlier(*Each.Body, Each.Preheader, Rest.take_front(Each.Share));
  return !Splits.empty();
}

} // namespace weft::compiler
