// A round of a loop takes as long as the core is busy, or as its longest chain of results, less what the core overlaps
// by looking ahead. Spills and mispredicted branches come on top.
#include "CostModel.h"

#include "InstructionCosts.h"
#include "weft/compiler/ir/ByteSums.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/vectorizer/Widener.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <cmath>
#include <numeric>

using namespace llvm;
using weft::abi::LoopMode;

namespace weft::compiler {
namespace {

/// Of a branch on data.
constexpr double MispredictedShare = 0.2;
/// A vector stays in a ragged loop until its last lane leaves: this much longer for each doubling of the width.
constexpr double Raggedness = 0.3;
/// The same where its lanes are refilled, and the cycles that this takes for each work-item.
constexpr double RefilledIdleness = 1.35, Parking = 20;

/// A lookup in a buffer by a work-item's own data often misses the first cache: it takes so many more loads' time.
constexpr double LookupDelay = 2;
/// Where a branch compares ids, its edge falls within one vector in so many work-items.
constexpr double ItemsBetweenEdges = 128;

/// The core overlaps two limits, but never perfectly.
double overlapped(double First, double Second) { return std::cbrt(First * First * First + Second * Second * Second); }

/// For each instruction of some blocks in order, the registers that are live there.
std::vector<double> findPressure(ArrayRef<BasicBlock *> Blocks, bool IsLoop, const InstructionCosts &Costs) {
  DenseMap<const Value *, std::pair<size_t, size_t>> Lives;
  constexpr size_t Always = SIZE_MAX;
  size_t Place = 0;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block) {
      const bool IsCarried = Block == Blocks.front() && isa<PHINode>(I);
      if (IsCarried)
        Lives[&I] = {0, Always};
      else if (Costs.registersOf(&I) != 0)
        Lives[&I] = {Place, Place};
      for (const Value *Operand : I.operands())
        if (!IsCarried && Costs.registersOf(Operand) != 0) {
          size_t &End = Lives.try_emplace(Operand, IsLoop ? 0 : Place, IsLoop ? Always : Place).first->second.second;
          End = std::max(End, Place);
        }
      ++Place;
    }
  std::vector<double> Live(Place + 1);
  for (const auto &[V, Span] : Lives) {
    const double Registers = Costs.registersOf(V);
    Live[Span.first] += Registers;
    Live[std::min(Span.second, Place)] -= Registers;
  }
  std::partial_sum(Live.begin(), Live.end(), Live.begin());
  return Live;
}

/// The longest paths of results through a round: from anywhere, and from what the last round left.
class Chains {
public:
  void start(const Value *Carried) { Depths[Carried] = {0, 0}; }

  void add(const Instruction &I, const Value *Control, double Latency) {
    Depth Own;
    const auto After = [&](const Value *Source) {
      const Depth Before = Depths.lookup(Source);
      Own = {std::max(Own.Any, Before.Any), std::max(Own.Carried, Before.Carried)};
    };
    for_each(I.operand_values(), After);
    After(Control);
    Depths[&I] = {Own.Any + Latency, Own.Carried + Latency};
    Longest = std::max(Longest, Own.Any + Latency);
  }

  double carriedTo(const Value *V) const { return std::max(Depths.lookup(V).Carried, 0.0); }
  double Longest = 0;

private:
  struct Depth {
    double Any = 0;
    double Carried = -HUGE_VAL;
  };
  DenseMap<const Value *, Depth> Depths;
};

} // namespace

/// Of one entry into a loop or function.
struct CostModel::Price {
  double Cycles = 0;
  double Size = 0;
  bool GoesAlong = false;
  SmallVector<const Price *, 0> Callees;
};

class CostModel::Pricer {
public:
  /// Modes are chosen only where Filled is not zero.
  Pricer(CostModel &Model, const Behaviour &Code, const ShapeAnalysis &Shapes, const Packing &Lanes, double Filled,
         const BasicBlock *RefilledAt = nullptr)
      : Model(Model), Cpu(Model.Work.Costs), Code(Code), Shapes(Shapes), Width(Lanes.Width), Dimension(Lanes.Dimension),
        Filled(Filled), RefilledAt(RefilledAt), Costs(Code.Graph, Shapes, Width, Model.Work) {}

