#include "Boxes.h"

#include "BodyEmitter.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/plan/Plan.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace weft::compiler {
namespace {

using BoxEmitter = function_ref<void(const Group &)>;

Value *least(IRBuilder<> &B, Value *Left, Value *Right) {
  return B.CreateBinaryIntrinsic(Intrinsic::umin, Left, Right);
}
Value *most(IRBuilder<> &B, Value *Left, Value *Right) { return B.CreateBinaryIntrinsic(Intrinsic::umax, Left, Right); }

void setSide(IRBuilder<> &B, Group &Box, unsigned Dimension, Value *First, Value *End) {
  Box(Query::GlobalId, Dimension) = First;
  Box(Query::LocalSize, Dimension) = B.CreateSub(End, First, "", true, true);
}

void emitUnlessEmpty(IRBuilder<> &B, Group Box, BoxEmitter Body) {
  Value *Shortest = least(B, Box(Query::LocalSize, 0), least(B, Box(Query::LocalSize, 1), Box(Query::LocalSize, 2)));
  emitIf(B, B.CreateIsNotNull(Shortest), [&] { Body(Box); });
  B.SetCurrentDebugLocation({});
}

/// A run of flat ids is the end of a row, whole rows, and the start of one.
void emitRows(IRBuilder<> &B, Group Whole, uint32_t RowLength, BoxEmitter Body) {
  Value *Length = B.getInt32(RowLength), *End = B.CreateAdd(Whole(Query::GlobalId, 0), Whole(Query::LocalSize, 0));
  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock(B, "rows");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Id = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Column = B.CreateURem(Id, Length), *Left = B.CreateSub(End, Id);
  Group Box = Whole;
  Box(Query::GlobalId, 0) = Column;
  Box(Query::GlobalId, 1) = B.CreateUDiv(Id, Length);
  Box(Query::LocalSize, 0) = least(B, B.CreateSub(Length, Column), Left);
  Box(Query::LocalSize, 1) =
      B.CreateSelect(B.CreateICmpEQ(Box(Query::LocalSize, 0), Length), B.CreateUDiv(Left, Length), B.getInt32(1));
  // The kernel asks for neither of the launch's other ids, but still runs once for each.
  Box(Query::GlobalId, 2) = B.getInt32(0);
  Box(Query::LocalSize, 2) = B.CreateMul(Whole(Query::LocalSize, 1), Whole(Query::LocalSize, 2));
  Body(Box);
  Value *Next = B.CreateAdd(Id, B.CreateMul(Box(Query::LocalSize, 0), Box(Query::LocalSize, 1)));
  Id->addIncoming(Whole(Query::GlobalId, 0), Before);
  Id->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *After = newBlock(B);
  B.CreateCondBr(B.CreateICmpULT(Next, End), Header, After);
  B.SetInsertPoint(After);
}

/// A box, cut in three along each dimension.
class Partition {
public:
  Partition(IRBuilder<> &B, const Group &Whole, const Plan &Chosen) : B(B), Whole(Whole), Chosen(Chosen) {
    const Pieces &Parts = Chosen.Parts;
    Value *Bounds = Parts.Bounds ? emitBounds() : nullptr;
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
      const bool IsAlong = Dimension == Chosen.Lanes.Dimension,
                 IsBounded = (Parts.BoundedDimensions >> Dimension & 1) != 0;
      const unsigned Step = IsAlong ? Chosen.Lanes.Width : Dimension == Parts.Across ? Parts.RegisterRows : 1;
      Value *Start = this->Whole(Query::GlobalId, Dimension);
      Value *End = B.CreateAdd(Start, this->Whole(Query::LocalSize, Dimension)), *Low = Start, *High = End;
      const auto Multiple = [&](Value *Count) { return B.CreateAnd(Count, -Step); };
      if (IsBounded) {
        Low = most(B, B.CreateExtractValue(Bounds, 2 * Dimension), Start);
        // In lanes, a few work-items of the border cost as much as a vector of them.
        if (IsAlong && (!Parts.BorderIsScalar || Chosen.Lanes.AlignedGlobalIds))
          Low = B.CreateAdd(Start, Multiple(B.CreateAdd(B.CreateSub(Low, Start), B.getInt32(Step - 1))));
        Low = least(B, Low, End);
        High = most(B, least(B, B.CreateExtractValue(Bounds, 2 * Dimension + 1), End), Low);
      }
      if (Step > 1 && (!IsAlong || Parts.PanelRows == 0))
        High = B.CreateAdd(Low, Multiple(B.CreateSub(High, Low)));
      Cuts[Dimension] = {Start, Low, High, End};
      if (High != End)
        Cut.push_back(Dimension);
    }
  }

