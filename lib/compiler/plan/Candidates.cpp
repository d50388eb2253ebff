// Enumerates the legal schedules, and orders them by cost.
#include "CostModel.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/plan/Plan.h"
#include "weft/compiler/restructure/Restructure.h"

#include <llvm/IR/InstIterator.h>

#include <cmath>

using namespace llvm;
using weft::abi::Schedule;

namespace weft::compiler {
namespace {

/// By how much the model may be wrong about a candidate beside the chosen one: of another kind, or only another width.
constexpr double DoubtOfKind = 4, DoubtOfWidth = 1.8;
/// For each doubling of the width: wider code shares out less evenly among threads, so a tie goes to the narrower.
constexpr double Coarseness = 0.02;
/// For each doubling past two registers, which hide most latency. More lanes need more cache lines at once.
constexpr double Crowding = 0.12;
/// Where lanes touch a cache line each, the next rows use the rest of those lines.
constexpr uint32_t UsualTileRows = 32, TileColumns = 64;
/// Packing and the rows that are left over take time, and most loads that rows share would have hit the cache.
constexpr double TileOverhead = 1.15;
constexpr uint32_t UsualRefill = 6;

unsigned registerWidth(const Job &Work) { return Work.Costs.RegisterBits / 32; }

bool asksAbout(Function &Kernel, unsigned Dimension) {
  return asks(Kernel, Query::GlobalId, Dimension) || asks(Kernel, Query::LocalId, Dimension);
}

bool scansGroup(Function &Kernel) {
  return any_of(instructions(Kernel), [](Instruction &I) {
    const std::optional<Collective> Call = asCollective(I);
    return Call && (Call->What == Collective::Kind::Inclusive || Call->What == Collective::Kind::Exclusive);
  });
}

/// What runs in lanes. Candidates of one kind differ little in what the model cannot see.
auto kindOf(const Schedule &Choices) {
  std::vector<abi::LoopMode> Modes = Choices.Loops.empty() ? std::vector{abi::LoopMode::Lanes} : Choices.Loops;
  if (Choices.Width == 1)
    replace(Modes, abi::LoopMode::Lanes, abi::LoopMode::Alone);
  return std::tuple(Modes, Choices.OwnVectors, Choices.RegisterRows > 1, Choices.Refill > 0);
}

bool allInLanes(ArrayRef<abi::LoopMode> Modes) { return count(Modes, abi::LoopMode::Lanes) == ssize_t(Modes.size()); }

class Planner {
public:
  Planner(Function &Kernel, Plan &Result, const Job &Work)
      : Kernel(Kernel), Result(Result), Work(Work), Wanted(Work.Wanted), Model(Kernel, Result.FixedLanes, Work) {}

  /// The only candidate that keeps OpenCL's vectors.
  Candidate unsplit() {
    Candidate Only = priced(1, Wanted.Dimension && isLegal(*Wanted.Dimension) ? *Wanted.Dimension : 0, false).Is;
    Only.Choices.OwnVectors = 1;
    return Only;
  }

  void choose(Passes &Run) {
    for (const unsigned Dimension : dimensions())
      for (const unsigned Width : widths())
        if (Width > 1 || Wanted.Dimension || Dimension == 0)
          add(Width, Dimension);
    orientScalarCode();
    if (Result.Unsplit)
      All.push_back({*Result.Unsplit, Result.Unsplit->Cycles});
    addRefilled();
    addTiled(Run);
    sort(All, [](const Entry &A, const Entry &B) { return A.Score < B.Score; });
    Result.Chosen = All.front().Is;
    orderOthers();
    offerUnpriced();
  }

  /// Derives the packing and the tile from the chosen schedule.
  void settle() {
    const Schedule &Chosen = Result.Chosen.Choices;
    Result.Lanes = packingFor(*Chosen.Width, *Chosen.Dimension);
    Result.Tile = {1, 1, 1};
    Result.Tile[acrossOf(*Chosen.Dimension)] = *Chosen.TileRows;
    Result.Tile[*Chosen.Dimension] = Chosen.TileRows > 1 ? TileColumns : 0;
    Result.Parts.RegisterRows = Chosen.RegisterRows.value_or(1);
    Result.Parts.Across = acrossOf(*Chosen.Dimension);
    Result.RegroupsAt = Chosen.Refill > 0 ? Model.placeToRegroup() : nullptr;
  }

private:
  struct Entry {
    Candidate Is;
    double Score = 0; ///< The cycles, weighted by the time to compile.
  };