  /// Null stands for the function.
  Price priceOf(const Loop *L) {
    if (const auto Found = Known.find(L); Found != Known.end())
      return Found->second;
    Price Result = inLanes(L);
    if (L && Filled != 0 && Model.mayLeaveLanes(*L)) {
      const Price Other = Width == 1 ? along(*L, Result) : laneAfterLane(*L);
      if (Other.Cycles < Result.Cycles) {
        Modes[L] = Other.GoesAlong ? LoopMode::Along : LoopMode::Alone;
        Result = Other;
      }
    }
    return Known[L] = Result;
  }

  DenseMap<const Loop *, LoopMode> Modes;
  bool Scatters = false;

private:
  /// How often the block runs in one round of the loop that starts with First.
  double frequencyOf(const BasicBlock *Block, const BasicBlock *First) const {
    const double ForItem = Code.chanceOf(Block).Item / Code.chanceOf(First).Item;
    const double ForVector = std::min(Code.chanceOf(Block).Vector / Code.chanceOf(First).Vector, ForItem * Width);
    const bool HasEdges = Shapes.isConvergent(First) && !Shapes.isConvergent(Block);
    return HasEdges ? std::min(ForVector * (1 + shareAtEdges()), 1.0) : ForVector;
  }

  /// Whether the kernel computes this once for a row of vectors.
  bool leavesRow(const Instruction &I) const {
    return &Code == &Model.Kernel && (Model.Ids(&I) >> Dimension & 1) == 0 && Shapes(&I).isUniform() &&
           isa<BinaryOperator, CastInst>(I);
  }

  double shareAtEdges() const { return std::min(Width / ItemsBetweenEdges, 1.0); }

  double idlenessOf(const Loop *L) const {
    if (!L || !Code.factsOf(L).IsRagged || !Shapes.isDivergent(L))
      return 1;
    if (L->getHeader() == RefilledAt)
      return RefilledIdleness;
    return 1 + (Code.factsOf(L).HasCommonEnd ? Raggedness / 4 : Raggedness) * Log2_32(Width);
  }

  bool isRagged(const BasicBlock *Block) const {
    const Behaviour::Chance Reached = Code.chanceOf(Block);
    return !Shapes.isConvergent(Block) &&
           (Reached.Vector > 1.5 * Reached.Item || idlenessOf(Code.Graph.Loops.getLoopFor(Block)) > 1);
  }

  /// A work-item alone guesses its way. A vector guesses, for each way, whether any lane takes it.
  double mispredictionsAfter(const BasicBlock &Block, const BasicBlock *First) const {
    const double Taken = Code.shareOf(Block, *succ_begin(&Block)), Rarer = std::min(Taken, 1 - Taken);
    if (Width == 1)
      return std::min(Rarer, MispredictedShare);
    const double NoLane = std::pow(1 - Rarer * Code.chanceOf(&Block).Item / Code.chanceOf(First).Item, Width);
    return std::min(NoLane, 1 - NoLane);
  }

  struct Round {
    Cost Busy;
    double Stalls = 0;
    Chains Paths;
    Price Rest; ///< Of inner loops and calls, and the size of all.
  };

  static void include(Price &Into, const Price &Part, double Frequency) {
    Into.Cycles += Frequency * Part.Cycles;
    Into.Size += Part.Size;
    Into.GoesAlong |= Part.GoesAlong;
    Into.Callees.append(Part.Callees);
  }

