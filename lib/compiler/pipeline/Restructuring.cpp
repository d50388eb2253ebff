#include "Restructuring.h"

#include "PassTable.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/prepare/Prepare.h"
#include "weft/compiler/restructure/Restructure.h"

using namespace llvm;

namespace weft::compiler {
namespace {

using abi::Schedule;

bool idsAreFree(const Compilation &C) { return C.Planned.Dissolved && !C.Work.Key.LargeIds; }

/// All that will run in lanes, but for a border.
SmallVector<Function *> widePieces(const Compilation &C) {
  SmallVector<Function *> Found;
  for (Function *F : {C.Kernel, C.Planned.Parts.ColumnPacker, C.Planned.Parts.Resumed})
    if (F && C.Planned.Lanes.Width > 1)
      Found.push_back(F);
  return Found;
}

void setTile(Plan &Planned, uint32_t Columns, uint32_t Rows) {
  Planned.Tile[Planned.Lanes.Dimension] = Columns;
  Planned.Tile[Planned.Parts.Across] = Rows;
}

} // namespace

void fixContents(Compilation &C) {
  if (!C.Work.MayRestructure)
    return;
  C.Result.Description.SteeringBuffers = findSteeringBuffers(*C.Kernel, C.Work);
  // A count that has become known may unroll a loop, which then reads at known places.
  constexpr unsigned MaxRounds = 3;
  for (unsigned Round = 0; Round < MaxRounds && C.Work.wants(&Schedule::FixesContents, Rule::FixContents) &&
                           foldFixedContents(*C.Kernel, C.Work);
       ++Round) {
    C.Work.Applied.FixesContents = 1;
    optimize(C, *C.Kernel);
  }
}

void usePrivateSums(Compilation &C) {
  if (!C.Work.MayRestructure || C.Planned.MayWait)
    return;
  C.Result.Description.Sums = findAtomicSums(*C.Kernel, C.Work);
  if (!C.Work.Key.Facts.SmallSums || !C.Work.wants(&Schedule::PrivateSums, Rule::PrivateSums) ||
      !privatizeSums(*C.Kernel, C.Work))
    return;
  C.Work.Applied.PrivateSums = 1;
  describeBuffers(*C.Kernel, C.Work);
  optimize(C, *C.Kernel);
}

void separateLevels(Compilation &C) {
  if (C.Planned.MayWait || !C.Work.wants(&Schedule::UnrollsLevels, Rule::UnrollLevels))
    return;
  // The inner loop of a sorting network gets its count from the outer one.
  for (unsigned Depth = 0; Depth < 2 && unrollLevels(*C.Kernel); ++Depth) {
    C.Work.Applied.UnrollsLevels = 1;
    C.Run.tidy(*C.Kernel);
    optimize(C, *C.Kernel);
  }
  if (C.Work.Applied.UnrollsLevels)
    C.Work.remark("each level between barriers has its own code");
}

void splitIds(Compilation &C) {
  if (!idsAreFree(C) || !C.Work.wants(&Schedule::SplitsIds, Rule::SplitIds) ||
      !splitFlatIds(*C.Kernel, C.Planned.Parts, C.Work))
    return;
  C.Work.Applied.SplitsIds = 1;
  C.Run.tidy(*C.Kernel);
  C.Run.simplify(*C.Kernel);
}

void partitionIds(Compilation &C) {
  if (!idsAreFree(C) || !C.Work.wants(&Schedule::Partitions, Rule::Partition) ||
      !partition(*C.Kernel, C.Planned.Parts, C.Work))
    return;
  C.Work.Applied.Partitions = 1;
  C.Run.simplify(*C.Kernel);
  C.Run.tidy(*C.Kernel);
}

void countRounds(Compilation &C) {
  if (C.Work.wants(&Schedule::WalkRounds, Rule::Walks) && countRoundsAlike(*C.Kernel)) {
    C.Run.prune(*C.Kernel);
    C.Run.normalize(*C.Kernel);
  }
}

void applyTile(Compilation &C) {
  constexpr uint32_t PackedColumns = 512, PackedRows = 128, TilesInRows = 4;
  Plan &Planned = C.Planned;
  Pieces &Parts = Planned.Parts;
  // Each group has its bounds to work out, so it takes as many rows as it can.
  if (Parts.Border && Planned.Tile[Parts.Across] == 1)
    setTile(Planned, 0, 0);
  if (Parts.RegisterRows == 1)
    return;
  C.Work.remark(Twine(Parts.RegisterRows) + " rows run at once, along dimension " + Twine(Parts.Across));
  keepBorder(*C.Kernel, Parts);
  tile(*C.Kernel, Planned.Lanes, C.Work.wants(&Schedule::Packs, Rule::Pack), Parts, C.Run, C.Work);
  if (Parts.PanelRows == 0)
    return setTile(Planned, Planned.Tile[Planned.Lanes.Dimension],
                   std::max(Planned.Tile[Parts.Across], TilesInRows * Parts.RegisterRows));
  C.Work.Applied.Packs = 1;
  setTile(Planned, PackedColumns, PackedRows);
}

void applyRefill(Compilation &C) {
  // The last vector of each range of groups runs nearly empty, so groups are large.
  constexpr uint32_t Items = 1 << 14, Rows = 64;
  Plan &Planned = C.Planned;
  if (!Planned.RegroupsAt)
    return;
  Planned.Parts.LeastLanes = std::max<unsigned>(divideCeil(*Planned.Chosen.Choices.Refill * Planned.Lanes.Width, 8), 2);
  const bool HasRows = asks(*C.Kernel, Query::GlobalId, Planned.Parts.Across);
  setTile(Planned, HasRows ? Items / Rows : Items, HasRows ? Rows : 1);
  regroup(*std::exchange(Planned.RegroupsAt, nullptr), Planned.Lanes.Width, Planned.Parts, C.Work);
  for (Function *F : {C.Kernel, Planned.Parts.Resumed})
    C.Run.normalize(*F);
}

void applyWalks(Compilation &C) {
  if (!C.Work.wants(&Schedule::WalkRounds, Rule::Walks))
    return;
  Pieces &Parts = C.Planned.Parts;
  for (Function *F : widePieces(C)) {
    const std::vector<Walk> Walks = findWalks(*F, C.Planned.Lanes, C.Work);
    if (Walks.empty())
      continue;
    // A second copy for the end of a long row would double the time to compile.
    const bool HasLongRows = C.Work.Key.Effort == abi::Tier::Hot && C.Work.Key.Facts.ShortExtent[1] == 1 &&
                             C.Work.Key.Facts.ShortExtent[0] == 0;
    if (HasLongRows && idsAreFree(C) && !Parts.Border && !Parts.Resumed && Parts.RowLength == 0 && mayHaveBorder(*F)) {
      keepBorder(*F, Parts);
      Parts.BorderIsScalar = true;
    }
    unrollWalks(*F, Walks, C.Work);
    C.Work.Applied.WalkRounds = Walks.front().Rounds;
    C.Run.normalize(*F);
    reuseLoads(*F, C.Planned.Lanes);
    C.Run.tidy(*F);
    C.Run.normalize(*F);
  }
}

void applyNarrowing(Compilation &C) {
  if (!C.Work.wants(&Schedule::NarrowsLanes, Rule::NarrowLanes))
    return;
  for (Function *F : widePieces(C))
    for (const unsigned Bits : {8, 16})
      if (narrowLanes(*F, C.Planned.Lanes, Bits, C.Work)) {
        C.Work.Applied.NarrowsLanes = 1;
        C.Run.tidy(*F);
        C.Run.normalize(*F);
      }
}

} // namespace weft::compiler
