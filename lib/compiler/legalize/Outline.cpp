// Most of LLVM's code generator takes quadratic time in the size of a function, so a large one is cut into pieces.
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/legalize/Legalize.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <set>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr size_t LargestOfPlainBlocks = 8000;
/// InstCombine copies a phi of constants for each comparison with it.
constexpr unsigned ManyEdges = 64;

/// The cost of this follows each variable's lifetime; that of LLVM's own promotion, the size of the whole function.
void promoteVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  for (AllocaInst *Variable : Variables) {
    const auto Accesses = to_vector(map_range(Variable->users(), CastTo<Instruction>));
    SSAUpdater Updater;
    LoadAndStorePromoter(SmallVector<const Instruction *>(Accesses.begin(), Accesses.end()), Updater).run(Accesses);
    Variable->eraseFromParent();
  }
}

void splitLongBlocks(Function &F, size_t Longest) {
  // From the end, so that no split moves what an earlier one has moved.
  SmallVector<Instruction *> Starts;
  for (BasicBlock &Block : drop_begin(F))
    for (auto [Index, I] : enumerate(make_range(Block.getFirstNonPHIIt(), Block.end())))
      if (Index > 0 && Index % Longest == 0)
        Starts.push_back(&I);
  for (Instruction *Start : reverse(Starts))
    Start->getParent()->splitBasicBlock(Start);
}

using Piece = SmallVector<BasicBlock *>;

/// Finds sets of blocks with one entry each. A loop that fits a piece is never cut, since calls would slow it.
class Partition {
public:
  Partition(Function &F, size_t Size) : Size(Size), Loops(DominatorTree(F)) {
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
      Positions[Block] = Order.size();
      Order.push_back(Block);
    }
    for (const Loop *L : Loops.getLoopsInPreorder()) {
      size_t Instructions = 0;
      for (const BasicBlock *Block : L->blocks())
        Instructions += Block->size();
      if (Instructions <= 2 * Size)
        SmallLoops.insert(L);
    }
  }

  std::vector<Piece> pieces() {
    std::vector<Piece> Result;
    for (BasicBlock *Start : drop_begin(Order))
      if (Piece Blocks; !Owners.contains(Start) && grow(Start, Blocks) >= Size / 4)
        Result.push_back(std::move(Blocks));
    return Result;
  }

private:
  /// The blocks that stay together with this one.
  ArrayRef<BasicBlock *> unitAt(BasicBlock *const &Block) const {
    const Loop *L = Loops.getLoopFor(Block);
    return SmallLoops.contains(L) ? L->getBlocks() : ArrayRef(Block);
  }

  /// Takes what is entered from the piece alone, and prefers to stop where one way leads on. Returns the size.
  size_t grow(BasicBlock *Start, Piece &Blocks) {
    std::set<unsigned> Frontier = {Positions[Start]};
    const auto MayJoin = [&](unsigned Position) {
      BasicBlock *Block = Order[Position];
      const Loop *L = Loops.getLoopFor(Block);
      return !Owners.contains(Block) && !succ_empty(Block) && all_of(predecessors(Block), [&](BasicBlock *From) {
        return Block == Start || Owners.lookup(From) == Start || (SmallLoops.contains(L) && L->contains(From));
      });
    };
    size_t Instructions = 0;
    while (Instructions < (Frontier.size() > 1 ? 2 * Size : Size)) {
      const auto Next = find_if(Frontier, MayJoin);
      if (Next == Frontier.end())
        break;
      const ArrayRef<BasicBlock *> Unit = unitAt(Order[*Next]);
      Frontier.erase(Next);
      for (BasicBlock *Block : Unit) {
        Owners[Block] = Start;
        Blocks.push_back(Block);
        Instructions += Block->size();
      }
      for (BasicBlock *Block : Unit)
        for (BasicBlock *Successor : successors(Block))
          if (Owners.lookup(Successor) != Start)
            Frontier.insert(Positions[Successor]);
    }
    return Instructions;
  }

  size_t Size;
  LoopInfo Loops;
  SmallPtrSet<const Loop *, 16> SmallLoops;
  std::vector<BasicBlock *> Order;
  DenseMap<const BasicBlock *, unsigned> Positions;
  DenseMap<const BasicBlock *, const BasicBlock *> Owners; ///< The start of each block's piece.
};