  void addInstruction(Round &Sum, Instruction &I, double Frequency, double Live) {
    Cost Own;
    if (calledRoutine(I)) {
      const Price &Callee = Model.priceOfCall(cast<CallInst>(I), Code, Shapes, Width);
      include(Sum.Rest, {.Cycles = Callee.Cycles + Cpu.Call, .Callees = {&Callee}}, Frequency);
      for (const Value *Argument : I.operands())
        Own.Operations += std::max(Costs.registersOf(Argument), isa<Constant>(Argument) ? 0U : 1U);
      Own.Cycles = Own.Operations * Cpu.Spill;
    } else {
      Own = Costs(I, isRagged(I.getParent()));
      if (isa<StoreInst>(I) && !Shapes.isConvergent(I.getParent()))
        Own.Cycles = std::lerp(Own.Cycles, Costs(I, /*IsRagged=*/true).Cycles, shareAtEdges());
      Scatters |= isa<LoadInst, StoreInst>(I) && Own.Latency >= Cpu.GatherLatency;
      if (isa<LoadInst>(I) && Code.spreadOf(I.getOperand(0)) == Spread::Erratic && !isThreadOwned(I.getOperand(0)))
        Own.Latency += LookupDelay * Cpu.LoadLatency;
    }
    const double Spilled = Live > Cpu.Registers ? Costs.registersOf(&I) * (1 - Cpu.Registers / Live) : 0;
    Sum.Busy.Cycles += Frequency * (Own.Cycles + Spilled * Cpu.Spill);
    Sum.Busy.Operations += Frequency * (Own.Operations + Spilled);
    Sum.Rest.Size += Own.Operations + Spilled;

    // Lanes meet by a blend, which must wait for the branch. A work-item alone runs ahead on a guess.
    const BasicBlock *Block = I.getParent();
    const bool Blends = isa<PHINode>(I) && Shapes.isJoin(Block);
    const Value *Control = Blends ? Code.Graph.Dominators[Block]->getIDom()->getBlock()->getTerminator() : nullptr;
    if (!isa<PHINode>(I) || !Code.Graph.Loops.isLoopHeader(Block))
      Sum.Paths.add(I, Control, Frequency * Own.Latency);
    else if (!Code.isCounter(&I))
      Sum.Paths.start(&I);
  }

  Price inLanes(const Loop *L) {
    const Behaviour::LoopFacts &Facts = Code.factsOf(L);
    const BasicBlock *First = Facts.OwnBlocks.front();
    const std::vector<double> Live = findPressure(Facts.OwnBlocks, L != nullptr, Costs);
    // Lanes that leave take their values along by blends, in each round. Those and the mask need registers too.
    double Kept = 0;
    if (SmallVector<BasicBlock *> Exits; L && Shapes.isDivergent(L)) {
      L->getUniqueExitBlocks(Exits);
      for (const BasicBlock *Exit : Exits)
        for (const PHINode &Phi : Exit->phis())
          Kept += Costs.registersOf(&Phi);
      Kept = std::min<double>(Kept, UntestedBlends);
      Kept += Cpu.HasMaskRegisters ? 0 : divideCeil(32 * Width, Cpu.RegisterBits) * (2.0 * Exits.size() - 1);
    }
    Round Sum{.Busy = {Kept * Cpu.Float, 0, Kept}};
    size_t Place = 0;
    for (BasicBlock *Block : Facts.OwnBlocks) {
      const double Frequency = frequencyOf(Block, First);
      for (Instruction &I : *Block)
        addInstruction(Sum, I, !L && leavesRow(I) ? 0 : Frequency, Live[Place++] + Kept);
      if (succ_size(Block) == 2 && Code.scatters(*Block) && !(L && L->isLoopExiting(Block)))
        Sum.Stalls += Frequency * mispredictionsAfter(*Block, First) * Cpu.Misprediction;
      if (const BasicBlock *Next = Block->getSingleSuccessor();
          Next && Next != First && Code.Graph.Loops.isLoopHeader(Next))
        include(Sum.Rest, priceOf(Code.Graph.Loops.getLoopFor(Next)), Frequency);
    }

    const double Rounds = Facts.Rounds * idlenessOf(L), Operations = Sum.Busy.Operations + 1;
    double Waiting = Sum.Paths.Longest / (1 + Cpu.Window / Operations);
    for (const PHINode &Phi : First->phis()) {
      const double Recurrence = Sum.Paths.carriedTo(Phi.getIncomingValueForBlock(L->getLoopLatch()));
      Waiting = std::max(Waiting, Recurrence / (1 + Cpu.Window / (Operations * Rounds)));
    }
    const double Decoding = Operations * Cpu.Decode * std::clamp(Operations / Cpu.DecodedInstructions - 0.5, 0.0, 1.0);
    const double Own = overlapped(std::max(Sum.Busy.Cycles, Decoding), Waiting) + Sum.Stalls;
    Sum.Rest.Cycles = Rounds * (Own + Sum.Rest.Cycles) + (Facts.IsRagged ? Cpu.Misprediction : 0);
    return Sum.Rest;
  }

