#include "SegmentSwitch.h"

#include "weft/compiler/ir/Intrinsics.h"

using namespace llvm;

namespace weft::compiler {

SegmentSwitch::SegmentSwitch(IRBuilder<> &B, Value *NextSegments, unsigned Width)
    : B(B), NextSegments(NextSegments), Numbers(FixedVectorType::get(B.getInt32Ty(), Width)) {}

BasicBlock *SegmentSwitch::newBlock(const Twine &Name) {
  return BasicBlock::Create(B.getContext(), Name, B.GetInsertBlock()->getParent());
}

Value *SegmentSwitch::withoutThoseThatMustGather(Value *Next) {
  Value *FirstStalled = foldLanes(B, Operation::UMin, B.CreateXor(Next, Segment::Stalled));
  Value *IsPast = B.CreateICmpUGE(Next, B.CreateVectorSplat(Numbers->getNumElements(), FirstStalled));
  Value *Gathers = B.CreateIsNotNull(B.CreateAnd(Next, Segment::Gathers));
  return B.CreateSelect(B.CreateAnd(IsPast, Gathers), all(Segment::None), Next);
}

Value *SegmentSwitch::emit(const RegionGraph &Graph, const Region &Whole, Value *IsFresh, Value *Active,
                           BodyEmitter Emit) {
  BasicBlock *Start = newBlock("start"), *Resume = newBlock("resume"), *Pick = newBlock("pick"), *Done = newBlock("");
  B.CreateCondBr(IsFresh, Start, Resume);
  B.SetInsertPoint(Start);
  store(all(Segment::None));
  Emit(*Whole.Body, Active);
  B.CreateBr(Pick);
  B.SetInsertPoint(Resume);
  store(B.CreateAnd(load(), Segment::Stalled - 1));
  B.CreateBr(Pick);

  B.SetInsertPoint(Pick);
  B.SetCurrentDebugLocation({});
  const unsigned Width = Numbers->getNumElements();
  const auto Gathers = [&](unsigned Index) { return (Graph.Segments[Index].Number & Segment::Gathers) != 0; };
  Value *Next = load();
  Value *Lowest =
      foldLanes(B, Operation::UMin, any_of(Whole.Segments, Gathers) ? withoutThoseThatMustGather(Next) : Next);
  SwitchInst *Switch = B.CreateSwitch(Lowest, Done);
  for (const unsigned Index : Whole.Segments) {
    const auto [Body, Number] = Graph.Segments[Index];
    B.SetInsertPoint(newBlock(Body->getName()));
    Switch->addCase(B.getInt32(Number), B.GetInsertBlock());
    Value *Takers = Width == 1 ? Active : B.CreateICmpEQ(Next, all(Number));
    store(B.CreateSelect(Takers, all(Segment::None), Next));
    Emit(*Body, Takers);
    B.CreateBr(Pick);
  }

  B.SetInsertPoint(Done);
  B.SetCurrentDebugLocation({});
  Value *Waiting = B.CreateBitCast(B.CreateICmpNE(Next, all(Segment::None)), B.getIntNTy(Width));
  return B.CreateZExtOrTrunc(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Waiting), B.getInt32Ty());
}

} // namespace weft::compiler
