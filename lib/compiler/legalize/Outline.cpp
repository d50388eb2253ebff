// Most of LLVM's code generator takes quadratic time in the size of a function, so a large one is cut into pieces.
#include "weft/compiler/legalize/Legalize.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <set>

using namespace llvm;

namespace weft::compiler {
namespace {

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
  const auto IsLarge = [&] { return F.getInstructionCount() > 2 * Size; };
  if (!IsLarge() || !Work.allows(Rule::Outline) || describesVariables(F))
    return;
  splitLongBlocks(F, Size / 2);
  promoteVariables(F);
  Run.prune(F);
  EliminateUnreachableBlocks(F);
  if (!IsLarge())
    return;

  unsigned Pieces = 0;
  const CodeExtractorAnalysisCache Cache(F);
  for (const Piece &Blocks : Partition(F, Size).pieces())
    if (Function *Body = extract(Blocks, Cache))
      Body->setName(F.getName() + "." + Twine(Pieces++));
  Work.remark("the code is cut into " + Twine(Pieces + 1) + " functions");
}

} // namespace weft::compiler
