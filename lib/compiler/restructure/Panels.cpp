#include "Panels.h"

#include "weft/compiler/ir/Dependence.h"
#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr uint64_t LargestPanel = 1 << 20, MostPanelRows = 128;
/// A shorter loop is not worth a pass of its own.
constexpr uint64_t FewestRounds = 8;

/// Finds the values of a kernel's loops that depend on the ids of only one side of the tile, and that the other side
/// uses.
class Sharing {
public:
  Sharing(Function &Kernel, const Packing &Lanes)
      : Graph(Kernel), Shapes(Graph, Lanes), Evolution(Kernel, Graph.Dominators, Graph.Loops), Ids(Kernel),
        Width(Lanes.Width) {
    for (BasicBlock *Block : Graph.Order)
      for (Instruction &I : *Block) {
        if (I.isTerminator() && Ids(&I) != 0)
          Parted.insert_range(depth_first(Block));
        if (isa<LoadInst>(I) || any_of(I.operand_values(), [&](Value *V) { return Loaded.contains(V); }))
          Loaded.insert(&I);
      }
  }

  struct Panel {
    SmallVector<Instruction *> Values;
    uint64_t Bytes = 0; ///< For one work-item.
  };

  Panel find(unsigned Own, unsigned Other) {
    Panel Found;
    for (BasicBlock *Block : Graph.Order) {
      const uint64_t Runs = Parted.contains(Block) ? 0 : mostRunsOf(Block);
      for (Instruction &I : *Block)
        if (Runs >= FewestRounds && isShared(I, Own, Other) && !isAtHand(I)) {
          Found.Values.push_back(&I);
          Found.Bytes += Runs * (I.getType()->getScalarSizeInBits() / 8);
        }
    }
    return Found;
  }

private:
  /// Zero if that is unknown.
  uint64_t mostRunsOf(const BasicBlock *Block) {
    uint64_t Runs = 1;
    for (const Loop *L = Graph.Loops.getLoopFor(Block); L && Runs <= LargestPanel; L = L->getParentLoop())
      Runs *= followsManyLoops(*L, Graph.Loops) ? 0 : Evolution.Values.getSmallConstantMaxTripCount(L);
    return Runs <= LargestPanel ? Runs : 0;
  }

  bool isShared(Instruction &I, unsigned Own, unsigned Other) const {
    const auto IsOthers = [&](const Value *V) { return (Ids(V) >> Other & 1) != 0; };
    const bool IsNumber = I.getType()->isIntegerTy() || I.getType()->isFloatingPointTy();
    return IsNumber && is_contained({8U, 16U, 32U, 64U}, I.getType()->getScalarSizeInBits()) && !isa<PHINode>(I) &&
           Loaded.contains(&I) && (Ids(&I) >> Own & 1) != 0 && !IsOthers(&I) && any_of(I.users(), IsOthers);
  }

  /// Whether it is one load for all lanes, which walks along a row.
  bool isAtHand(Instruction &I) {
    if (!isa<LoadInst>(I) || !Shapes(&I).isUniform())
      return false;
    const Address Place(I.getOperand(0), Shapes, Width, I.getDataLayout());
    const std::optional<int64_t> Step = Place.stepIn(*Graph.Loops.getLoopFor(I.getParent()), Evolution.Values);
    return Step && uint64_t(std::abs(*Step)) < CacheLine;
  }

  Structure Graph;
  const ShapeAnalysis Shapes;
  LoopEvolution Evolution;
  const Dependence Ids;
  unsigned Width;
  SmallPtrSet<const BasicBlock *, 8> Parted; ///< Work-items may differ in whether they come here.
  SmallPtrSet<const Value *, 32> Loaded;
};

/// Where a panel lies in the frame. Its values follow each other in the order in which they are computed.
struct Layout {
  uint64_t Start;
  unsigned Lanes;
  uint64_t RowBytes; ///< From one local id to the next.
  unsigned Across;

