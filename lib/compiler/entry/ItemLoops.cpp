#include "ItemLoops.h"

#include "BodyEmitter.h"
#include "Refill.h"
#include "SegmentSwitch.h"
#include "StreamLead.h"
#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/plan/Plan.h"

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

/// Starts the running result of each collective, and returns those that must be folded at the region's end.
SmallVector<Instruction *> startCollectives(IRBuilder<> &B, Function &Body, unsigned Width) {
  SmallVector<Instruction *> Reductions;
  for (Instruction &I : instructions(Body))
    if (const std::optional<Collective> Call = asCollective(I); Call && Call->Among == Collective::Scope::Region) {
      Type *Ty = FixedVectorType::get(I.getOperand(0)->getType(), Width);
      const bool IsExclusive = Call->What == Collective::Kind::Exclusive;
      B.CreateStore(IsExclusive ? exclusiveStartOf(Call->Op, Ty) : identityOf(Call->Op, Ty), I.getOperand(1));
      if (Call->hasOneResult())
        Reductions.push_back(&I);
    }
  return Reductions;
}

} // namespace

void emitItemLoops(IRBuilder<> &B, Function &Body, const Group &Current, const Plan &Chosen, Job &Work) {
  const unsigned Width = Chosen.Lanes.Width;
  BodyEmitter Code(B, Body, Current, Chosen.Lanes, Work);
  const SmallVector<Instruction *> Reductions = startCollectives(B, Body, Width);
  const std::optional<Guard> Narrowing =
      Work.allows(Rule::Narrow) && !Chosen.Dissolved ? findGuard(Body, Code.shapes()) : std::nullopt;
  const auto Vector = [&](const Group &Items, Value *Active) -> Value * {
    Value *Bound = Code.emit(Items, Active, Narrowing ? Narrowing->Bound : nullptr);
    if (Chosen.Parts.Resumed)
      emitWholeParkedVectors(B, Items, Chosen, Work);
    if (!Narrowing)
      return nullptr;
    Work.remark(*Body.getEntryBlock().getTerminator(), "only work-items that can pass this test are visited");
    Value *NextId = B.CreateAdd(Code.lastValueOf(Narrowing->Id), B.getInt32(Width), "", true, true);
    return B.CreateICmp(Narrowing->MayPass, B.CreateZExt(NextId, Bound->getType()), Bound);
  };
  const bool IsSmall = (Chosen.Dissolved || Work.Effort.Speculates) && !Chosen.Parts.Resumed &&
                       Body.getInstructionCount() <= Work.Effort.LargestCopied;
  // What is left of an interior's row belongs to the border.
  const bool HasTail = !Chosen.Parts.Border;
  const auto LeadOf = [&](const Group &Row) { return emitStreamLead(B, Body, Chosen.Lanes, Row); };
  VectorLoopOptions Options{Chosen.Lanes, asks(Body, Query::LinearId), IsSmall && Work.allows(Rule::AllLanesOn),
                            HasTail};
  if (Chosen.AlignsStreams)
    Options.LeadOf = LeadOf;
  if (isSameForAll(Body))
    Code.emit(Current, allLanes(B, Width));
  else
    emitVectorLoops(B, Current, Options, Vector);
  for (Instruction *Call : Reductions) {
    Value *ByLane = B.CreateLoad(FixedVectorType::get(Call->getOperand(0)->getType(), Width), Call->getOperand(1));
    B.CreateStore(foldLanes(B, asCollective(*Call)->Op, ByLane), Call->getOperand(2));
  }
}

Value *emitTurns(IRBuilder<> &B, const RegionGraph &Graph, const Region &Whole, Turn How, const Group &Current,
                 const Plan &Chosen, Job &Work) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Waiting = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(B.getInt32Ty());
  B.CreateStore(B.getInt32(0), Waiting);
  emitVectorLoops(B, Current, {Chosen.Lanes}, [&](const Group &Items, Value *Active) -> Value * {
    // Such a region changes none of the group's state that it reads, so each segment may read that for itself.
    const auto Emit = [&](Function &Body, Value *Takers) {
      BodyEmitter(B, Body, Current, Chosen.Lanes, Work).emit(Items, Takers);
    };
    Value *Numbers = B.CreatePtrAdd(Items.Answers[indexOf(Query::Frame)], B.getInt64(Graph.NextSegmentOffset));
    Value *Left = SegmentSwitch(B, Numbers, Chosen.Lanes.Width).emit(Graph, Whole, How, Active, Emit);
    B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Waiting), Left), Waiting);
    return nullptr;
  });
  return B.CreateLoad(B.getInt32Ty(), Waiting);
}

} // namespace weft::compiler
