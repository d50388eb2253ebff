#include "Chains.h"

#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/ir/Waits.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <cmath>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr unsigned SlotsPerCycle = 2;

/// In cycles, roughly.
unsigned latencyOf(const Instruction &I) {
  return isa<FPMathOperator>(I) || I.getOpcode() == Instruction::Mul ? 4 : isa<BinaryOperator>(I);
}

/// The cycles from a header's phi to its next value, if a load lies on the way, and else 0.
unsigned cyclesThroughLoads(const Structure &Graph, const Loop &L, const PHINode &Start) {
  constexpr unsigned LoadCycles = 8; // Some miss the first cache.
  struct Path {
    unsigned Cycles = 0;
    bool Loads = false;
  };
  DenseMap<const Value *, Path> Paths{{&Start, {}}};
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (Block == L.getHeader() && isa<PHINode>(I))
        continue;
      SmallVector<const Value *> Sources(I.operand_values());
      if (isa<PHINode>(I))
        Sources.push_back(Graph.Dominators[Block]->getIDom()->getBlock()->getTerminator());
      for (const Value *Source : Sources)
        if (Paths.contains(Source)) {
          const Path Before = Paths[Source];
          Path &Own = Paths[&I];
          Own.Cycles = std::max(Own.Cycles, Before.Cycles + (isa<LoadInst>(I) ? LoadCycles : latencyOf(I)));
          Own.Loads |= Before.Loads || isa<LoadInst>(I);
        }
    }
  const Path Round = Paths.lookup(Start.getIncomingValueForBlock(L.getLoopLatch()));
  return Round.Loads ? Round.Cycles : 0;
}

/// A short loop that tries an exchange again, or waits, goes round only where work-items get in each other's way.
bool isMostlyRunOnce(const Loop &L) {
  constexpr unsigned MostBlocks = 8, MostInstructions = 48;
  if (!L.isInnermost() || L.getNumBlocks() > MostBlocks)
    return false;
  unsigned Size = 0;
  bool Repeats = false;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (++Size > MostInstructions)
        return false;
      Repeats |= isa<AtomicCmpXchgInst>(I) || isWait(I);
    }
  return Repeats;
}

} // namespace

double weightOf(const LoopInfo &Loops, const BasicBlock &Block) {
  unsigned Depth = 0;
  for (const Loop *L = Loops.getLoopFor(&Block); L; L = L->getParentLoop())
    Depth += !isMostlyRunOnce(*L);
  return std::pow(8, std::min(Depth, 4U));
}

unsigned slotsOfLongestChain(ArrayRef<BasicBlock *> Blocks, const BasicBlock *Header) {
  DenseMap<const Value *, unsigned> Cycles;
  unsigned Longest = 0;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block) {
      if (!Header || (Block == Header && isa<PHINode>(I)))
        Cycles[&I] = 0;
      for (const Value *Operand : I.operands())
        if (!isa<PHINode>(I) && Cycles.contains(Operand)) {
          const unsigned Through = Cycles[Operand] + latencyOf(I);
          Cycles[&I] = std::max(Cycles.lookup(&I), Through);
          Longest = std::max(Longest, Through);
        }
    }
  return SlotsPerCycle * Longest;
}

double slotsOfLoopChains(const LoopInfo &Loops) {
  double Slots = 0;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (L->isInnermost())
      Slots += weightOf(Loops, *L->getHeader()) * slotsOfLongestChain(L->getBlocks(), L->getHeader());
  return Slots;
}

double slotsOfChasing(const Structure &Graph, const ShapeAnalysis &Shapes) {
  // Each phi costs a walk of its loop. With more, the loop is not short of other work.
  constexpr unsigned MostPhis = 8;
  double Slots = 0;
  for (const Loop *L : Graph.Loops.getLoopsInPreorder()) {
    // A walk that keeps a stack spends its time on that, and its length differs too much from lane to lane.
    const auto Stores = [](const BasicBlock *Block) { return any_of(*Block, IsaPred<StoreInst>); };
    if (!L->isInnermost() || !hasNItemsOrLess(L->getHeader()->phis(), MostPhis) || any_of(L->blocks(), Stores))
      continue;
    unsigned Cycles = 0;
    for (const PHINode &Phi : L->getHeader()->phis())
      if (Shapes(&Phi).isVarying())
        Cycles = std::max(Cycles, cyclesThroughLoads(Graph, *L, Phi));
    Slots += weightOf(Graph.Loops, *L->getHeader()) * SlotsPerCycle * Cycles;
  }
  return Slots;
}

} // namespace weft::compiler
