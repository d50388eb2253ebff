#include "VectorLoops.h"

#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/Division.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

class VectorLoops {
public:
  VectorLoops(IRBuilder<> &B, const Group &Whole, const VectorLoopOptions &Options, VectorEmitter Body)
      : B(B), Current(Whole), Lanes(Options.Lanes), NeedsLinearId(Options.NeedsLinearId),
        SplitsOffTail(Options.SplitsOffTail), MayHaveTail(Options.MayHaveTail), LeadOf(Options.LeadOf),
        Width(Lanes.Width), Along(Lanes.Dimension), Body(Body) {}

  void emitRows() {
    const auto Size = [&](unsigned Dimension) { return Current(Query::LocalSize, Dimension); };
    if (Lanes.Flattened)
      return emitRow(Current, multiply(Size(0), multiply(Size(1), Size(2))), B.getInt32(0));
    const unsigned Middle = Along == 0 ? 1 : 0, Outer = Along == 2 ? 1 : 2;
    // One loop for all rows, as each loop more takes long to compile.
    Value *Rows = multiply(Size(Middle), Size(Outer));
    emitLoop(B, "row", Rows, 1, [&](Value *Number) -> Value * {
      const auto [Line, Plane] = splitRowNumber(Number, Size(Middle), Size(Outer));
      Group Row = Current;
      for (auto [Dimension, Id] : {std::pair(Middle, Line), std::pair(Outer, Plane)}) {
        Row(Query::LocalId, Dimension) = Id;
        Row(Query::GlobalId, Dimension) = add(Row(Query::GlobalId, Dimension), Id);
      }
      emitRow(Row, Size(Along), Number);
      return nullptr;
    });
  }

private:
  Value *laneIds() { return B.CreateStepVector(FixedVectorType::get(B.getInt32Ty(), Width)); }
  Value *add(Value *Left, Value *Right) {
    return B.CreateAdd(Left, B.CreateZExt(Right, Left->getType()), "", true, true);
  }
  Value *multiply(Value *Left, Value *Right) { return B.CreateMul(Left, Right, "", true, true); }

  /// The line and the plane of a row, by counting along with the loop over rows, at whose start the builder stands.
  std::pair<Value *, Value *> splitRowNumber(Value *Number, Value *Lines, Value *Planes) {
    if (match(Planes, m_One()))
      return {Number, B.getInt32(0)};
    if (match(Lines, m_One()))
      return {B.getInt32(0), Number};
    BasicBlock *Header = B.GetInsertBlock(), *Before = Header->getSinglePredecessor();
    IRBuilder<> AtEntry(&Header->getParent()->getEntryBlock(), Header->getParent()->getEntryBlock().begin());
    const auto Counter = [&] {
      Value *Variable = AtEntry.CreateAlloca(B.getInt32Ty());
      IRBuilder<>(Before->getTerminator()).CreateStore(B.getInt32(0), Variable);
      return std::pair(Variable, B.CreateLoad(B.getInt32Ty(), Variable));
    };
    const auto [NextLine, Line] = Counter();
    const auto [NextPlane, Plane] = Counter();
    Value *Following = add(Line, B.getInt32(1)), *Wraps = B.CreateICmpEQ(Following, Lines);
    B.CreateStore(B.CreateSelect(Wraps, B.getInt32(0), Following), NextLine);
    B.CreateStore(add(Plane, Wraps), NextPlane);
    return {Line, Plane};
  }

  Value *firstLanes(Value *Count) { return B.CreateICmpSLT(laneIds(), B.CreateVectorSplat(Width, Count)); }

  /// Goes round twice, so that the lead and the tail share one masked copy of the code.
  void emitRowWithLead(const Group &Row, Value *Length) {
    Value *Lead = B.CreateBinaryIntrinsic(Intrinsic::umin, LeadOf(Row), Length);
    Value *Whole = B.CreateAnd(B.CreateSub(Length, Lead), -uint64_t{Width} & ~0U), *Tail = add(Lead, Whole);
    emitLoop(B, "end", B.getInt32(2), 1, [&](Value *Number) -> Value * {
      Value *IsLead = B.CreateIsNull(Number), *First = B.CreateSelect(IsLead, B.getInt32(0), Tail);
      Value *Count = B.CreateSelect(IsLead, Lead, B.CreateSub(Length, Tail));
      emitIf(B, B.CreateIsNotNull(Count), [&] { Body(vectorAt(Row, First, First), firstLanes(Count)); });
      emitIf(B, B.CreateAnd(IsLead, B.CreateIsNotNull(Whole)), [&] {
        emitLoop(B, "vector", Whole, Width,
                 [&](Value *Done) { return Body(vectorAt(Row, add(Lead, Done), Done), allLanes(B, Width)); });
      });
      return nullptr;
    });
  }

