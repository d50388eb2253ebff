// The cost model that picks a kernel's dimension and width.
#include "Chains.h"
#include "weft/compiler/entry/Plan.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Waits.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <cmath>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr unsigned MaxWidth = 64;
constexpr unsigned LargestDoubled = 1200;

unsigned registerWidth(const Job &Work) { return Work.Costs.RegisterBits / 32; }

/// What a kernel's work looks like along one dimension. Counts are weighted by loop depth.
struct Profile {
  double AccessCost = 0;
  double Scattered = 0; ///< Accesses that take an instruction for each lane.
  double Instructions = 0;
  double Waiting = 0;    ///< See slotsOfLoopChains.
  double Chasing = 0;    ///< See slotsOfChasing.
  unsigned Size = 0;     ///< Varying instructions, not weighted. One on 64 bits takes two registers, and counts twice.
  unsigned LongSize = 0; ///< The part of that which is on 64 bits.
  double CostAlone = 0;  ///< Of one work-item in scalar code, in instructions.
  double CostInVector = 0; ///< Of its share of a vector.
  unsigned Carried = 0;    ///< The most registers that a vector keeps from one round of an inner loop to the next.
  bool HasLoops = false;
};

unsigned registersKept(const Loop &L, const ShapeAnalysis &Shapes) {
  SmallPtrSet<const Value *, 16> Kept;
  for (const PHINode &Phi : L.getHeader()->phis())
    Kept.insert(&Phi);
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      for (const Value *Operand : I.operands())
        if (!isa<PHINode>(I) && L.isLoopInvariant(Operand))
          Kept.insert(Operand);
  // A divergent loop also keeps its mask, and what it hands to each exit.
  unsigned Registers = 0;
  if (Shapes.isDivergent(&L)) {
    SmallVector<BasicBlock *> Exits;
    L.getUniqueExitBlocks(Exits);
    Registers = 2 * Exits.size() - 1;
  }
  for (const Value *V : Kept)
    if (Shapes(V).isVarying())
      Registers += V->getType()->isPointerTy() || V->getType()->getScalarSizeInBits() > 32 ? 2 : 1;
  return Registers;
}

bool isFree(const Instruction &I) {
  return isa<PHINode, GetElementPtrInst, FreezeInst, BitCastInst, ZExtInst, SExtInst, TruncInst>(I) ||
         (isa<BranchInst>(I) && cast<BranchInst>(I).isUnconditional());
}

bool hasUniformIndices(const Value *Pointer, const ShapeAnalysis &Shapes) {
  for (; const auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand())
    if (any_of(Step->indices(), [&](const Value *Index) { return !Shapes(Index).isUniform(); }))
      return false;
  return true;
}

/// Whether lanes may part at the block's end in no pattern. They do not at a test of an id against a bound.
bool branchesOnData(const BasicBlock &Block, const ShapeAnalysis &Shapes) {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || Branch->isUnconditional())
    return false;
  const auto FollowsBounds = [&](const auto &Self, const Value *V, unsigned Depth) -> bool {
    const auto *I = dyn_cast<Instruction>(V);
    return Shapes(V).hasStride() ||
           (I && Depth > 0 && I->getType()->isIntegerTy(1) && !isa<PHINode>(I) &&
            all_of(I->operands(), [&](const Value *Operand) { return Self(Self, Operand, Depth - 1); }));
  };
  return !FollowsBounds(FollowsBounds, Branch->getCondition(), 4);
}

/// The share of the work-items that run a block, given that of the earlier blocks. A vector runs both sides of a branch
/// on data, and a work-item alone only one.
double shareOf(const BasicBlock &Block, const Structure &Graph, const ShapeAnalysis &Shapes,
               const DenseMap<const BasicBlock *, double> &Earlier) {
  if (Block.isEntryBlock() || Graph.Loops.isLoopHeader(&Block))
    return 1;
  double Sum = 0;
  for (const BasicBlock *From : predecessors(&Block)) {
    const Loop *L = Graph.Loops.getLoopFor(From);
    const bool Splits = branchesOnData(*From, Shapes) && !(L && L->isLoopExiting(From));
    Sum += Earlier.lookup(From) / (Splits ? 2 : 1);
  }
  return std::min(Sum, Earlier.lookup(Graph.Dominators[&Block]->getIDom()->getBlock()));
}