  Group interior() {
    Group Box = Whole;
    for (const unsigned Dimension : Cut)
      setSide(B, Box, Dimension, Cuts[Dimension][1], Cuts[Dimension][2]);
    return Box;
  }

  /// Each dimension has a box on either side. That spans the faster dimensions, and the middle of the slower ones.
  void emitBorder(Job &Work) {
    Packing Lanes{.Width = Chosen.Parts.BorderIsScalar ? 1 : Chosen.Lanes.Width, .Dimension = Chosen.Lanes.Dimension};
    BodyEmitter Code(B, *Chosen.Parts.Border, Whole, Lanes, Work);
    emitLoop(B, "border", B.getInt32(2 * Cut.size()), 1, [&](Value *Number) -> Value * {
      Group Box = Whole;
      Box.FrameBytes = 0;
      for (const auto [Place, Dimension] : enumerate(Cut)) {
        const auto [Start, Low, High, End] = Cuts[Dimension];
        Value *IsSlower = B.CreateICmpULT(Number, B.getInt32(2 * Place));
        const auto On = [&](unsigned Side) { return B.CreateICmpEQ(Number, B.getInt32(2 * Place + Side)); };
        setSide(B, Box, Dimension, B.CreateSelect(IsSlower, Low, B.CreateSelect(On(1), High, Start)),
                B.CreateSelect(IsSlower, High, B.CreateSelect(On(0), Low, End)));
      }
      emitUnlessEmpty(B, Box, [&](const Group &Side) {
        emitVectorLoops(
            B, Side, {.Lanes = Lanes, .NeedsLinearId = false},
            [&](const Group &Items, Value *Active) -> Value * { return Code.emit(Items, Active), nullptr; });
      });
      return nullptr;
    });
  }

private:
  Value *emitBounds() {
    Function &Bounds = *Chosen.Parts.Bounds;
    for (BasicBlock &Block : make_early_inc_range(Bounds))
      MergeBlockIntoPredecessor(&Block);
    ValueToValueMapTy Copies;
    for (auto [Parameter, Given] : zip_equal(Bounds.args(), concat<Value *>(Whole.KernelArguments, Whole.Answers)))
      Copies[&Parameter] = Given;
    for (Instruction &I : drop_end(Bounds.front())) {
      Instruction *Copy = B.Insert(I.clone());
      RemapInstruction(Copy, Copies);
      Copies[&I] = Copy;
    }
    return MapValue(Bounds.front().getTerminator()->getOperand(0), Copies);
  }

  IRBuilder<> &B;
  Group Whole;
  const Plan &Chosen;
  std::array<std::array<Value *, 4>, 3> Cuts{};
  SmallVector<unsigned, 3> Cut; ///< The dimensions that may have a border.
};

class Tiles {
public:
  Tiles(IRBuilder<> &B, Function &Kernel, const Plan &Chosen, Job &Work)
      : B(B), Kernel(Kernel), Lanes(Chosen.Lanes), Parts(Chosen.Parts), Work(Work) {}

  /// Takes a box of one plane.
  void emitUnpacked(const Group &Box) {
    forEachRow(Box, [&](const Group &Row) {
      forEachVector(Row, [&](const Group &Items, Value *Active) { run(Kernel, Items, Active); });
    });
  }

