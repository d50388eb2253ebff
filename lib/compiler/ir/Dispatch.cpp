#include "Dispatch.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace weft::compiler {
namespace {

class Dispatch {
public:
  Dispatch(ArrayRef<BasicBlock *> Targets, WayOfEdge WayOf)
      : Targets(Targets), WayOf(WayOf), B(Targets.front()->getContext()) {}

  void emit(unsigned Ways) {
    for (unsigned Way = 0; Way < Ways; ++Way)
      Gatherings.push_back(newBlock());
    Root = newBlock();
    for (BasicBlock *Gathering : Gatherings)
      BranchInst::Create(Root, Gathering);
    Next = newVariable(B.getInt32Ty());
    for (BasicBlock *Target : Targets)
      assignVariables(*Target);
    emitTests(Root, 0, Targets.size());
  }

private:
  BasicBlock *newBlock() {
    return BasicBlock::Create(B.getContext(), "", Targets.front()->getParent(), Targets.front());
  }

  /// A phi in the root, of one in each of the blocks that gather the edges.
  PHINode *newVariable(Type *Ty) {
    PHINode *Variable = PHINode::Create(Ty, Gatherings.size(), "", Root);
    for (BasicBlock *Gathering : Gatherings)
      Variable->addIncoming(PHINode::Create(Ty, 0, "", Gathering->getTerminator()->getIterator()), Gathering);
    Variables.push_back(Variable);
    return Variable;
  }

  void assignVariables(BasicBlock &Target) {
    DenseMap<Type *, unsigned> Taken;
    for (PHINode &Phi : Target.phis()) {
      SmallVector<PHINode *> &Fitting = VariablesOfType[Phi.getType()];
      const unsigned Index = Taken[Phi.getType()]++;
      if (Index == Fitting.size())
        Fitting.push_back(newVariable(Phi.getType()));
      VariableOf[&Phi] = Fitting[Index];
    }
  }

  void emitTests(BasicBlock *Block, unsigned First, unsigned End) {
    if (End - First == 1)
      return emitLeaf(Block, First);
    const unsigned Middle = (First + End) / 2;
    BasicBlock *Low = newBlock(), *High = newBlock();
    B.SetInsertPoint(Block);
    B.CreateCondBr(B.CreateICmpULT(Next, B.getInt32(Middle)), Low, High);
    emitTests(Low, First, Middle);
    emitTests(High, Middle, End);
  }

  void emitLeaf(BasicBlock *Leaf, unsigned Number) {
    BasicBlock *Target = Targets[Number];
    for (BasicBlock *From : to_vector(predecessors(Target)))
      if (const std::optional<unsigned> Way = WayOf(From, Target))
        redirect(From, Number, *Way);
    for (PHINode &Phi : Target->phis()) {
      Phi.removeIncomingValueIf([&](unsigned Index) { return WayOf(Phi.getIncomingBlock(Index), Target).has_value(); },
                                /*DeletePHIIfEmpty=*/false);
      Phi.addIncoming(VariableOf[&Phi], Leaf);
    }
    BranchInst::Create(Target, Leaf);
  }

  void redirect(BasicBlock *From, unsigned Number, unsigned Way) {
    BasicBlock *Target = Targets[Number], *Gathering = Gatherings[Way], *Edge = From;
    // A phi cannot tell two edges from one block apart.
    if (is_contained(successors(From), Gathering)) {
      Edge = newBlock();
      BranchInst::Create(Gathering, Edge);
    }
    From->getTerminator()->replaceSuccessorWith(Target, Edge == From ? Gathering : Edge);
    SmallDenseMap<PHINode *, Value *> Passed = {{Next, B.getInt32(Number)}};
    for (PHINode &Phi : Target->phis())
      Passed[VariableOf[&Phi]] = Phi.getIncomingValueForBlock(From);
    for (PHINode *Variable : Variables)
      cast<PHINode>(Variable->getIncomingValue(Way))
          ->addIncoming(Passed.lookup_or(Variable, PoisonValue::get(Variable->getType())), Edge);
  }

  ArrayRef<BasicBlock *> Targets;
  WayOfEdge WayOf;
  IRBuilder<> B;
  SmallVector<BasicBlock *, 2> Gatherings;
  BasicBlock *Root = nullptr;
  PHINode *Next = nullptr;
  SmallVector<PHINode *> Variables;
  DenseMap<Type *, SmallVector<PHINode *>> VariablesOfType;
  DenseMap<PHINode *, PHINode *> VariableOf;
};

} // namespace

void routeThroughDispatch(ArrayRef<BasicBlock *> Targets, unsigned Ways, WayOfEdge WayOf) {
  Dispatch(Targets, WayOf).emit(Ways);
}

} // namespace weft::compiler