/// Lanes whose trip counts come from data wait for the slowest, so only a part of each vector does anything.
double idleFactor(const Structure &Graph, const ShapeAnalysis &Shapes, const BasicBlock &Block) {
  for (const Loop *L = Graph.Loops.getLoopFor(&Block); L; L = L->getParentLoop())
    if (Shapes.isDivergent(L))
      return 3;
  return 1;
}

Profile profile(const Structure &Graph, const Packing &Lanes) {
  const ShapeAnalysis Shapes(Graph, Lanes);
  const DataLayout &Layout = Graph.F.getDataLayout();
  Profile Result;
  std::optional<Address> Last;
  DenseMap<const BasicBlock *, double> Shares;
  for (BasicBlock *Block : Graph.Order) {
    const double Weight = weightOf(Graph.Loops, *Block), Share = shareOf(*Block, Graph, Shapes, Shares);
    Shares[Block] = Share;
    const double VectorWeight = Weight * idleFactor(Graph, Shapes, *Block);
    for (Instruction &I : *Block) {
      Result.Instructions += Shapes(&I).isVarying() ? Weight : 0;
      if (Shapes(&I).isVarying()) {
        const bool IsLong = I.getType()->getScalarSizeInBits() > 32 && !isFree(I);
        Result.Size += IsLong ? 2 : 1;
        Result.LongSize += IsLong ? 2 : 0;
      }
      if (isFree(I))
        continue;
      // A branch on data is often mispredicted, and SLEEF computes a whole register either way.
      const bool IsHard = (isa<BranchInst>(I) && !Shapes(I.getOperand(0)).isUniform());
      Result.CostAlone += Share * Weight * (calleeName(I).starts_with("weft.sleef") ? 20 : IsHard ? 4 : 1);
      // A wait also sorts the lanes by where they go on.
      Result.CostInVector += VectorWeight * (isWait(I) ? 24 : 1.5) / Lanes.Width;
      Value *Pointer = isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ? I.getOperand(0) : getLoadStorePointerOperand(&I);
      if (!Pointer)
        continue;
      const Address Place(Pointer, Shapes, Lanes.Width, Layout);
      const auto Bytes =
          static_cast<int64_t>(Layout.getTypeStoreSize(isa<StoreInst>(I) ? getLoadStoreType(&I) : I.getType()));
      const int64_t Stride = Place.Stride ? std::abs(*Place.Stride) : INT64_MAX;
      // Neighbours are fetched together, and a private array's lanes will lie side by side.
      const bool FollowsLast = Last && Last->isNeighbourOf(Place);
      Last = Place;
      if (isa<AllocaInst>(rootOf(Pointer))) {
        Result.CostInVector += hasUniformIndices(Pointer, Shapes) ? 0 : 2 * VectorWeight;
        continue;
      }
      Result.AccessCost += Weight * (Stride <= Bytes ? 1 : Stride <= 64 ? 3 : isa<LoadInst>(I) ? 8 : 12);
      if (const bool GoesByLane = I.isAtomic() || I.isVolatile(); Stride > 4 * Bytes || GoesByLane) {
        Result.Scattered += Weight;
        Result.CostInVector += VectorWeight * (GoesByLane ? (Stride == 0 ? 0.5 : 5) : FollowsLast ? 0.5 : 2);
      }
    }
  }
  for (const Loop *L : Graph.Loops.getLoopsInPreorder())
    if (L->isInnermost()) {
      Result.HasLoops = true;
      Result.Carried = std::max(Result.Carried, registersKept(*L, Shapes));
    }
  Result.Waiting = slotsOfLoopChains(Graph.Loops);
  Result.Chasing = slotsOfChasing(Graph, Shapes);
  Result.CostAlone = std::max(Result.CostAlone, Result.Chasing);
  return Result;
}

/// The work-items in a row, or 0 where that is not known.
unsigned rowLength(const Plan &Result, const Job &Work, unsigned Dimension) {
  return Result.LocalSize[Dimension] ? Result.LocalSize[Dimension] : Work.Key.Facts.ShortExtent[Dimension];
}

bool scansGroup(Function &Kernel) {
  return any_of(instructions(Kernel), [](Instruction &I) {
    const std::optional<Collective> Call = asCollective(I);
    return Call && (Call->What == Collective::Kind::Inclusive || Call->What == Collective::Kind::Exclusive);
  });
}

