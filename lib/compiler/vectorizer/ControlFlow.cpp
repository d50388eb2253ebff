// Turns a region's control flow into masks, where lanes diverge, and keeps it elsewhere.
//
// The walk follows the dominator tree, with each loop as one node. After a node come its children in topological
// order, each under a test that some lane has arrived, so every definition still dominates its uses. Only phis carry
// values out of a subtree, and those are variables; so any subtree can be skipped, or emitted twice.
#include "Emit.h"
#include "weft/compiler/vectorizer/AccessPlan.h"
#include "weft/compiler/vectorizer/Widener.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The most that a block may cost to run even when no lane needs it.
constexpr unsigned UnguardedBudget = 12;

class ControlFlowEmitter {
public:
  ControlFlowEmitter(Lanes &L, const Structure &Graph, const AccessPlan &Plan, const Widener::Bindings &Known)
      : L(L), B(L.B), Graph(Graph), Plan(Plan), Known(Known) {
    for (BasicBlock *Block : drop_begin(Graph.Order))
      childrenOfParent(Block).push_back(Block);
    for (BasicBlock *Block : reverse(Graph.Order)) {
      Subtree &Own = Subtrees[Block];
      Own.Instructions += Block->size();
      Own.Accesses += count_if(*Block, [&](Instruction &I) { return Plan.groupOf(&I); });
      if (const Subtree Total = Own; !Block->isEntryBlock()) {
        Subtree &Parent = Subtrees[Graph.Dominators[Block]->getIDom()->getBlock()];
        Parent.Instructions += Total.Instructions;
        Parent.Accesses += Total.Accesses;
      }
    }
  }

  /// Emits a node and all that it dominates. Copies says how often code may still be duplicated on this path.
  void emitTree(BasicBlock *Node, Mask Active, unsigned Copies, bool AsLoopBody = false) {
    const size_t Mark = Pending.size();
    while (Node) {
      Loop *Whole = !AsLoopBody && Graph.Loops.isLoopHeader(Node) ? Graph.Loops.getLoopFor(Node) : nullptr;
      AsLoopBody = false;
      const SmallVector<BasicBlock *, 2> Children = Whole ? AfterLoop.lookup(Whole) : AfterBlock.lookup(Node);
      for (BasicBlock *Child : Children)
        resetVariables(Child);
      if (Whole)
        emitLoop(*Whole, Active, Copies);
      else
        emitBlock(*Node, Active, Copies);

      Node = nullptr;
      for (BasicBlock *Child : Children) {
        const SmallVector<Value *, 2> Masks = takeEdgesTo(Child, Mark);
        if (Masks.empty())
          continue;
        const bool AllArrive = Pending.size() == Mark;
        if (AllArrive && Child == Children.back())
          Node = Child;
        else if (AllArrive)
          emitTree(Child, Active, Copies);
        else if (all_of(Masks, [&](Value *Bits) { return Bits == Active.Bits; }) && !isDirectChild(Child))
          emitIf(B.CreateLoad(B.getInt1Ty(), Arrivals[Child].Flag), [&] { emitTree(Child, Active, Copies); });
        else
          emitMasked(Child, isDirectChild(Child) ? Masks.front() : load(Arrivals[Child].Bits), Active, Copies);
      }
    }
  }

  AllocaInst *Result = nullptr; ///< For what a routine returns.

private:
  struct Edge {
    BasicBlock *Target;
    Value *Bits;
  };
  /// Who has reached a block: a mask, or a flag where it is all of its parent's lanes or none.
  struct Arrival {
    AllocaInst *Bits = nullptr;
    AllocaInst *Flag = nullptr;
  };
  struct PhiVariables {
    AllocaInst *Scalar = nullptr;
    AllocaInst *Vector = nullptr;
  };
  struct OpenLoop {
    Mask Entered;
    BasicBlock *Header;
    BasicBlock *End;
    AllocaInst *Live; ///< The lanes that are still in a divergent loop.
    SmallVector<Edge, 2> Jumps;
  };
  struct Subtree {
    size_t Instructions = 0;
    size_t Accesses = 0;
  };