  bool isLegal(unsigned Dimension) const {
    return Dimension == 0 ||
           (!Result.FixedLanes && Result.Parts.RowLength == 0 && (Result.Dissolved || Result.LocalSize[0]) &&
            Work.allows(Rule::Dimension) && asksAbout(Kernel, Dimension) && !scansGroup(Kernel));
  }

  SmallVector<unsigned> dimensions() const {
    if (Wanted.Dimension)
      return {isLegal(*Wanted.Dimension) ? *Wanted.Dimension : 0};
    return SmallVector<unsigned>(make_filter_range(seq(3U), [&](unsigned Dimension) { return isLegal(Dimension); }));
  }

  SmallVector<unsigned> widths() const {
    if (Result.FixedLanes)
      return {Result.Lanes.Width};
    // Some races show only between lanes, and findings must not hang on the cost model.
    if (Result.OneLane || Wanted.Width || !Work.allows(Rule::Width) || Work.Key.Checks != 0)
      return {Result.OneLane ? 1 : Wanted.Width.value_or(registerWidth(Work))};
    SmallVector<unsigned> Widths = {1};
    // Each lane more is one more that may stall the others.
    const unsigned Most =
        std::min(registerWidth(Work) * (Result.MayWait ? 1 : Work.Effort.MostRegisters), abi::MaxWidth);
    for (unsigned Width = std::max(registerWidth(Work) / 2, 4U); Width <= Most; Width *= 2)
      Widths.push_back(Width);
    return Widths;
  }

  unsigned acrossOf(unsigned Dimension) const {
    return Dimension != 0 ? 0 : asksAbout(Kernel, 1) || !asksAbout(Kernel, 2) ? 1 : 2;
  }

  Packing packingFor(unsigned Width, unsigned Dimension) const {
    const std::array<uint32_t, 3> &Size = Result.LocalSize, &Known = Work.Key.Facts.LocalSize;
    Packing Lanes{.Width = Width, .Dimension = Dimension};
    if (Result.FixedLanes) {
      Lanes.Flattened = Size[0] ? Size[0] % Width != 0 && Size[1] * Size[2] > 1 : Work.Key.RaggedRows;
      Lanes.WholeRows = !Lanes.Flattened;
    } else {
      Lanes.WholeRows = Size[0] && Dimension == 0 && Size[0] % Width == 0;
    }
    // A variant for one local size runs with that size, even if it cannot tell its groups apart.
    const uint32_t FixedRow = (Known[0] ? Known : Size)[Dimension];
    const bool RowsAreAligned = FixedRow ? FixedRow % Width == 0 : Result.Dissolved;
    Lanes.AlignedGlobalIds = Work.Key.Facts.ZeroOffset && RowsAreAligned && !Lanes.Flattened &&
                             Result.Parts.RowLength % Width == 0 && !Result.Parts.BorderIsScalar;
    return Lanes;
  }

  /// The lengths that a row may have, each as likely as the others.
  SmallVector<uint32_t, 4> likelyRows(unsigned Dimension) const {
    const abi::LaunchFacts &Facts = Work.Key.Facts;
    for (const uint32_t Known :
         {Result.Parts.RowLength, Result.LocalSize[Dimension], Facts.LocalSize[Dimension], Facts.ShortExtent[Dimension],
          Result.Dissolved ? 0 : Work.Request.Kernel.RequiredLocalSize[Dimension]})
      if (Known != 0)
        return {Known};
    if (Result.Dissolved && Work.Key.Effort == abi::Tier::Hot)
      return {1024};
    if (Result.Dissolved)
      return {16, 1024, 1024, 1024};
    return asksAbout(Kernel, 1) ? SmallVector<uint32_t, 4>{8, 16, 16, 32} : SmallVector<uint32_t, 4>{8, 32, 64, 256};
  }