  /// The rounds that are left over, and the tests for overlap, run as before.
  Price along(const Loop &L, const Price &Scalar) const {
    const Behaviour::LoopFacts &Facts = Code.factsOf(&L);
    if (!Facts.HasDenseRounds)
      return Scalar;
    const unsigned SummedBits = summedElementBits(L);
    const double Lanes = double(Cpu.RegisterBits) / (SummedBits != 0 ? SummedBits : 32);
    const double Share = SummedBits != 0 ? 1 / Lanes + std::fmod(Facts.Rounds, Lanes) / Facts.Rounds
                                         : 2.5 / Lanes + Lanes / 2 / Facts.Rounds;
    return {Scalar.Cycles * Share + 3 * Cpu.Call, 6 * Scalar.Size, true};
  }

  Price laneAfterLane(const Loop &L) {
    const Behaviour::Chance Reached = Code.chanceOf(L.getHeader());
    // Neighbours have similar data, so where one of them comes, more than its share of the others do.
    double Active = Width * Filled * std::sqrt(Reached.Item / Reached.Vector);
    for (const Loop *Outer = L.getParentLoop(); Outer; Outer = Outer->getParentLoop())
      Active /= idlenessOf(Outer);
    Price Result = Model.Alone->priceOf(&L);
    const double Passing = Cpu.Call + Cpu.LaneByLane + 2.0 * range_size(L.getHeader()->phis()) * Cpu.LaneStore;
    Result.Cycles = std::max(Active, 1.0) * (Result.Cycles + Passing);
    return Result;
  }

  CostModel &Model;
  const CostTable &Cpu;
  const Behaviour &Code;
  const ShapeAnalysis &Shapes;
  unsigned Width;
  unsigned Dimension;
  double Filled;
  const BasicBlock *RefilledAt;
  InstructionCosts Costs;
  DenseMap<const Loop *, Price> Known;
};

CostModel::CostModel(Function &F, bool KeepsStep, const Job &Work)
    : Work(Work), KeepsStep(KeepsStep), Kernel(F, {}), Scalar(Kernel.Graph, Packing()), Ids(F),
      Alone(std::make_unique<Pricer>(*this, Kernel, Scalar, Packing(), 1)) {}

CostModel::~CostModel() = default;

bool CostModel::mayLeaveLanes(const Loop &L) const {
  const Behaviour::LoopFacts &Facts = Kernel.factsOf(&L);
  // A routine would return each exit's values from every exit.
  constexpr size_t MostExits = 8;
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  return Exits.size() <= MostExits && Work.allows(Rule::LoopModes) && Work.Key.Checks == 0 && !Facts.Synchronizes &&
         !(KeepsStep && Facts.SharesWrites);
}