  SmallVector<BasicBlock *, 2> &childrenOfParent(BasicBlock *Block) {
    BasicBlock *Dominator = Graph.Dominators[Block]->getIDom()->getBlock();
    const Loop *Left = nullptr;
    for (const Loop *Around = Graph.Loops.getLoopFor(Dominator); Around && !Around->contains(Block);
         Around = Around->getParentLoop())
      Left = Around;
    return Left ? AfterLoop[Left] : AfterBlock[Dominator];
  }

  /// Whether the only way here is one edge from the parent, whose mask is then at hand.
  bool isDirectChild(BasicBlock *Block) const {
    const BasicBlock *From = Block->getSinglePredecessor();
    return From && Graph.Loops.getLoopFor(From) == Graph.Loops.getLoopFor(Block);
  }

  Value *load(AllocaInst *Variable) { return B.CreateLoad(Variable->getAllocatedType(), Variable); }

  const Bundle *bundleEndingWith(const PHINode &Phi) const {
    const Bundle *Own = Plan.bundles().of(&Phi);
    return Own && Own->Last == &Phi ? Own : nullptr;
  }

  void resetVariables(BasicBlock *Block) {
    for (PHINode &Phi : Block->phis()) {
      const Shape S = L.Shapes(&Phi);
      const auto Fresh = [&](Type *Ty) {
        AllocaInst *Variable = L.newVariable(Ty);
        B.CreateStore(PoisonValue::get(Ty), Variable);
        return Variable;
      };
      Phis[&Phi] = {S.hasStride() ? Fresh(Phi.getType()) : nullptr,
                    S.isScalar() ? nullptr : Fresh(L.wide(Phi.getType()))};
      if (const Bundle *Own = bundleEndingWith(Phi))
        BundledPhis[Own] = Fresh(FixedVectorType::get(Phi.getType(), L.Width * Own->Members.size()));
    }
    if (isDirectChild(Block) || Graph.Loops.isLoopHeader(Block))
      return;
    const Arrival &Variables = Arrivals[Block] = {L.newVariable(L.wide(B.getInt1Ty())), L.newVariable(B.getInt1Ty())};
    B.CreateStore(Constant::getNullValue(L.wide(B.getInt1Ty())), Variables.Bits);
    B.CreateStore(B.getFalse(), Variables.Flag);
  }

  SmallVector<Value *, 2> takeEdgesTo(BasicBlock *Target, size_t Mark) {
    SmallVector<Value *, 2> Masks;
    const auto Take = [&](const Edge &Each) {
      if (Each.Target == Target)
        Masks.push_back(Each.Bits);
      return Each.Target == Target;
    };
    Pending.erase(std::remove_if(Pending.begin() + Mark, Pending.end(), Take), Pending.end());
    return Masks;
  }

  void emitIf(Value *Condition, function_ref<void()> Body, MDNode *Weights = nullptr) {
    BasicBlock *Then = L.newBlock(), *After = L.newBlock();
    B.CreateCondBr(Condition, Then, After, Weights);
    B.SetInsertPoint(Then);
    Body();
    B.CreateBr(After);
    B.SetInsertPoint(After);
  }

  /// Whether the source said that hardly any work-item comes here.
  static bool isRare(BasicBlock *Block) {
    const BasicBlock *From = Block->getSinglePredecessor();
    uint64_t IfTrue = 0, IfFalse = 0;
    if (!From || !extractBranchWeights(*From->getTerminator(), IfTrue, IfFalse))
      return false;
    return From->getTerminator()->getSuccessor(0) == Block ? IfTrue * 100 < IfFalse : IfFalse * 100 < IfTrue;
  }