  double filledShare(unsigned Width, unsigned Dimension) const {
    double Lanes = 0;
    const SmallVector<uint32_t, 4> Rows = likelyRows(Dimension);
    for (const uint32_t Row : Rows)
      Lanes += double(alignTo(Row, Width)) / Row;
    return double(Rows.size()) / Lanes;
  }

  /// A launch of a few work-items leaves threads idle, if they make too few vectors.
  double idleThreads(double ItemsInVector) const {
    constexpr double Threads = 4;
    const auto [X, Y, Z] = Work.Key.Facts.ShortExtent;
    const double Items = double(X) * Y * Z;
    return Result.Dissolved && Items != 0 ? std::min(Items, Threads) / std::min(Items / ItemsInVector, Threads) : 1;
  }

  Entry priced(unsigned Width, unsigned Dimension, bool OnlyLanes) {
    return entryFor(Width, Dimension,
                    Model.estimate(packingFor(Width, Dimension), filledShare(Width, Dimension), OnlyLanes));
  }

  Entry entryFor(unsigned Width, unsigned Dimension, const Estimate &Found) {
    const double Filled = filledShare(Width, Dimension);
    const bool HasRows = Result.Dissolved && asksAbout(Kernel, acrossOf(Dimension));
    const Schedule Choices{.Width = Width,
                           .Dimension = Dimension,
                           .OwnVectors = 0,
                           .TileRows = HasRows ? Wanted.TileRows.value_or(Found.Scatters ? UsualTileRows : 1) : 1,
                           .Turns = Wanted.Turns.value_or(Work.Effort.Restructures),
                           .SplitSums = Wanted.SplitSums.value_or(1),
                           .Streams = Wanted.Streams.value_or(1),
                           .Inlining = Wanted.Inlining,
                           .Loops = Wanted.Loops.empty() ? Found.Loops : Model.legalModes(Wanted.Loops, Width)};
    const double Cycles = Found.Cycles / (Width * Filled) * idleThreads(Width * Filled);
    const bool IsTooLarge = Found.Size > Work.Effort.LargestWidened;
    const double Unseen =
        Coarseness * Log2_32(Width) + Crowding * std::max(std::log2(Width / (2.0 * registerWidth(Work))), 0.0);
    return {{Choices, Cycles},
            IsTooLarge ? Found.Size * 1e30 : Cycles * (1 + Found.Size / Work.Effort.Patience + Unseen)};
  }

  void add(unsigned Width, unsigned Dimension) {
    const std::vector<abi::LoopMode> Modes = All.emplace_back(priced(Width, Dimension, false)).Is.Choices.Loops;
    if (Work.Effort.Rivals != 0 && Wanted.Loops.empty() && !allInLanes(Modes))
      All.push_back(priced(Width, Dimension, true));
  }

  /// Whether a choice whose default is left to the model may be other than Plain.
  bool mayDepart(std::optional<uint32_t> Schedule::*Choice, uint32_t Plain, Rule R) const {
    return Result.Dissolved && !Work.Key.LargeIds && Work.wants(Choice, R) && Wanted.*Choice != Plain;
  }

  /// The earlier candidates get the Plain value, and go if another one is asked for.
  void addAlternatives(std::optional<uint32_t> Schedule::*Choice, uint32_t Plain, std::vector<Entry> Added) {
    if (Added.empty())
      return;
    if (Wanted.*Choice)
      All.clear();
    for (Entry &Each : All)
      Each.Is.Choices.*Choice = Plain;
    for (Entry &Each : Added)
      fill(All.emplace_back(std::move(Each)).Is.Choices.Loops, abi::LoopMode::Lanes);
  }

  /// Such a choice keeps all loops in lanes, so it gives way to other modes unless it is asked for too.
  bool fitsWantedLoops(std::optional<uint32_t> Schedule::*Choice) const {
    return Wanted.*Choice || allInLanes(Wanted.Loops);
  }

