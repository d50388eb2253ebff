// A cycle is cut into intervals, as in Allen, "Control flow analysis" (1970): each has one entry, its head, and no
// cycle but natural loops. Every edge to a head then goes round the new loop instead.
#include "Reducible.h"

#include "Dispatch.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace weft::compiler {
namespace {

struct Cycle {
  SetVector<BasicBlock *> Blocks;
  SetVector<BasicBlock *> Heads;
};

/// Finds the cycles that are no natural loops. Within each loop, a loop inside it counts as one node: its header.
class CycleFinder {
public:
  CycleFinder(ArrayRef<BasicBlock *> ReversePostOrder, const LoopInfo &Loops) : Order(ReversePostOrder), Loops(Loops) {}

  /// Kosaraju's algorithm. No two of the cycles share a node, but one may lie in a loop within another.
  std::vector<Cycle> cycles() {
    MapVector<BasicBlock *, SmallVector<BasicBlock *, 1>> Components;
    for (BasicBlock *First : Order) {
      for (SmallVector<BasicBlock *> Left = {First}; !Left.empty();)
        if (BasicBlock *Node = Left.pop_back_val(); ComponentOf.try_emplace(Node, First).second)
          append_range(Left, nodesBefore(Node));
      Components[ComponentOf[First]].push_back(First);
    }
    std::vector<Cycle> Result;
    for (const auto &Nodes : make_second_range(Components))
      if (Nodes.size() > 1)
        Result.push_back(cutIntoIntervals(Nodes));
    return Result;
  }

private:
  const Loop *loopAround(const BasicBlock *Node) const {
    const Loop *L = Loops.getLoopFor(Node);
    return Loops.isLoopHeader(Node) ? L->getParentLoop() : L;
  }

  /// The header of the loop around them stands for no node, so it is left out.
  SmallVector<BasicBlock *, 2> nodesBefore(BasicBlock *Node) const {
    const Loop *Around = loopAround(Node);
    SmallVector<BasicBlock *, 2> Nodes;
    for (BasicBlock *From : predecessors(Node)) {
      for (const Loop *L = Loops.getLoopFor(From); L != Around; L = L->getParentLoop())
        From = L->getHeader();
      if (From != Node && !(Around && From == Around->getHeader()))
        Nodes.push_back(From);
    }
    return Nodes;
  }

  Cycle cutIntoIntervals(ArrayRef<BasicBlock *> Nodes) const {
    Cycle Result;
    for (BasicBlock *Node : Nodes)
      Result.Blocks.insert_range(Loops.isLoopHeader(Node) ? Loops.getLoopFor(Node)->getBlocks() : ArrayRef(Node));
    DenseMap<BasicBlock *, BasicBlock *> HeadOf;
    for (BasicBlock *Node : Nodes) {
      const auto Before = to_vector(map_range(nodesBefore(Node), [&](auto *From) { return HeadOf.lookup(From); }));
      const bool IsEntry = any_of(predecessors(Node), [&](BasicBlock *From) { return !Result.Blocks.contains(From); });
      const bool IsHead = IsEntry || !Before.front() || !all_equal(Before);
      HeadOf[Node] = IsHead ? Node : Before.front();
      if (IsHead)
        Result.Heads.insert(Node);
    }
    return Result;
  }

  ArrayRef<BasicBlock *> Order;
  const LoopInfo &Loops;
  DenseMap<BasicBlock *, BasicBlock *> ComponentOf;
};

BasicBlock *placeOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  return isa<PHINode>(User) ? cast<PHINode>(User)->getIncomingBlock(U) : User->getParent();
}

/// Gives a value a phi in each head where it is live, since no interval will dominate another.
void passThroughPhis(Instruction &Value, const Cycle &Whole) {
  SmallVector<Use *> Uses;
  SetVector<BasicBlock *> Live;
  for (Use &U : Value.uses())
    if (placeOf(U) != Value.getParent()) {
      Uses.push_back(&U);
      Live.insert(placeOf(U));
    }
  SmallVector<PHINode *> Phis;
  for (size_t Index = 0; Index < Live.size(); ++Index) {
    BasicBlock *Block = Live[Index];
    if (Whole.Heads.contains(Block))
      Phis.push_back(PHINode::Create(Value.getType(), 2, "", Block->begin()));
    for (BasicBlock *From : predecessors(Block))
      if (From != Value.getParent())
        Live.insert(From);
  }
  if (Phis.empty())
    return;
  SSAUpdater Updater;
  Updater.Initialize(Value.getType(), "");
  Updater.AddAvailableValue(Value.getParent(), &Value);
  for (PHINode *Phi : Phis)
    Updater.AddAvailableValue(Phi->getParent(), Phi);
  for (PHINode *Phi : Phis)
    for (BasicBlock *From : predecessors(Phi->getParent()))
      Phi->addIncoming(Updater.GetValueAtEndOfBlock(From), From);
  for (Use *U : Uses)
    Updater.RewriteUseAfterInsertions(*U);
}

/// Entering edges and those within the cycle are gathered apart, so that the loop has one preheader and one latch.
void replaceByLoop(const Cycle &Whole, const LoopInfo &Loops) {
  routeThroughDispatch(Whole.Heads.getArrayRef(), /*Ways=*/2,
                       [&](BasicBlock *From, BasicBlock *Head) -> std::optional<unsigned> {
                         if (Loops.isLoopHeader(Head) && Loops.getLoopFor(Head)->contains(From))
                           return std::nullopt;
                         return Whole.Blocks.contains(From);
                       });
}

/// Gives false once there was nothing to do.
bool replaceOutermostCycles(Function &F) {
  const LoopInfo Loops{DominatorTree(F)};
  ReversePostOrderTraversal<Function *> Order(&F);
  if (!containsIrreducibleCFG<BasicBlock *>(Order, Loops))
    return false;
  // A change would outdate what is known of the cycles within, so those wait for the next call.
  SmallPtrSet<BasicBlock *, 32> Changed;
  for (const Cycle &Whole : CycleFinder(to_vector(Order), Loops).cycles()) {
    if (Changed.contains(Whole.Heads.front()))
      continue;
    Changed.insert_range(Whole.Blocks);
    SmallVector<Instruction *> Values;
    for (BasicBlock *Block : Whole.Blocks)
      append_range(Values, make_pointer_range(*Block));
    for (Instruction *Value : Values)
      passThroughPhis(*Value, Whole);
    replaceByLoop(Whole, Loops);
  }
  return true;
}

} // namespace

void makeReducible(Function &F) {
  while (replaceOutermostCycles(F)) {
  }
}

} // namespace weft::compiler