  bool runsWithoutGuard(BasicBlock *Block) {
    // A uniform branch would be taken on what no lane has computed.
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (AfterBlock.contains(Block) || isRare(Block) ||
        (Branch && Branch->isConditional() && L.Shapes(Branch->getCondition()).isUniform()))
      return false;
    for (BasicBlock *Next : successors(Block))
      if (Graph.Loops.isLoopHeader(Next) && !L.Shapes.isDivergent(Graph.Loops.getLoopFor(Next)))
        return false;
    unsigned Total = 0;
    for (Instruction &I : *Block) {
      const std::optional<unsigned> Cost = I.isTerminator() ? 0 : costWithoutGuard(L, Plan, I);
      if (!Cost)
        return false;
      Total += *Cost;
    }
    return Total <= UnguardedBudget;
  }

  /// Masks cost most in memory accesses, so code with those gets a copy without any.
  bool isWorthCopying(const Subtree &Code, unsigned Copies) const {
    return Copies > 0 && Code.Accesses > 0 && Code.Instructions <= L.Work.Effort.LargestCopied;
  }

  /// Null unless that takes no mask to find out.
  Value *allLanesSurelyEnter(BasicBlock *Block, Mask Before) {
    if (!Before.isFull() || !isDirectChild(Block))
      return nullptr;
    auto *Branch = cast<BranchInst>(Block->getSinglePredecessor()->getTerminator());
    return Branch->isConditional() ? allLanesSurelyTake(L, *Branch, Branch->getSuccessor(1) == Block) : nullptr;
  }

  /// Bits are those of the lanes in Before that come here.
  void emitMasked(BasicBlock *Block, Value *Bits, Mask Before, unsigned Copies) {
    const bool IsCheap = runsWithoutGuard(Block), Rare = isRare(Block);
    const auto Masked = [&] {
      if (IsCheap)
        return emitTree(Block, {Bits, /*MayBeEmpty=*/true}, 0);
      emitIf(
          L.any(Bits), [&] { emitTree(Block, {Bits}, 0); },
          Rare ? MDBuilder(B.getContext()).createUnlikelyBranchWeights() : nullptr);
    };
    // In a loop, the masks of a cheap block are mostly hoisted, and a branch would cost more.
    const bool StaysStraight = IsCheap && (!L.Work.Effort.Speculates || Graph.Loops.getLoopFor(Block));
    if (Rare || StaysStraight || !isWorthCopying(Subtrees[Block], Copies))
      return Masked();
    Value *AllCome = allLanesSurelyEnter(Block, Before);
    if (!AllCome && IsCheap)
      return Masked();
    emitEither(AllCome ? AllCome : L.all(Bits), [&] { emitTree(Block, L.full(), Copies - 1); }, Masked);
  }

  void emitEither(Value *Condition, function_ref<void()> Likely, function_ref<void()> Otherwise) {
    L.ifElse(
        Condition, [&]() -> Value * { return Likely(), nullptr; }, [&]() -> Value * { return Otherwise(), nullptr; });
  }

  void emitLoop(Loop &Whole, Mask Active, unsigned Copies) {
    AllocaInst *Live = L.Shapes.isDivergent(&Whole) ? L.newVariable(Active.Bits->getType()) : nullptr;
    BasicBlock *Header = L.newBlock("loop"), *End = L.newBlock();
    Open[&Whole] = {Active, Header, End, Live};
    if (Live)
      B.CreateStore(Active.Bits, Live);
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    if (Live) {
      L.Work.remark(*Whole.getHeader()->getTerminator(), "lanes leave this loop at different times");
      emitDivergentBody(Whole, load(Live), Copies);
      B.CreateBr(End);
    } else {
      // Every path through the body jumps to the header or to the end.
      emitTree(Whole.getHeader(), Active, Copies, /*AsLoopBody=*/true);
      B.CreateUnreachable();
    }
    B.SetInsertPoint(End);
    Pending.append(Open[&Whole].Jumps);
  }

  void emitDivergentBody(Loop &Whole, Value *Live, unsigned Copies) {
    Subtree Body;
    for (BasicBlock *Block : Whole.blocks())
      for (Instruction &I : *Block) {
        const AccessGroup *Group = Plan.groupOf(&I);
        ++Body.Instructions;
        Body.Accesses += Group && (Group->First.Stride || !Group->Distances.empty());
      }
    const auto Emit = [&](Mask Active) { emitTree(Whole.getHeader(), Active, 0, /*AsLoopBody=*/true); };
    if (Whole.isInnermost() && isWorthCopying(Body, Copies))
      emitEither(L.all(Live), [&] { Emit(L.full()); }, [&] { Emit({Live}); });
    else
      Emit({Live});
  }