/// The dimension that makes most accesses dense, among those whose rows fill a vector. A tie goes to the lowest.
Profile chooseDimension(const Structure &Graph, Plan &Result, const Job &Work) {
  Profile Best = profile(Graph, Result.Lanes);
  const bool IsFree = (Result.Dissolved || Result.LocalSize[0]) && Work.allows(Rule::Dimension) && !scansGroup(Graph.F);
  const auto CostOf = [&](const Profile &Each, unsigned Dimension) {
    const unsigned Row = rowLength(Result, Work, Dimension);
    const double Cost = Each.AccessCost + Each.Instructions / 2 + 1;
    return Row && Row < Result.Lanes.Width ? Cost * Result.Lanes.Width / Row : Cost;
  };
  unsigned Second = 0;
  for (unsigned Dimension = 1; IsFree && Dimension < 3; ++Dimension) {
    if (!asks(Graph.F, Query::GlobalId, Dimension) && !asks(Graph.F, Query::LocalId, Dimension))
      continue;
    const Profile Other = profile(Graph, {.Width = Result.Lanes.Width, .Dimension = Dimension});
    if (CostOf(Other, Dimension) < 0.85 * CostOf(Best, Result.Lanes.Dimension)) {
      Second = std::exchange(Result.Lanes.Dimension, Dimension);
      Best = Other;
    } else if (Result.Lanes.Dimension == 0 && Second == 0) {
      Second = Dimension;
    }
  }
  // Where lanes touch a cache line each, the next rows use the rest of those lines.
  Result.Tile = {1, 1, 1};
  const bool NeedsTiles = Best.Scattered > 0 && Second != Result.Lanes.Dimension;
  if (NeedsTiles)
    Result.Tile[Second] = 32;
  Result.Tile[Result.Lanes.Dimension] = NeedsTiles ? 64 : 0;
  return Best;
}

/// Several registers to a value hide the latency of a dependent chain, for as long as the values fit in registers.
unsigned widthInFlight(const Profile &Work, unsigned Base, unsigned Registers, bool Hot) {
  // Values of 64 bits that spill take one register each, if the loop has no waits for a second to fill.
  if (Work.Carried > Registers && 4 * Work.LongSize > 3 * Work.Size && Work.Instructions > 6 * Work.Waiting)
    return std::max(Base / 2, 4U);
  // A gather takes long to arrive, so several are worth their spills.
  if (2 * Work.Chasing > Work.Instructions && 4 * Work.Size <= LargestDoubled)
    return 4 * Base;
  if (Work.Scattered * 8 > Work.Instructions)
    return Base;
  // Code that outgrows the cache of decoded instructions runs at half the speed.
  if (Work.Size > LargestDoubled)
    return Base;
  if (!Work.HasLoops)
    return 2 * Base;
  // Eight chains fill two pipes that take four cycles each.
  const unsigned Most = Hot && Work.Scattered == 0 ? 8 : 4;
  return Base * std::clamp(bit_floor(Registers / std::max(Work.Carried, 1U)), 1U, Most);
}

} // namespace

