// A loop that strides far in each round, but densely from one work-item to the next, wastes most of each page and
// defeats the prefetcher. Letting all work-items of a tile take a few rounds in turn makes it a walk along rows.
#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/plan/Plan.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr int64_t FarBytes = 1024;
constexpr unsigned FewestRounds = 24;
/// The streams that the CPU's prefetcher follows with ease.
constexpr unsigned MostStreams = 8;

/// How many rounds a work-item should take in one turn, or 0 if the loop is best left whole.
unsigned roundsInTurn(const Loop &L, const ShapeAnalysis &Shapes, unsigned Width, ScalarEvolution &Evolution) {
  if (const unsigned Most = Evolution.getSmallConstantMaxTripCount(&L); Most && Most < FewestRounds)
    return 0;
  SmallVector<Address, 4> Streams;
  unsigned Work = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Work += Shapes(&I).isVarying() && !isa<PHINode>(I);
      Value *Pointer = getLoadStorePointerOperand(&I);
      if (!Pointer || Pointer->getType()->getPointerAddressSpace() != GlobalSpace)
        continue;
      const Address Place(Pointer, Shapes, Width, I.getDataLayout());
      const auto IsSameStream = [&](const Address &Other) {
        return Other.isNeighbourOf(Place) && std::abs(Other.Offset - Place.Offset) < FarBytes;
      };
      if (Place.IsShort && Place.Stride && *Place.Stride != 0 && std::abs(*Place.Stride) <= 16 &&
          Streams.size() < MostStreams && none_of(Streams, IsSameStream) &&
          std::abs(Place.stepIn(L, Evolution).value_or(FarBytes)) >= FarBytes)
        Streams.push_back(Place);
    }
  if (Streams.empty())
    return 0;
  const unsigned Rounds = Shapes.isDivergent(&L) || !L.isInnermost() ? 1 : bit_floor(MostStreams / Streams.size());
  // Each turn loads and stores what the loop carries.
  const unsigned Carried =
      count_if(L.getHeader()->phis(), [&](const PHINode &Phi) { return Shapes(&Phi).isVarying(); });
  return 3 * Carried <= Rounds * Work ? Rounds : 0;
}

void yieldEvery(Loop &L, unsigned Rounds) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch(), *Preheader = L.getLoopPreheader();
  IRBuilder<> B(Header, Header->getFirstNonPHIIt());
  if (Rounds > 1) {
    PHINode *Round = B.CreatePHI(B.getInt32Ty(), 2);
    Round->addIncoming(B.getInt32(0), Preheader);
    Round->addIncoming(B.CreateAnd(B.CreateAdd(Round, B.getInt32(1)), Rounds - 1), Latch);
    Value *Yields = B.CreateIsNull(Round);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(Yields, B.GetInsertPoint(), /*Unreachable=*/false));
  }
  B.CreateCall(Header->getModule()->getOrInsertFunction("weft.barrier", B.getVoidTy(), B.getInt32Ty()), B.getInt32(0));
}

} // namespace

bool interchangeLoop(Function &Kernel, Plan &Chosen, Job &Work) {
  if (!Chosen.Dissolved || !Work.allows(Rule::Interchange))
    return false;
  Structure Graph(Kernel);
  if (Graph.Loops.empty())
    return false;
  const ShapeAnalysis Shapes(Graph, Chosen.Lanes);
  LoopEvolution Evolution(Kernel, Graph.Dominators, Graph.Loops);
  // Only one loop: work-items that are not in it then run to their end, and need no place to wait.
  for (Loop *L : Graph.Loops) {
    if (followsManyLoops(*L, Graph.Loops))
      continue;
    const unsigned Rounds = roundsInTurn(*L, Shapes, Chosen.Lanes.Width, Evolution.Values);
    if (Rounds == 0)
      continue;
    Work.remark(*L->getHeader()->getTerminator(),
                "interchanged: work-items take turns of " + Twine(Rounds) + " in this loop");
    yieldEvery(*L, Rounds);
    // Rows that read the same memory share it while it is in the cache.
    const unsigned Across = Chosen.Lanes.Dimension == 0 ? 1 : 0;
    Chosen.Tile = {1, 1, 1};
    Chosen.Tile[Across] = asks(Kernel, Query::GlobalId, Across) ? 8 : 1;
    Chosen.Tile[Chosen.Lanes.Dimension] = 0;
    return true;
  }
  return false;
}

} // namespace weft::compiler