  void emitBlock(BasicBlock &Block, Mask Active, unsigned Copies) {
    if (Active.isFull())
      L.Unmasked.insert(&Block);
    else
      L.Unmasked.erase(&Block);
    for (Instruction &I : drop_end(Block)) {
      if (auto *Phi = dyn_cast<PHINode>(&I)) {
        if (AllocaInst *Variable = Phis[Phi].Scalar)
          L.setScalar(Phi, load(Variable));
        if (AllocaInst *Variable = Phis[Phi].Vector)
          L.setVector(Phi, load(Variable));
        if (const Bundle *Own = bundleEndingWith(*Phi))
          setBundled(L, *Own, load(BundledPhis[Own]));
      } else if (!Known.contains(&I)) {
        emitInstruction(L, Plan, I, Active);
      }
    }
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Branch) {
      if (Result)
        giveResult(Block.getTerminator()->getOperand(0));
      return;
    }
    B.SetCurrentDebugLocation(Branch->getDebugLoc());
    if (Branch->isUnconditional())
      return emitEdge(Block, Branch->getSuccessor(0), Active);
    if (L.Shapes(Branch->getCondition()).isUniform())
      return emitUniformBranch(*Branch, Active, Copies);
    for (const unsigned Way : {0, 1})
      if (L.Work.Effort.Speculates && isGuard(*Branch, Way))
        return emitGuard(*Branch, Way, Active);
    Value *Taken = L.vector(Branch->getCondition());
    std::array Edges = {std::pair(Branch->getSuccessor(0), Taken),
                        std::pair(Branch->getSuccessor(1), B.CreateNot(Taken))};
    // A back edge jumps, so it comes last.
    if (Graph.Loops.isLoopHeader(Edges[0].first))
      std::swap(Edges[0], Edges[1]);
    for (auto [Target, Condition] : Edges) {
      // A plain `and` would let an inactive lane's poison through.
      Value *Bits = Active.isFull() ? Condition : B.CreateLogicalAnd(Active.Bits, Condition);
      emitEdge(Block, Target, {Bits, /*MayBeEmpty=*/true});
    }
  }

  void giveResult(Value *V) {
    B.CreateStore(L.Width == 1 ? B.CreateAggregateCast(L.scalar(V), Result->getAllocatedType()) : L.vector(V), Result);
  }

  /// Whether the branch takes this way to a checked access, and the other only to report a fault.
  bool isGuard(BranchInst &Branch, unsigned Way) {
    constexpr size_t LargestAccess = 100;
    BasicBlock *Access = Branch.getSuccessor(Way), *Fault = Branch.getSuccessor(1 - Way);
    return L.Work.Key.Checks != 0 && isRare(Fault) && isDirectChild(Access) && isDirectChild(Fault) &&
           Subtrees[Access].Instructions <= LargestAccess && !AfterBlock.contains(Fault) &&
           any_of(*Fault, [](Instruction &I) { return calleeName(I) == HostCall; });
  }

  /// Where all lanes pass, the access is the same as without a guard.
  void emitGuard(BranchInst &Branch, unsigned Way, Mask Active) {
    const auto Take = [&](unsigned Index, Mask Some) {
      emitEdge(*Branch.getParent(), Branch.getSuccessor(Index), Some);
      Pending.pop_back();
      emitTree(Branch.getSuccessor(Index), Some, 0);
    };
    BasicBlock *Quick = L.newBlock(), *Slow = L.newBlock(), *After = L.newBlock();
    B.CreateCondBr(allLanesTake(L, Branch, Way, Active), Quick, Slow,
                   MDBuilder(B.getContext()).createLikelyBranchWeights());
    B.SetInsertPoint(Quick);
    Take(Way, Active);
    B.CreateBr(After);
    B.SetInsertPoint(Slow);
    Value *Taken = L.vector(Branch.getCondition());
    for (const unsigned Index : {0, 1}) {
      Value *Bits = B.CreateLogicalAnd(Active.Bits, Index == 0 ? Taken : B.CreateNot(Taken));
      emitIf(L.any(Bits), [&] { Take(Index, {Bits}); });
    }
    B.CreateBr(After);
    B.SetInsertPoint(After);
  }

  void emitUniformBranch(BranchInst &Branch, Mask Active, unsigned Copies) {
    BasicBlock *Arms[] = {L.newBlock(), L.newBlock()}, *After = L.newBlock();
    B.CreateCondBr(L.scalar(Branch.getCondition()), Arms[0], Arms[1], Branch.getMetadata(LLVMContext::MD_prof));
    for (unsigned Index = 0; Index < 2; ++Index) {
      BasicBlock *Target = Branch.getSuccessor(Index);
      B.SetInsertPoint(Arms[Index]);
      emitEdge(*Branch.getParent(), Target, Active);
      if (isDirectChild(Target)) {
        Pending.pop_back();
        emitTree(Target, Active, Copies);
      }
      B.CreateBr(After);
    }
    B.SetInsertPoint(After);
  }

  void assignPhis(BasicBlock &From, BasicBlock *To, Mask Active, bool KeepsOtherLanes) {
    for (PHINode &Phi : To->phis()) {
      Value *Incoming = Phi.getIncomingValueForBlock(&From);
      const auto [Scalar, Vector] = Phis[&Phi];
      const bool Blends = KeepsOtherLanes && !Active.isFull();
      if (Scalar)
        B.CreateStore(
            Blends ? B.CreateSelect(L.any(Active.Bits), L.scalar(Incoming), load(Scalar)) : L.scalar(Incoming), Scalar);
      if (Vector)
        B.CreateStore(Blends ? L.blend(Active.Bits, L.vector(Incoming), load(Vector)) : L.vector(Incoming), Vector);
      if (const Bundle *Own = bundleEndingWith(Phi)) {
        Value *All = bundled(L, Plan.bundles(), Own->incomingFrom(&From));
        Value *Bits = B.CreateShuffleVector(Active.Bits, createReplicatedMask(Own->Members.size(), L.Width));
        B.CreateStore(Blends ? B.CreateSelect(Bits, All, load(BundledPhis[Own])) : All, BundledPhis[Own]);
      }
    }
  }

  /// Whether the blends on an edge to the block cost more than a test that any lane takes it.
  bool isWorthTesting(BasicBlock &To) const {
    uint64_t Bits = 0;
    for (const PHINode &Phi : To.phis())
      Bits += L.Shapes(&Phi).isScalar() ? 0 : To.getDataLayout().getTypeSizeInBits(Phi.getType()) * L.Width;
    return Bits > UntestedBlends * L.Work.Costs.RegisterBits;
  }

  /// Leaves the builder in a block that nothing reaches.
  void jumpTo(BasicBlock *Target) {
    B.CreateBr(Target);
    B.SetInsertPoint(L.newBlock());
  }

  void emitEdge(BasicBlock &From, BasicBlock *To, Mask Active) {
    const Loop *Around = Graph.Loops.getLoopFor(&From);
    if (Around && To == Around->getHeader()) {
      // Lanes that have left keep their values in the phis of the exits.
      assignPhis(From, To, Active, /*KeepsOtherLanes=*/false);
      if (AllocaInst *Live = Open[Around].Live)
        B.CreateStore(Active.Bits, Live);
      // The latch is the loop's last block, so no lane waits within it.
      if (!Active.MayBeEmpty)
        return jumpTo(Open[Around].Header);
      BasicBlock *Finished = L.newBlock();
      B.CreateCondBr(L.any(Active.Bits), Open[Around].Header, Finished,
                     MDBuilder(B.getContext()).createBranchWeights(15, 1));
      B.SetInsertPoint(Finished);
      return;
    }
    // All lanes leave a uniform loop together, so nothing waits within it.
    OpenLoop *Left = nullptr;
    for (; Around && !Around->contains(To) && !L.Shapes.isDivergent(Around); Around = Around->getParentLoop())
      Left = &Open[Around];
    if (Left)
      Active = Left->Entered;
    if (Active.MayBeEmpty && isWorthTesting(*To))
      emitIf(L.any(Active.Bits), [&] { assignPhis(From, To, Active, /*KeepsOtherLanes=*/true); });
    else
      assignPhis(From, To, Active, L.Shapes.isJoin(To) || Active.MayBeEmpty);
    if (!isDirectChild(To) && !Graph.Loops.isLoopHeader(To)) {
      const Arrival &Variables = Arrivals[To];
      B.CreateStore(B.CreateOr(load(Variables.Bits), Active.Bits), Variables.Bits);
      B.CreateStore(B.getTrue(), Variables.Flag);
    }
    (Left ? static_cast<SmallVectorImpl<Edge> &>(Left->Jumps) : Pending).push_back({To, Active.Bits});
    if (Left)
      jumpTo(Left->End);
  }

  Lanes &L;
  IRBuilder<> &B;
  const Structure &Graph;
  const AccessPlan &Plan;
  const Widener::Bindings &Known;
  DenseMap<const BasicBlock *, SmallVector<BasicBlock *, 2>> AfterBlock;
  DenseMap<const Loop *, SmallVector<BasicBlock *, 2>> AfterLoop;
  DenseMap<const BasicBlock *, Subtree> Subtrees;
  DenseMap<const BasicBlock *, Arrival> Arrivals;
  DenseMap<const PHINode *, PhiVariables> Phis;
  DenseMap<const Bundle *, AllocaInst *> BundledPhis;
  DenseMap<const Loop *, OpenLoop> Open;
  /// The edges that have been emitted to blocks that have not.
  SmallVector<Edge> Pending;
};

} // namespace