  /// Each strip of columns is packed once, and then serves all rows.
  void emitPacked(Group Box) {
    Value *Rows = Box(Query::LocalSize, Parts.Across);
    emitLoop(B, "panel", Rows, Parts.PanelRows, [&](Value *Done) -> Value * {
      Group Panel = Box;
      Panel(Query::GlobalId, Parts.Across) = B.CreateAdd(Box(Query::GlobalId, Parts.Across), Done);
      Panel(Query::LocalSize, Parts.Across) = least(B, B.CreateSub(Rows, Done), B.getInt32(Parts.PanelRows));
      if (Parts.RowPacker)
        forEachRow(Panel, [&](const Group &Row) {
          BodyEmitter(B, *Parts.RowPacker, Row, {}, Work).emit(Row, allLanes(B, 1));
        });
      Group Strip = Panel;
      Strip(Query::LocalSize, Parts.Across) = B.getInt32(1);
      forEachVector(Strip, [&](Group Items, Value *Active) {
        if (Parts.ColumnPacker)
          run(*Parts.ColumnPacker, Items, Active);
        Items(Query::LocalSize, Parts.Across) = Panel(Query::LocalSize, Parts.Across);
        forEachRow(Items, [&](const Group &Row) { run(Kernel, Row, Active); });
      });
      return nullptr;
    });
  }

private:
  void run(Function &Body, const Group &Items, Value *Active) {
    BodyEmitter(B, Body, Items, Lanes, Work).emit(Items, Active);
  }

  void forEachRow(Group Box, BoxEmitter Body) {
    emitLoop(B, "tile", Box(Query::LocalSize, Parts.Across), Parts.RegisterRows, [&](Value *Number) -> Value * {
      Group Row = Box;
      Row(Query::GlobalId, Parts.Across) = B.CreateAdd(Box(Query::GlobalId, Parts.Across), Number, "", true, true);
      Row(Query::LocalId, Parts.Across) = Number;
      Row(Query::LocalSize, Parts.Across) = B.getInt32(1);
      return Body(Row), nullptr;
    });
  }

  void forEachVector(const Group &Row, function_ref<void(const Group &, Value *)> Body) {
    emitVectorLoops(
        B, Row, {.Lanes = Lanes, .NeedsLinearId = false, .SplitsOffTail = true, .MayHaveTail = Parts.PanelRows != 0},
        [&](const Group &Items, Value *Active) -> Value * { return Body(Items, Active), nullptr; });
  }

  IRBuilder<> &B;
  Function &Kernel;
  const Packing &Lanes;
  const Pieces &Parts;
  Job &Work;
};

} // namespace

void emitBoxes(IRBuilder<> &B, const Group &Whole, const Plan &Chosen, Job &Work, BoxEmitter Interior) {
  const auto EmitBox = [&](const Group &Box) {
    if (!Chosen.Parts.Border)
      return Interior(Box);
    Partition Pieces(B, Box, Chosen);
    emitUnlessEmpty(B, Pieces.interior(), Interior);
    Pieces.emitBorder(Work);
  };
  if (Chosen.Parts.RowLength != 0)
    emitRows(B, Whole, Chosen.Parts.RowLength, EmitBox);
  else
    EmitBox(Whole);
}

void emitTiles(IRBuilder<> &B, Function &Kernel, const Group &Box, const Plan &Chosen, Job &Work) {
  const unsigned Third = 3 - Chosen.Lanes.Dimension - Chosen.Parts.Across;
  Group Plane = Box;
  Value *First = Plane(Query::GlobalId, Third), *Planes = std::exchange(Plane(Query::LocalSize, Third), B.getInt32(1));
  emitLoop(B, "plane", Planes, 1, [&](Value *Number) -> Value * {
    Plane(Query::GlobalId, Third) = B.CreateAdd(First, Number, "", true, true);
    Tiles Code(B, Kernel, Chosen, Work);
    if (Chosen.Parts.PanelRows != 0)
      Code.emitPacked(Plane);
    else
      Code.emitUnpacked(Plane);
    return nullptr;
  });
}

} // namespace weft::compiler