const CostModel::Price &CostModel::priceOfCall(CallInst &Call, const Behaviour &Caller, const ShapeAnalysis &Shapes,
                                               unsigned Width) {
  Function &Routine = *Call.getCalledFunction();
  const SmallVector<Shape> Arguments = shapesOfArguments(Call, Shapes);
  std::string Signature;
  for (const Shape S : Arguments)
    Signature += S.isUniform() ? 'u' : S.hasStride() ? 's' : 'v';
  const auto [Entry, IsNew] = Calls.try_emplace({&Routine, Width, Signature});
  if (IsNew) {
    const auto Spreads = map_to_vector(Call.args(), [&](const Value *V) { return Caller.spreadOf(V); });
    const Behaviour &Callee = Routines.try_emplace(&Routine, Routine, Spreads).first->second;
    const ShapeAnalysis Inside(Callee.Graph, Width, Arguments);
    Entry->second = Pricer(*this, Callee, Inside, {Width}, 0).priceOf(nullptr);
  }
  return Entry->second;
}

Estimate CostModel::estimate(const Packing &Lanes, double Filled, bool OnlyLanes, const BasicBlock *RefilledAt) {
  const ShapeAnalysis Shapes(Kernel.Graph, Lanes);
  Pricer Prices(*this, Kernel, Shapes, Lanes, OnlyLanes ? 0 : Filled, RefilledAt);
  const Price Whole = Prices.priceOf(nullptr);
  Estimate Result{.Cycles = Whole.Cycles + Work.Costs.Branch, .Size = Whole.Size, .Scatters = Prices.Scatters};
  SetVector<const Price *> Reached(from_range, Whole.Callees);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    Result.Size += Reached[Index]->Size;
    Reached.insert_range(Reached[Index]->Callees);
  }
  for (const Loop *L : Kernel.Graph.Loops.getLoopsInPreorder())
    Result.Loops.push_back(Prices.Modes.lookup(L));
  Result.Loops = legalModes(Result.Loops, Lanes.Width);
  if (RefilledAt) {
    Result.Cycles += Parking * Lanes.Width;
    // The code that goes on has a copy with a mask, and one without.
    Result.Size *= 3;
  }
  return Result;
}

BasicBlock *CostModel::placeToRegroup() const {
  constexpr size_t LoopWeight = 32, LeastWork = 80;
  const Structure &Graph = Kernel.Graph;
  DenseMap<const BasicBlock *, size_t> Dominated, Looped;
  for (const BasicBlock *Block : reverse(Graph.Order)) {
    const Loop *L = Graph.Loops.getLoopFor(Block);
    const size_t Own = Block->size() * (L ? LoopWeight : 1), Total = Dominated[Block] += Own;
    if (L)
      Looped[L->getOutermostLoop()->getHeader()] += Own;
    if (!Block->isEntryBlock())
      Dominated[Graph.Dominators[Block]->getIDom()->getBlock()] += Total;
  }
  BasicBlock *Best = nullptr;
  size_t Most = LeastWork;
  for (BasicBlock *Block : Graph.Order) {
    const Loop *L = Graph.Loops.getLoopFor(Block);
    const BasicBlock *From = Block->getSinglePredecessor();
    const bool IsBranch = !L && From && Kernel.scatters(*From) && !Graph.Loops.getLoopFor(From);
    // A ragged loop counts for more than the branch that guards it.
    const size_t Idle = IsBranch ? Dominated[Block] : L && Kernel.factsOf(L).IsRagged ? 2 * Looped[Block] : 0;
    if (Idle > Most) {
      Best = Block;
      Most = Idle;
    }
  }
  return Best;
}

std::vector<LoopMode> CostModel::legalModes(ArrayRef<LoopMode> Wanted, unsigned Width) const {
  std::vector<LoopMode> Result;
  DenseMap<const Loop *, LoopMode> Chosen;
  for (const auto [Index, L] : enumerate(Kernel.Graph.Loops.getLoopsInPreorder())) {
    LoopMode Mode = Chosen.lookup(L->getParentLoop());
    if (Mode == LoopMode::Lanes && Index < Wanted.size() && mayLeaveLanes(*L))
      Mode = Width == 1 && Wanted[Index] == LoopMode::Alone ? LoopMode::Lanes : Wanted[Index];
    Result.push_back(Chosen[L] = Mode);
  }
  return Result;
}

} // namespace weft::compiler