Widener::Widener(Function &Region, const Packing &Lanes, Job &Work)
    : Width(Lanes.Width), Work(Work), Graph(Region), Shapes(Graph, Lanes),
      Plan(std::make_unique<AccessPlan>(Graph, Shapes, Width, Work)) {
  Plan->explain(Work);
}

Widener::Widener(Function &Routine, unsigned Width, ArrayRef<Shape> Parameters, Job &Work)
    : Width(Width), Work(Work), Graph(Routine), Shapes(Graph, Width, Parameters),
      Plan(std::make_unique<AccessPlan>(Graph, Shapes, Width, Work)) {
  Plan->explain(Work);
}

Widener::~Widener() = default;

Value *Widener::emit(IRBuilder<> &B, const Bindings &Known, Value *Active, bool MayDuplicate, Value *Wanted) const {
  Lanes L(B, Width, Shapes, Work);
  for (auto [V, Form] : Known) {
    if (Shapes(V).isVarying())
      L.setVector(V, Form);
    else
      L.setScalar(V, Form);
  }
  const unsigned Copies = MayDuplicate && Work.allows(Rule::AllLanesOn) ? Work.Effort.NestedCopies : 0;
  ControlFlowEmitter(L, Graph, *Plan, Known).emitTree(&Graph.F.getEntryBlock(), {Active}, Copies);
  return L.scalar(Wanted);
}

void Widener::emitWithReturn(Lanes &L, Value *Active) const {
  const Bindings None;
  ControlFlowEmitter Emitter(L, Graph, *Plan, None);
  Type *Result = L.B.getCurrentFunctionReturnType();
  Emitter.Result = Result->isVoidTy() ? nullptr : L.newVariable(Result);
  const bool MayDuplicate = Mask{Active}.isFull() && Work.allows(Rule::AllLanesOn);
  Emitter.emitTree(&Graph.F.getEntryBlock(), {Active}, MayDuplicate ? Work.Effort.NestedCopies : 0);
  L.B.Insert(ReturnInst::Create(L.B.getContext(), Emitter.Result ? L.B.CreateLoad(Result, Emitter.Result) : nullptr));
}

} // namespace weft::compiler