/// Where a value must be at hand for this use.
Instruction *placeOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  return isa<PHINode>(User) ? cast<PHINode>(User)->getIncomingBlock(U)->getTerminator() : User;
}

/// Memory for values that would not fit in registers. Otherwise each would be an argument or a result of a call, and
/// the code that moves them all would be one large block that no piece holds.
class SharedFrame {
public:
  explicit SharedFrame(Function &F)
      : B(&F.getEntryBlock(), F.getEntryBlock().begin()), Frame(B.CreateAlloca(B.getInt8Ty(), B.getInt64(0))) {}

  void demote(PHINode &Phi) {
    const Slot Place = newSlot(Phi.getType());
    for (auto [Incoming, From] : zip_equal(Phi.incoming_values(), Phi.blocks()))
      store(Incoming, Place, From->getTerminator()->getIterator());
    Phi.replaceAllUsesWith(load(Place, Phi.getParent()->getFirstInsertionPt()));
    Phi.eraseFromParent();
  }

  /// Makes these uses read the value from the frame, once in each block.
  void pass(Instruction &Source, ArrayRef<Use *> Uses) {
    const Slot Place = newSlot(Source.getType());
    store(&Source, Place, *Source.getInsertionPointAfterDef());
    MapVector<BasicBlock *, SmallVector<Use *, 2>> ByBlock;
    for (Use *U : Uses)
      ByBlock[placeOf(*U)->getParent()].push_back(U);
    for (const auto &InBlock : make_second_range(ByBlock)) {
      const Use *First = *min_element(InBlock, [](Use *A, Use *B) { return placeOf(*A)->comesBefore(placeOf(*B)); });
      Value *Copy = load(Place, placeOf(*First)->getIterator());
      for (Use *U : InBlock)
        *U = Copy;
    }
  }

  bool isUsed() const { return Bytes != 0; }

  /// Tells each piece that nothing else reaches the frame.
  void finish() {
    if (!isUsed()) {
      Frame->eraseFromParent();
      return;
    }
    Frame->setOperand(0, B.getInt64(Bytes));
    for (const Use &U : Frame->uses())
      if (const auto *Call = dyn_cast<CallInst>(U.getUser()))
        Call->getCalledFunction()->addParamAttrs(U.getOperandNo(), AttrBuilder(B.getContext())
                                                                       .addAttribute(Attribute::NoAlias)
                                                                       .addDereferenceableAttr(Bytes)
                                                                       .addAlignmentAttr(Frame->getAlign()));
  }

private:
  struct Slot {
    Type *Ty;
    uint64_t Offset;
    Align Alignment;
  };

  Slot newSlot(Type *Ty) {
    const DataLayout &Layout = Frame->getDataLayout();
    const Align Alignment = std::min(Layout.getPrefTypeAlign(Ty), Align(64));
    const uint64_t Offset = alignTo(Bytes, Alignment);
    Bytes = Offset + Layout.getTypeAllocSize(Ty);
    Frame->setAlignment(std::max(Frame->getAlign(), Alignment));
    return {Ty, Offset, Alignment};
  }

  Value *addressOf(const Slot &Place, BasicBlock::iterator Before) {
    B.SetInsertPoint(Before);
    return B.CreateInBoundsPtrAdd(Frame, B.getInt64(Place.Offset));
  }
  Value *load(const Slot &Place, BasicBlock::iterator Before) {
    return B.CreateAlignedLoad(Place.Ty, addressOf(Place, Before), Place.Alignment);
  }
  void store(Value *V, const Slot &Place, BasicBlock::iterator Before) {
    B.CreateAlignedStore(V, addressOf(Place, Before), Place.Alignment);
  }

  IRBuilder<> B;
  AllocaInst *Frame;
  uint64_t Bytes = 0;
};

void demoteCrowdedPhis(Function &F, size_t Most, SharedFrame &Frame) {
  for (BasicBlock &Block : F)
    if (hasNItemsOrMore(Block.phis(), Most))
      for (PHINode *Phi : to_vector(make_pointer_range(Block.phis())))
        Frame.demote(*Phi);
}