  void addRefilled() {
    BasicBlock *Place = mayDepart(&Schedule::Refill, 0, Rule::Refill) && fitsWantedLoops(&Schedule::Refill)
                            ? Model.placeToRegroup()
                            : nullptr;
    if (!Place || !mayRegroup(*Place))
      return;
    std::vector<Entry> Added;
    for (const unsigned Width : widths())
      if (const unsigned Dimension = dimensions().front(); Width > 1) {
        const Estimate Found =
            Model.estimate(packingFor(Width, Dimension), filledShare(Width, Dimension), /*OnlyLanes=*/true, Place);
        Added.emplace_back(entryFor(Width, Dimension, Found)).Is.Choices.Refill = Wanted.Refill.value_or(UsualRefill);
      }
    constexpr size_t MostWidths = 2;
    sort(Added, [](const Entry &A, const Entry &B) { return A.Score < B.Score; });
    Added.resize(std::min(Added.size(), MostWidths));
    // Only the data can show that refilling pays, so it is at best the first rival.
    const auto Least = [](ArrayRef<Entry> Some) { return std::ranges::min(Some, {}, &Entry::Score).Score; };
    const double Doubt = Added.empty() ? 1 : std::max(Least(All) / Least(Added) * (1 + Coarseness), 1.0);
    constexpr double DoubtOfSecond = 1.5;
    for (Entry &Each : Added)
      Each.Score *= &Each == &Added.front() ? Doubt : Doubt * DoubtOfSecond;
    addAlternatives(&Schedule::Refill, 0, std::move(Added));
  }

  void addTiled(Passes &Run) {
    constexpr unsigned LargestTile = 3200;
    if (!mayDepart(&Schedule::RegisterRows, 1, Rule::RegisterTiles) || !fitsWantedLoops(&Schedule::RegisterRows) ||
        (!Wanted.RegisterRows && Wanted.Refill > 0))
      return;
    std::vector<Entry> Added;
    for (const unsigned Dimension : dimensions()) {
      const unsigned Across = acrossOf(Dimension), Size = Kernel.getInstructionCount();
      const uint32_t Extent = Result.Parts.RowLength != 0 ? 0 : Work.Key.Facts.ShortExtent[Across];
      if (2 * Size > LargestTile || !mayTile(Kernel, Across))
        continue;
      for (const uint32_t Rows : {2, 4, 8})
        if (Wanted.RegisterRows.value_or(Rows) == Rows && (Extent == 0 || Extent >= Rows) && Rows * Size <= LargestTile)
          priceTile(Dimension, Rows, Run, Added);
    }
    addAlternatives(&Schedule::RegisterRows, 1, std::move(Added));
  }

  /// Tries the tile on a copy, as only that shows what its rows share.
  void priceTile(unsigned Dimension, uint32_t Rows, Passes &Run, std::vector<Entry> &Into) {
    Job Trial = Work;
    Function &Tiled = copyOf(Kernel, "trial");
    Pieces Parts{.RegisterRows = Rows, .Across = acrossOf(Dimension)};
    tile(Tiled, packingFor(registerWidth(Work), Dimension), Work.wants(&Schedule::Packs, Rule::Pack), Parts, Run,
         Trial);
    const auto LoadsOf = [](Function &F) { return size_t(count_if(instructions(F), IsaPred<LoadInst>)); };
    if (Wanted.RegisterRows || LoadsOf(Tiled) < Rows * LoadsOf(Kernel)) {
      CostModel Prices(Tiled, /*KeepsStep=*/false, Work);
      for (const unsigned Width : widths()) {
        if (!Wanted.Width && (Width < registerWidth(Work) || Width > 4 * registerWidth(Work)))
          continue;
        Estimate Found =
            Prices.estimate(packingFor(Width, Dimension), filledShare(Width, Dimension), /*OnlyLanes=*/true);
        Found.Cycles *= TileOverhead / Rows;
        Into.emplace_back(entryFor(Width, Dimension, Found)).Is.Choices.RegisterRows = Rows;
      }
    }
    for (Function *Each : {&Tiled, Parts.ColumnPacker, Parts.RowPacker})
      if (Each)
        Each->eraseFromParent();
  }

