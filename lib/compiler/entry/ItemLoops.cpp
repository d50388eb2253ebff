#include "ItemLoops.h"

#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/entry/Plan.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/vectorizer/Division.h"
#include "weft/compiler/vectorizer/Widener.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

bool isStateStore(const Instruction &I) { return isa<StoreInst>(I) && isGroupState(getLoadStorePointerOperand(&I)); }

bool hasEffectOfItsOwn(const Instruction &I) { return I.mayHaveSideEffects() && !isStateStore(I); }

/// Whether all work-items would do the very same, so that one may do it for all.
bool isSameForAll(Function &Region) {
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    if (asks(Region, Query::LocalId, Dimension) || asks(Region, Query::GlobalId, Dimension))
      return false;
  return none_of(std::array{Query::LinearId, Query::LaneId, Query::SubGroupId, Query::Frame},
                 [&](Query Q) { return asks(Region, Q); }) &&
         none_of(instructions(Region), [](Instruction &I) { return hasEffectOfItsOwn(I) || asCollective(I); });
}

/// A test of the local id that a work-item must pass to do anything in the region. Once an id is past Bound, no later
/// one in the row passes.
struct Guard {
  Argument *Id;
  Value *Bound;
  CmpInst::Predicate MayPass;
};

/// Whether a value of the entry block is the same in all vectors of a row. `id / 32` is uniform, and yet is not.
bool isSameInRow(Value *V, Function &Region, const ShapeAnalysis &Shapes) {
  SetVector<Value *> Sources;
  Sources.insert(V);
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    Value *Source = Sources[Index];
    if (!Shapes(Source).isUniform() || Source == parameter(Region, Query::Frame) ||
        Source == parameter(Region, Query::SubGroupId))
      return false;
    if (auto *I = dyn_cast<Instruction>(Source))
      Sources.insert_range(I->operand_values());
  }
  return true;
}

std::optional<Guard> findGuard(Function &Region, const ShapeAnalysis &Shapes) {
  BasicBlock &Entry = Region.getEntryBlock();
  CmpPredicate Test;
  Value *Left = nullptr, *Right = nullptr;
  BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  if (!match(Entry.getTerminator(), m_Br(m_ICmp(Test, m_Value(Left), m_Value(Right)), IfTrue, IfFalse)) ||
      any_of(Entry, hasEffectOfItsOwn))
    return std::nullopt;
  CmpInst::Predicate Passes = Test;
  if (Shapes(Left).isUniform()) {
    std::swap(Left, Right);
    Passes = CmpInst::getSwappedPredicate(Passes);
  }
  if (Passes == CmpInst::ICMP_NE || ICmpInst::isGT(Passes) || ICmpInst::isGE(Passes)) {
    std::swap(IfTrue, IfFalse);
    Passes = CmpInst::getInversePredicate(Passes);
  }
  match(Left, m_ZExt(m_Value(Left)));
  auto *Id = dyn_cast<Argument>(Left);
  if (!Id || !Shapes(Id).isScalar() || Shapes(Id).Stride != 1 || Id == parameter(Region, Query::LaneId) ||
      !Id->getType()->isIntegerTy(32) || !isSameInRow(Right, Region, Shapes) ||
      any_of(depth_first(IfFalse), [](BasicBlock *Block) { return any_of(*Block, hasEffectOfItsOwn); }))
    return std::nullopt;
  return Guard{Id, Right, Passes == CmpInst::ICMP_EQ ? CmpInst::ICMP_ULE : Passes};
}

class ItemLoops {
public:
  ItemLoops(IRBuilder<> &B, Function &Region, const Group &Whole, const Plan &Chosen, Job &Work)
      : B(B), Region(Region), Current(Whole), Chosen(Chosen), Work(Work), Width(Chosen.Lanes.Width),
        Along(Chosen.Lanes.Dimension), Body(Region, Chosen.Lanes, Work) {}