/// Values go through the frame if they enter or leave a piece that very many do.
void passCrowdsInFrame(Function &F, ArrayRef<Piece> Pieces, SharedFrame &Frame) {
  constexpr size_t Crowd = 64;
  DenseMap<const BasicBlock *, const Piece *> Owners;
  for (const Piece &Blocks : Pieces)
    for (const BasicBlock *Block : Blocks)
      Owners[Block] = &Blocks;
  const auto UserOf = [&](const Use *U) { return Owners.lookup(placeOf(*U)->getParent()); };
  MapVector<Instruction *, SmallVector<Use *, 2>> Crossing;
  DenseMap<const Piece *, SmallPtrSet<const Value *, 8>> Crossed;
  for (Instruction &I : instructions(F))
    for (Use &U : I.uses())
      if (const Piece *Source = Owners.lookup(I.getParent()); Source != UserOf(&U) && !isa<AllocaInst>(I)) {
        Crossing[&I].push_back(&U);
        for (const Piece *Each : {Source, UserOf(&U)})
          Crossed[Each].insert(&I);
      }
  const auto IsCrowded = [&](const Piece *Each) { return Each && Crossed[Each].size() > Crowd; };
  for (auto &[Source, Uses] : Crossing) {
    if (!IsCrowded(Owners.lookup(Source->getParent())))
      erase_if(Uses, [&](const Use *U) { return !IsCrowded(UserOf(U)); });
    if (!Uses.empty())
      Frame.pass(*Source, Uses);
  }
}

/// LLVM walks all uses of each value that enters a piece, so one that is used all over gets a stand-in meanwhile.
Function *extract(const Piece &Blocks, const CodeExtractorAnalysisCache &Cache) {
  constexpr unsigned ManyUses = 32;
  const SmallPtrSet<const BasicBlock *, 32> Inside(from_range, Blocks);
  BasicBlock &Entry = Blocks.front()->getParent()->getEntryBlock();
  MapVector<Value *, Instruction *> StandIns;
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      for (Use &Operand : I.operands()) {
        const auto *Source = dyn_cast<Instruction>(Operand);
        const bool Enters = Source ? !Inside.contains(Source->getParent()) : isa<Argument>(Operand);
        if (Enters && !StandIns.contains(Operand) && Operand->hasNUsesOrMore(ManyUses))
          StandIns[Operand] = new FreezeInst(Operand, "", Entry.getTerminator()->getIterator());
        if (Instruction *StandIn = StandIns.lookup(Operand))
          Operand = StandIn;
      }
  Function *Body = CodeExtractor(Blocks).extractCodeRegion(Cache);
  for (auto [Original, StandIn] : StandIns) {
    StandIn->replaceAllUsesWith(Original);
    StandIn->eraseFromParent();
  }
  return Body;
}

/// A debugger must find all of a kernel's variables in one frame.
bool describesVariables(const Function &F) {
  return F.getSubprogram() && F.getSubprogram()->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

} // namespace

void outlinePieces(Function &F, Passes &Run, Job &Work) {
  const size_t Size = Work.Effort.PieceSize;
  // Plain blocks compile in linear time for longer, and their branches skip most of what a call would pass.
  const auto IsPlain = [&](const BasicBlock &Block) {
    return Block.size() <= Size && !Block.hasNPredecessorsOrMore(ManyEdges);
  };
  const size_t Largest = all_of(F, IsPlain) ? std::max(2 * Size, LargestOfPlainBlocks) : 2 * Size;
  const auto IsLarge = [&] { return F.getInstructionCount() > Largest; };
  if (!IsLarge() || !Work.allows(Rule::Outline) || describesVariables(F))
    return;
  splitLongBlocks(F, Size / 2);
  promoteVariables(F);
  Run.prune(F);
  EliminateUnreachableBlocks(F);
  if (!IsLarge())
    return;

  SharedFrame Frame(F);
  demoteCrowdedPhis(F, Size / 4, Frame);
  // Accesses of the frame make the pieces several times as large, so they are cut once more.
  std::vector<Piece> Cut;
  for (unsigned Round = 0; Round == 0 || (Round == 1 && Frame.isUsed()); ++Round) {
    splitLongBlocks(F, Size / 2);
    Cut = Partition(F, Size).pieces();
    passCrowdsInFrame(F, Cut, Frame);
  }

  unsigned Pieces = 0;
  const CodeExtractorAnalysisCache Cache(F);
  for (const Piece &Blocks : Cut)
    if (Function *Body = extract(Blocks, Cache))
      Body->setName(F.getName() + "." + Twine(Pieces++));
  Frame.finish();
  Work.remark("the code is cut into " + Twine(Pieces + 1) + " functions");
}

} // namespace weft::compiler