  /// The model does not see the caches, but the order that suits vectors suits them too.
  void orientScalarCode() {
    const auto IsBetter = [](const Entry &A, const Entry &B) {
      return std::pair(A.Is.Choices.Width == 1, A.Score) < std::pair(B.Is.Choices.Width == 1, B.Score);
    };
    const Schedule Best = min_element(All, IsBetter)->Is.Choices;
    for (Entry &Each : All)
      if (Schedule &Own = Each.Is.Choices; Own.Width == 1) {
        Own.Dimension = Best.Dimension;
        Own.TileRows = Best.TileRows;
      }
  }

  /// By how far the model would have to be wrong, as a share of how far it may be. It knows least about the best
  /// candidate of another kind.
  void orderOthers() {
    std::vector<Entry> Others(All.begin() + 1, All.end());
    for (const auto [Index, Each] : enumerate(Others)) {
      const Schedule &Own = Each.Is.Choices;
      const auto Earlier = ArrayRef(All).take_front(Index + 1);
      const auto IsAlike = [&](const Entry &Other) { return kindOf(Other.Is.Choices) == kindOf(Own); };
      const double Gap = std::log(Each.Score / All.front().Score);
      // The width hardly matters to loops outside the lanes.
      Each.Score = none_of(Earlier, IsAlike) ? Gap / std::log(DoubtOfKind)
                   : allInLanes(Own.Loops)   ? Gap / std::log(DoubtOfWidth)
                                             : Gap + DoubtOfKind;
    }
    sort(Others, [](const Entry &A, const Entry &B) { return A.Score < B.Score; });
    for (const Entry &Each : Others) {
      Result.Others.push_back(Each.Is);
      Result.Rivals += Each.Score < 1;
    }
  }

  void offerUnpriced() {
    Candidate Other = Result.Chosen;
    if (!Wanted.TileRows && Other.Choices.TileRows > 1 && Other.Choices.RegisterRows.value_or(1) == 1) {
      Other.Choices.TileRows = 1;
      Result.Others.insert(Result.Others.begin() + Result.Rivals++, Other);
    }
    constexpr uint32_t MoreInlining = 8;
    if (Wanted.Inlining == Work.Effort.Inlining && any_of(*Kernel.getParent(), isRoutine))
      Result.Others.insert(Result.Others.begin() + Result.Rivals++,
                           {{.Inlining = MoreInlining * Work.Effort.Inlining}, Result.Chosen.Cycles});
  }

  Function &Kernel;
  Plan &Result;
  const Job &Work;
  const Schedule &Wanted;
  CostModel Model;
  std::vector<Entry> All;
};

} // namespace

bool keepsOwnVectors(Function &Kernel, Plan &Result, Passes &Run, const Job &Work) {
  const Schedule &Wanted = Work.Wanted;
  if (Result.FixedLanes || (Wanted.OwnVectors == 0 && !Result.OneLane))
    return false;
  if (Wanted.OwnVectors == 1 || Wanted.Width == 1 || Result.OneLane)
    return true;
  uint64_t Components = 0;
  for (Function *F : definedFunctions(*Kernel.getParent()))
    for (const Instruction &I : instructions(*F))
      if (const auto *Vector = dyn_cast<FixedVectorType>(I.getType()))
        Components += Vector->getNumElements();
  if (Components == 0 || Wanted.Width || !Work.allows(Rule::Width))
    return false;
  if (Components > Work.Effort.LargestSplit)
    return true;
  for (Function *F : definedFunctions(*Kernel.getParent()))
    Run.normalize(*F);
  Result.Unsplit = Planner(Kernel, Result, Work).unsplit();
  return false;
}

void chooseSchedule(Function &Kernel, bool HasOwnVectors, Plan &Result, Passes &Run, const Job &Work) {
  Planner Choices(Kernel, Result, Work);
  if (HasOwnVectors)
    Result.Chosen = Choices.unsplit();
  else
    Choices.choose(Run);
  Choices.settle();
}

} // namespace weft::compiler