bool keepsOwnVectors(Function &Kernel, const Plan &Start, const Job &Work) {
  if (Start.FixedLanes)
    return false;
  if (abi::merged(Work.Key.Wanted, Work.Request.Options.Forced).Width.value_or(0))
    return abi::merged(Work.Key.Wanted, Work.Request.Options.Forced).Width.value_or(0) == 1;
  // A frame of many lanes would be too large for 32-bit offsets, and for the cache.
  constexpr uint64_t LargestPrivateBytes = 1 << 18;
  if (Work.Request.Kernel.PrivateBytes > LargestPrivateBytes)
    return true;
  if (!Work.allows(Rule::Width))
    return false;
  const DominatorTree Dominators(Kernel);
  const LoopInfo Loops(Dominators);
  // Each is the cost of one work-item's share of the instructions.
  double Alone = 1, Widened = 0;
  const double Lanes = registerWidth(Work);
  for (Instruction &I : instructions(Kernel)) {
    Type *Ty = isa<StoreInst>(I) ? getLoadStoreType(&I) : I.getType();
    if (isa<PHINode, GetElementPtrInst, BitCastInst>(I) || Ty->isVoidTy())
      continue;
    const double Weight = weightOf(Loops, *I.getParent());
    const double Components = Ty->isVectorTy() ? cast<FixedVectorType>(Ty)->getNumElements() : 1;
    const double Words = Components * std::max(Ty->getScalarSizeInBits(), 8U) / 32;
    if (calleeName(I).starts_with("weft.sleef"))
      return false;
    Alone += Weight * std::max(Words / Lanes, Ty->isVectorTy() ? 1 : 0.5);
    if (isa<LoadInst, StoreInst>(I))
      Widened += Weight * Words / Lanes * (Words > 2 ? 4 : 1);
    else if (!isa<ShuffleVectorInst, InsertElementInst, ExtractElementInst>(I))
      Widened += Weight * Components / Lanes * (Components > 4 ? 1.5 : 1);
  }
  // One work-item cannot run faster than its longest chain. Outside loops, the next one fills the waits of a short one.
  constexpr double HiddenSlots = 256;
  const double Straight = slotsOfLongestChain(to_vector(make_pointer_range(Kernel)), nullptr);
  const double Waiting = std::max(Straight - HiddenSlots, 0.0) + slotsOfLoopChains(Loops);
  return std::max(Alone, Waiting) < Widened;
}

void choosePacking(Function &Kernel, Plan &Result, Job &Work) {
  Packing &Lanes = Result.Lanes;
  if (Result.FixedLanes) {
    const std::array<uint32_t, 3> &Size = Result.LocalSize;
    Lanes.Flattened = Size[0] ? Size[0] % Lanes.Width != 0 && Size[1] * Size[2] > 1 : Work.Key.RaggedRows;
    Lanes.WholeRows = !Lanes.Flattened;
  } else {
    const unsigned Forced = abi::merged(Work.Key.Wanted, Work.Request.Options.Forced).Width.value_or(0);
    Lanes.Width = Forced ? Forced : registerWidth(Work);
    const Structure Graph(Kernel);
    const Profile Chosen = chooseDimension(Graph, Result, Work);
    const unsigned Row = rowLength(Result, Work, Lanes.Dimension);
    const bool KnowsRows = Result.LocalSize[0] || (Result.Dissolved && ((Work.Key.Effort == abi::Tier::Hot) || Chosen.HasLoops));
    // Where loops mostly wait, more registers cost no time, even if a short row leaves them idle.
    const bool MostlyWaits = Chosen.Waiting > 3 * Chosen.Instructions;
    if (!Forced && Work.allows(Rule::Width) && Chosen.CostAlone < 0.8 * Chosen.CostInVector) {
      Work.remark("one work-item at a time costs less than gathers in idle lanes");
      Lanes.Width = 1;
    } else if (!Forced && !Result.MayWait && (KnowsRows || MostlyWaits) && Work.allows(Rule::Width)) {
      Lanes.Width = std::min(widthInFlight(Chosen, Lanes.Width, Work.Costs.Registers, (Work.Key.Effort == abi::Tier::Hot)), MaxWidth);
      // More lanes may leave a loop at different times, and then need registers for that.
      const Profile Wider = profile(Graph, Lanes);
      while (Lanes.Width > registerWidth(Work) && Wider.Carried > Chosen.Carried &&
             Wider.Carried * Lanes.Width > Work.Costs.Registers * registerWidth(Work))
        Lanes.Width /= 2;
      while (Row && Lanes.Width > 4 && alignTo(Row, Lanes.Width) > 1.2 * alignTo(Row, Lanes.Width / 2))
        Lanes.Width /= 2;
    }
    Lanes.WholeRows = Result.LocalSize[0] && Lanes.Dimension == 0 && Result.LocalSize[0] % Lanes.Width == 0;
  }
  // A variant for one local size runs with that size, even if it cannot tell its groups apart.
  const uint32_t FixedRow = (Work.Key.Facts.LocalSize[0] ? Work.Key.Facts.LocalSize : Result.LocalSize)[Lanes.Dimension];
  const bool RowsAreAligned = FixedRow ? FixedRow % Lanes.Width == 0 : Result.Dissolved;
  Lanes.AlignedGlobalIds = Work.Key.Facts.ZeroOffset && RowsAreAligned && !Lanes.Flattened;
}

} // namespace weft::compiler