  void emitRow(const Group &Row, Value *Length, Value *RowNumber) {
    if (LeadOf)
      return emitRowWithLead(Row, Length);
    const auto *Fixed = dyn_cast<ConstantInt>(Length);
    const bool HasTail = MayHaveTail && Width > 1 && (!Fixed || Fixed->getZExtValue() % Width != 0);
    Value *Before = multiply(RowNumber, B.CreateAnd(add(Length, B.getInt32(Width - 1)), -uint64_t{Width} & ~0U));
    const auto Vector = [&](Value *First, bool IsMasked) {
      Value *Active = IsMasked ? firstLanes(B.CreateSub(Length, First)) : allLanes(B, Width);
      return Body(vectorAt(Row, First, add(Before, First)), Active);
    };
    if (!HasTail || !SplitsOffTail || (Fixed && Fixed->getZExtValue() < Width))
      return emitLoop(B, "vector", Length, Width, [&](Value *First) { return Vector(First, HasTail); });

    Value *Whole = B.CreateAnd(Length, -uint64_t{Width} & ~0U);
    emitIf(B, B.CreateIsNotNull(Whole),
           [&] { emitLoop(B, "vector", Whole, Width, [&](Value *First) { return Vector(First, false); }); });
    emitIf(B, B.CreateICmpNE(Whole, Length), [&] { Vector(Whole, true); });
  }

  /// The answers for the vector that starts First work-items into the row, after LanesBefore lanes of the group.
  Group vectorAt(Group Items, Value *First, Value *LanesBefore) {
    Items(Query::SubGroupId) = B.CreateLShr(LanesBefore, Log2_32(Width));
    Value *FrameOffset = multiply(B.CreateZExt(LanesBefore, B.getInt64Ty()), B.getInt64(Items.FrameBytes / Width));
    Items(Query::Frame) = B.CreatePtrAdd(Items(Query::Frame), FrameOffset);
    if (Lanes.Flattened) {
      Items(Query::LinearId) = First;
      Value *Rest = B.CreateAdd(B.CreateVectorSplat(Width, First), laneIds());
      for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
        Value *Size = Items(Query::LocalSize, Dimension), *Start = Items(Query::GlobalId, Dimension);
        Value *Id = Dimension < 2 ? divideLanes(B, Instruction::SRem, Rest, Size) : Rest;
        Rest = divideLanes(B, Instruction::SDiv, Rest, Size);
        Items(Query::LocalId, Dimension) = Id;
        Start = B.CreateVectorSplat(Width, Start);
        Items(Query::GlobalId, Dimension) = B.CreateAdd(Start, B.CreateZExt(Id, Start->getType()));
      }
      return Items;
    }
    Items(Query::LocalId, Along) = First;
    Items(Query::GlobalId, Along) = add(Items(Query::GlobalId, Along), First);
    Value *Linear = B.getInt32(0), *Stride = B.getInt32(1), *LaneStride = nullptr;
    for (unsigned Dimension = 0; Dimension < 3 && NeedsLinearId; ++Dimension) {
      Linear = add(multiply(Items(Query::LocalId, Dimension), Stride), Linear);
      LaneStride = Dimension == Along ? Stride : LaneStride;
      Stride = multiply(Stride, Items(Query::LocalSize, Dimension));
    }
    if (LaneStride && Along != 0 && Width > 1)
      Linear = B.CreateAdd(B.CreateVectorSplat(Width, Linear),
                           B.CreateMul(laneIds(), B.CreateVectorSplat(Width, LaneStride)));
    Items(Query::LinearId) = Linear;
    return Items;
  }

  IRBuilder<> &B;
  Group Current;
  const Packing &Lanes;
  bool NeedsLinearId;
  bool SplitsOffTail;
  bool MayHaveTail;
  function_ref<Value *(const Group &)> LeadOf;
  unsigned Width;
  unsigned Along;
  VectorEmitter Body;
};

} // namespace

void emitLoop(IRBuilder<> &B, const Twine &Name, Value *End, unsigned Step, function_ref<Value *(Value *)> Body) {
  if (auto *Fixed = dyn_cast<ConstantInt>(End); Fixed && Fixed->getZExtValue() <= Step) {
    Body(B.getInt32(0));
    return;
  }
  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock(B, Name);
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
  Value *GoesOn = Body(Index), *Next = B.CreateAdd(Index, B.getInt32(Step), "", true, true),
        *HasMore = B.CreateICmpULT(Next, End);
  Index->addIncoming(B.getInt32(0), Before);
  Index->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *After = newBlock(B);
  B.CreateCondBr(GoesOn ? B.CreateAnd(HasMore, GoesOn) : HasMore, Header, After);
  B.SetInsertPoint(After);
}

void emitIf(IRBuilder<> &B, Value *Condition, function_ref<void()> Then) {
  BasicBlock *Block = newBlock(B), *After = newBlock(B);
  B.CreateCondBr(Condition, Block, After);
  B.SetInsertPoint(Block);
  Then();
  B.CreateBr(After);
  B.SetInsertPoint(After);
}

void emitVectorLoops(IRBuilder<> &B, const Group &Whole, const VectorLoopOptions &Options, VectorEmitter Body) {
  VectorLoops(B, Whole, Options, Body).emitRows();
}

} // namespace weft::compiler