  /// Gives each value's address, right after the value.
  void forEachPlace(ArrayRef<Instruction *> Values,
                    function_ref<void(IRBuilder<> &, Instruction &, Value *)> Use) const {
    Function &F = *Values.front()->getFunction();
    IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
    Value *Cursor = B.CreateAlloca(B.getInt32Ty());
    B.CreateStore(
        B.CreateAdd(B.CreateMul(parameter(F, Query::LocalId, Across), B.getInt32(RowBytes)), B.getInt32(Start)),
        Cursor);
    for (Instruction *I : Values) {
      B.SetInsertPoint(I->getNextNode());
      B.SetCurrentDebugLocation(I->getDebugLoc());
      const unsigned Bytes = I->getType()->getScalarSizeInBits() / 8;
      Value *Offset = B.CreateLoad(B.getInt32Ty(), Cursor);
      B.CreateStore(B.CreateAdd(Offset, B.getInt32(Bytes * Lanes), "", true, true), Cursor);
      Value *Place = B.CreatePtrAdd(parameter(F, Query::Frame), B.CreateZExt(Offset, B.getInt64Ty()));
      Use(B, *I, Lanes == 1 ? Place : B.CreateGEP(I->getType(), Place, parameter(F, Query::LaneId)));
    }
  }
};

/// Null unless the values follow from memory that never changes, so that they may be computed ahead of time.
Function *makePacker(Function &Kernel, ArrayRef<Instruction *> Values, const Layout &Panel, Passes &Run) {
  Function &Packer = copyOf(Kernel, "packer");
  DenseMap<const Instruction *, Instruction *> Copies;
  SmallVector<Instruction *> Effects;
  for (auto [Original, Copy] : zip_equal(instructions(Kernel), instructions(Packer))) {
    Copies[&Original] = &Copy;
    if (Copy.mayHaveSideEffects() || (Copy.mayReadFromMemory() && !readsConstantMemory(Original)))
      Effects.push_back(&Copy);
  }
  Panel.forEachPlace(map_to_vector(Values, [&](Instruction *I) { return Copies[I]; }),
                     [](IRBuilder<> &B, Instruction &I, Value *Place) { B.CreateAlignedStore(&I, Place, Align(1)); });
  // Whatever needs the result of one of these then needs this parameter.
  Argument *Unknown = parameter(Packer, Query::Launch);
  for (Instruction *I : Effects) {
    if (!I->use_empty()) {
      IRBuilder<> B(I);
      I->replaceAllUsesWith(B.CreateLoad(I->getType(), Unknown));
    }
    I->eraseFromParent();
  }
  Run.prune(Packer);
  if (!Unknown->use_empty())
    return Packer.eraseFromParent(), nullptr;
  Run.promote(Packer);
  Run.simplify(Packer);
  Run.normalize(Packer);
  return &Packer;
}

} // namespace

void packPanels(Function &Kernel, const Packing &Lanes, Pieces &Parts, Passes &Run, Job &Work) {
  Sharing Shared(Kernel, Lanes);
  const Sharing::Panel Columns = Shared.find(Lanes.Dimension, Parts.Across);
  const Sharing::Panel Rows = Shared.find(Parts.Across, Lanes.Dimension);
  const uint64_t ColumnBytes = alignTo(Columns.Bytes * Lanes.Width, CacheLine);
  if (ColumnBytes > LargestPanel)
    return;
  // The values of a row are those of all rows that run with it.
  const Layout OfColumns{0, Lanes.Width, 0, Parts.Across};
  const Layout OfRows{ColumnBytes, 1, divideCeil(Rows.Bytes + CacheLine, Parts.RegisterRows), Parts.Across};
  if (Columns.Bytes != 0)
    Parts.ColumnPacker = makePacker(Kernel, Columns.Values, OfColumns, Run);
  if (Rows.Bytes != 0 && Rows.Bytes <= LargestPanel / 2)
    Parts.RowPacker = makePacker(Kernel, Rows.Values, OfRows, Run);
  if (!Parts.ColumnPacker && !Parts.RowPacker)
    return;
  Parts.PanelRows = Parts.RowPacker ? std::min(bit_floor(LargestPanel / OfRows.RowBytes), MostPanelRows) : 1 << 30;
  Parts.FrameBytes = ColumnBytes + (Parts.RowPacker ? Parts.PanelRows * OfRows.RowBytes : 0);

  const auto Read = [&](IRBuilder<> &B, Instruction &I, Value *Place) {
    Work.remark(I, "computed once for a tile, and read from a panel");
    I.replaceAllUsesWith(B.CreateAlignedLoad(I.getType(), Place, Align(1)));
  };
  if (Parts.ColumnPacker)
    OfColumns.forEachPlace(Columns.Values, Read);
  if (Parts.RowPacker)
    OfRows.forEachPlace(Rows.Values, Read);
  Run.promote(Kernel);
  Run.tidy(Kernel);
}

} // namespace weft::compiler