  void emit() {
    for (auto [Parameter, Argument] : zip_first(Current.KernelArguments, Region.args()))
      Known[&Argument] = Parameter;
    SmallVector<Instruction *> Reductions;
    for (Instruction &I : instructions(Region)) {
      if (auto *Load = dyn_cast<LoadInst>(&I); Load && isGroupState(Load->getPointerOperand()))
        Known[Load] = B.Insert(Load->clone());
      if (const std::optional<Collective> Call = asCollective(I); Call && Call->Among == Collective::Scope::Region) {
        Type *Ty = FixedVectorType::get(I.getOperand(0)->getType(), Width);
        const bool IsExclusive = Call->What == Collective::Kind::Exclusive;
        B.CreateStore(IsExclusive ? exclusiveStartOf(Call->Op, Ty) : identityOf(Call->Op, Ty), I.getOperand(1));
        if (Call->hasOneResult())
          Reductions.push_back(&I);
      }
    }
    if (isSameForAll(Region))
      emitBody(Current, allLanes(), false);
    else
      emitRows();
    for (Instruction *Call : Reductions) {
      Value *ByLane = B.CreateLoad(FixedVectorType::get(Call->getOperand(0)->getType(), Width), Call->getOperand(1));
      B.CreateStore(foldLanes(B, asCollective(*Call)->Op, ByLane), Call->getOperand(2));
    }
  }

private:
  BasicBlock *newBlock(const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, B.GetInsertBlock()->getParent());
  }

  Value *allLanes() { return ConstantInt::getTrue(FixedVectorType::get(B.getInt1Ty(), Width)); }
  Value *laneIds() { return B.CreateStepVector(FixedVectorType::get(B.getInt32Ty(), Width)); }
  Value *add(Value *Left, Value *Right) {
    return B.CreateAdd(Left, B.CreateZExt(Right, Left->getType()), "", true, true);
  }
  Value *multiply(Value *Left, Value *Right) { return B.CreateMul(Left, Right, "", true, true); }

  /// Emits a loop from 0 that runs at least once. Body gives a further condition for going on, or null.
  void emitLoop(const Twine &Name, Value *End, unsigned Step, function_ref<Value *(Value *)> LoopBody) {
    if (auto *Fixed = dyn_cast<ConstantInt>(End); Fixed && Fixed->getZExtValue() <= Step) {
      LoopBody(B.getInt32(0));
      return;
    }
    BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock(Name);
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
    Value *GoesOn = LoopBody(Index), *Next = add(Index, B.getInt32(Step)), *HasMore = B.CreateICmpULT(Next, End);
    Index->addIncoming(B.getInt32(0), Before);
    Index->addIncoming(Next, B.GetInsertBlock());
    BasicBlock *After = newBlock("");
    B.CreateCondBr(GoesOn ? B.CreateAnd(HasMore, GoesOn) : HasMore, Header, After);
    B.SetInsertPoint(After);
  }

  void emitRows() {
    const auto Size = [&](unsigned Dimension) { return Current(Query::LocalSize, Dimension); };
    if (Chosen.Lanes.Flattened)
      return emitRow(Current, multiply(Size(0), multiply(Size(1), Size(2))), B.getInt32(0));
    const unsigned Middle = Along == 0 ? 1 : 0, Outer = Along == 2 ? 1 : 2;
    // One loop for all rows, as each loop more takes long to compile.
    Value *Rows = multiply(Size(Middle), Size(Outer));
    emitLoop("row", Rows, 1, [&](Value *Number) -> Value * {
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

  /// Whole vectors get code without a mask where the region is small or hot; then one masked vector ends the row.
  void emitRow(const Group &Row, Value *Length, Value *RowNumber) {
    const auto *Fixed = dyn_cast<ConstantInt>(Length);
    const bool HasTail = Width > 1 && (!Fixed || Fixed->getZExtValue() % Width != 0);
    const bool IsSmall = Region.getInstructionCount() <= (Work.Key.Hot ? 3000 : Chosen.Dissolved ? 100 : 0);
    Value *Before = multiply(RowNumber, B.CreateAnd(add(Length, B.getInt32(Width - 1)), -uint64_t{Width} & ~0U));
    const auto Vector = [&](Value *First, bool IsMasked) {
      Value *Active =
          IsMasked ? B.CreateICmpSLT(laneIds(), B.CreateVectorSplat(Width, B.CreateSub(Length, First))) : allLanes();
      return emitBody(vectorAt(Row, First, add(Before, First)), Active, /*MayDuplicate=*/!IsMasked);
    };
    if (!HasTail || !IsSmall || !Work.allows(Rule::AllLanesOn) || (Fixed && Fixed->getZExtValue() < Width))
      return emitLoop("vector", Length, Width, [&](Value *First) { return Vector(First, HasTail); });

    Value *Whole = B.CreateAnd(Length, -uint64_t{Width} & ~0U);
    emitIf(B.CreateIsNotNull(Whole),
           [&] { emitLoop("vector", Whole, Width, [&](Value *First) { return Vector(First, false); }); });
    emitIf(B.CreateICmpNE(Whole, Length), [&] { Vector(Whole, true); });
  }

  void emitIf(Value *Condition, function_ref<void()> Then) {
    BasicBlock *Block = newBlock(""), *After = newBlock("");
    B.CreateCondBr(Condition, Block, After);
    B.SetInsertPoint(Block);
    Then();
    B.CreateBr(After);
    B.SetInsertPoint(After);
  }

  /// The answers for the vector that starts First work-items into the row, after LanesBefore lanes of the group.
  Group vectorAt(Group Items, Value *First, Value *LanesBefore) {
    Items(Query::SubGroupId) = B.CreateLShr(LanesBefore, Log2_32(Width));
    Value *FrameOffset = multiply(B.CreateZExt(LanesBefore, B.getInt64Ty()), B.getInt64(Items.FrameBytes / Width));
    Items(Query::Frame) = B.CreatePtrAdd(Items(Query::Frame), FrameOffset);
    if (Chosen.Lanes.Flattened) {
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
    for (unsigned Dimension = 0; Dimension < 3 && asks(Region, Query::LinearId); ++Dimension) {
      Linear = add(multiply(Items(Query::LocalId, Dimension), Stride), Linear);
      LaneStride = Dimension == Along ? Stride : LaneStride;
      Stride = multiply(Stride, Items(Query::LocalSize, Dimension));
    }
    if (LaneStride && Body.shapes()(parameter(Region, Query::LinearId)).isVarying())
      Linear = B.CreateAdd(B.CreateVectorSplat(Width, Linear),
                           B.CreateMul(laneIds(), B.CreateVectorSplat(Width, LaneStride)));
    Items(Query::LinearId) = Linear;
    return Items;
  }

  /// Returns whether the next vector of the row has anything to do, or null where that is not known.
  Value *emitBody(const Group &Items, Value *Active, bool MayDuplicate) {
    for (auto [Answer, Parameter] : zip_equal(Items.Answers, drop_begin(Region.args(), kernelArgumentCount(Region))))
      Known[&Parameter] = Answer;
    const std::optional<Guard> Narrowing =
        Work.allows(Rule::Narrow) && !Chosen.Dissolved ? findGuard(Region, Body.shapes()) : std::nullopt;
    Value *Bound = Body.emit(B, Known, Active, MayDuplicate, Narrowing ? Narrowing->Bound : nullptr);
    if (!Narrowing)
      return nullptr;
    Work.remark(*Region.getEntryBlock().getTerminator(), "only work-items that can pass this test are visited");
    Value *NextId = B.CreateZExt(add(Known[Narrowing->Id], B.getInt32(Width)), Bound->getType());
    return B.CreateICmp(Narrowing->MayPass, NextId, Bound);
  }

  IRBuilder<> &B;
  Function &Region;
  Group Current;
  const Plan &Chosen;
  Job &Work;
  unsigned Width;
  unsigned Along;
  Widener Body;
  Widener::Bindings Known;
};

} // namespace

void emitItemLoops(IRBuilder<> &B, Function &Region, const Group &Current, const Plan &Chosen, Job &Work) {
  ItemLoops(B, Region, Current, Chosen, Work).emit();
}

} // namespace weft::compiler
