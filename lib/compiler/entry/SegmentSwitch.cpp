#include "SegmentSwitch.h"

#include "VectorLoops.h"

#include "weft/compiler/ir/Intrinsics.h"

using namespace llvm;

namespace weft::compiler {

SegmentSwitch::SegmentSwitch(IRBuilder<> &B, Value *NextSegments, unsigned Width)
    : B(B), NextSegments(NextSegments), Numbers(FixedVectorType::get(B.getInt32Ty(), Width)) {}

Value *SegmentSwitch::withoutThoseThatMustGather(Value *Next) {
  Value *FirstStalled = foldLanes(B, Operation::UMin, B.CreateXor(Next, Segment::Stalled));
  Value *IsPast = B.CreateICmpUGE(Next, B.CreateVectorSplat(Numbers->getNumElements(), FirstStalled));
  Value *Gathers = B.CreateIsNotNull(B.CreateAnd(Next, Segment::Gathers));
  return B.CreateSelect(B.CreateAnd(IsPast, Gathers), all(Segment::None), Next);
}

Value *SegmentSwitch::emit(const RegionGraph &Graph, const Region &Whole, Turn How, Value *Active, BodyEmitter Emit) {
  BasicBlock *Start = newBlock(B, "start"), *Resume = newBlock(B, "resume"), *Pick = newBlock(B, "pick"),
             *Idle = newBlock(B, ""), *Done = newBlock(B, "");
  const unsigned Width = Numbers->getNumElements();
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  // The lanes from this one on have yet to be woken.
  Value *Sleeping = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(B.getInt32Ty());
  B.CreateStore(B.CreateSelect(How.IsFresh, B.getInt32(Width), B.getInt32(0)), Sleeping);
  B.CreateCondBr(How.IsFresh, Start, Resume);
  B.SetInsertPoint(Start);
  store(all(Segment::None));
  Emit(*Whole.Body, Active);
  B.CreateBr(Pick);
  B.SetInsertPoint(Resume);
  Value *First = B.CreateLoad(B.getInt32Ty(), Sleeping);
  Value *Count = B.CreateSelect(How.OneByOne, B.getInt32(1), B.getInt32(Width));
  B.CreateStore(B.CreateAdd(First, Count), Sleeping);
  Value *Wakes = B.CreateICmpULT(B.CreateSub(B.CreateStepVector(Numbers), B.CreateVectorSplat(Width, First)),
                                 B.CreateVectorSplat(Width, Count));
  store(B.CreateAnd(load(), B.CreateSelect(Wakes, all(Segment::Stalled - 1), all(~0U))));
  B.CreateBr(Pick);

  B.SetInsertPoint(Pick);
  B.SetCurrentDebugLocation({});
  const auto Gathers = [&](unsigned Index) { return (Graph.Segments[Index].Number & Segment::Gathers) != 0; };
  Value *Next = load();
  Value *Lowest =
      foldLanes(B, Operation::UMin, any_of(Whole.Segments, Gathers) ? withoutThoseThatMustGather(Next) : Next);
  SwitchInst *Switch = B.CreateSwitch(Lowest, Idle);
  for (const unsigned Index : Whole.Segments) {
    const auto [Body, Number] = Graph.Segments[Index];
    B.SetInsertPoint(newBlock(B, Body->getName()));
    Switch->addCase(B.getInt32(Number), B.GetInsertBlock());
    Value *Takers = Width == 1 ? Active : B.CreateICmpEQ(Next, all(Number));
    store(B.CreateSelect(Takers, all(Segment::None), Next));
    Emit(*Body, Takers);
    B.CreateBr(Pick);
  }

  B.SetInsertPoint(Idle);
  B.SetCurrentDebugLocation({});
  B.CreateCondBr(B.CreateICmpULT(B.CreateLoad(B.getInt32Ty(), Sleeping), B.getInt32(Width)), Resume, Done);
  B.SetInsertPoint(Done);
  Value *Waiting = B.CreateBitCast(B.CreateICmpNE(Next, all(Segment::None)), B.getIntNTy(Width));
  return B.CreateZExtOrTrunc(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Waiting), B.getInt32Ty());
}

} // namespace weft::compiler
