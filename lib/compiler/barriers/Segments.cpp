// Where the regions in which work-items may wait are cut further.
#include "Cuts.h"
#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/ir/Waits.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

using Blocks = SetVector<BasicBlock *>;

bool needsSubGroup(const Instruction &I) {
  const std::optional<Collective> Call = asCollective(I);
  return Call && Call->Among == Collective::Scope::Lane && calleeName(I) != PresentBallot;
}

class SegmentCuts {
public:
  SegmentCuts(Function &Kernel, Cuts &Places) : Kernel(Kernel), Places(Places) {}

  void place() {
    for (Instruction *I : to_vector(make_pointer_range(instructions(Kernel))))
      if (isWait(*I))
        cutBefore(std::next(I->getIterator()));
    AfterWaits = spread(Starts, [](BasicBlock *Block) { return successors(Block); });
    cutBeforeSubGroupFunctions();
    cutWhereLanesMeet();

    Blocks Staggered = spread(AfterWaits, [](BasicBlock *Block) { return predecessors(Block); });
    Staggered = spread(Staggered, [](BasicBlock *Block) { return successors(Block); });
    Places.Staggered.insert_range(Staggered);
    for (const Structure Graph(Kernel); BasicBlock *Block : Graph.Order)
      if (Starts.contains(Block)) {
        Places.Starts.insert(Block);
        Places.SegmentNumbers.push_back(2 * Graph.position(Block) + (Gathering.contains(Block) ? Segment::Gathers : 0));
      }
  }

private:
  BasicBlock *cutBefore(BasicBlock::iterator First) {
    BasicBlock *Start = First->getParent()->splitBasicBlock(First);
    Starts.insert(Start);
    AfterWaits.insert(Start);
    return Start;
  }

  /// Adds all that the edges lead to, but for those that cross from one region to another.
  template <class Edges> Blocks spread(Blocks Reached, Edges Neighbours) const {
    const auto Crosses = [&](BasicBlock *From, BasicBlock *To) {
      return From->getSingleSuccessor() == To && Places.Starts.contains(To);
    };
    for (size_t Index = 0; Index < Reached.size(); ++Index)
      for (BasicBlock *Block = Reached[Index]; BasicBlock *Other : Neighbours(Block))
        if (!Crosses(Block, Other) && !Crosses(Other, Block))
          Reached.insert(Other);
    return Reached;
  }

  /// Lanes must also meet at the end of each round around such a function, or they would reach it in different rounds.
  void cutBeforeSubGroupFunctions() {
    const Structure Graph(Kernel);
    SetVector<Instruction *> Meetings, Ends;
    for (BasicBlock *Block : AfterWaits)
      if (const auto First = find_if(*Block, needsSubGroup); First != Block->end()) {
        Meetings.insert(&*First);
        for (const Loop *L = Graph.Loops.getLoopFor(Block); L; L = L->getParentLoop())
          if (AfterWaits.contains(L->getLoopLatch()))
            Ends.insert(L->getLoopLatch()->getTerminator());
      }
    for (Instruction *I : concat<Instruction *const>(Meetings, Ends))
      Gathering.insert(cutBefore(I->getIterator()));
  }

  void cutWhereLanesMeet() {
    const Structure Graph(Kernel);
    // Lanes go round such a loop and leave it in different segments, or at different times.
    SmallPtrSet<const Loop *, 8> CutLoops;
    for (BasicBlock *Start : Starts)
      for (const Loop *L = Graph.Loops.getLoopFor(Start); L; L = L->getParentLoop())
        CutLoops.insert(L);
    // The segment in which lanes leave each block; null for the start of a region.
    DenseMap<const BasicBlock *, const BasicBlock *> SegmentOf;
    SmallVector<BasicBlock *> Meetings;
    for (BasicBlock *Block : Graph.Order) {
      if (!AfterWaits.contains(Block))
        continue;
      SmallPtrSet<const BasicBlock *, 2> Sources;
      bool CrossesCutLoop = false;
      for (BasicBlock *From : predecessors(Block)) {
        const Loop *L = Graph.Loops.getLoopFor(From);
        const bool IsBackEdge = Graph.position(From) >= Graph.position(Block);
        if (!IsBackEdge)
          Sources.insert(SegmentOf.lookup(From));
        for (; L && !L->contains(Block); L = L->getParentLoop())
          CrossesCutLoop |= CutLoops.contains(L);
        CrossesCutLoop |= IsBackEdge && CutLoops.contains(L);
      }
      // What comes before a WaitCall is only the stall's own test, and may be in several segments.
      const bool EndsInWait = Block->size() > 1 && isWait(*Block->getTerminator()->getPrevNode());
      const bool Meets = (Sources.size() > 1 || CrossesCutLoop) && !EndsInWait && !Starts.contains(Block) &&
                         !isa<ReturnInst>(Block->getFirstNonPHIIt());
      SegmentOf[Block] = Meets || Starts.contains(Block) ? Block : *Sources.begin();
      if (Meets)
        Meetings.push_back(Block);
    }
    for (BasicBlock *Block : Meetings)
      cutBefore(Block->getFirstNonPHIIt());
  }

  Function &Kernel;
  Cuts &Places;
  Blocks Starts, Gathering;
  Blocks AfterWaits; ///< All that may run after a WaitCall, in its region.
};

} // namespace

void placeSegmentCuts(Function &Kernel, Cuts &Places) { SegmentCuts(Kernel, Places).place(); }

} // namespace weft::compiler
