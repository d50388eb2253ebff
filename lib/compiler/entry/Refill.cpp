#include "Refill.h"

#include "BodyEmitter.h"
#include "weft/compiler/plan/Plan.h"

using namespace llvm;

namespace weft::compiler {

void startParking(IRBuilder<> &B, Group Current) { B.CreateStore(B.getInt32(0), Current(Query::Frame)); }

void emitWholeParkedVectors(IRBuilder<> &B, Group Current, const Plan &Chosen, Job &Work) {
  BasicBlock *Test = newBlock(B, "refill");
  B.CreateBr(Test);
  B.SetInsertPoint(Test);
  Value *Rest = B.CreateSub(B.CreateLoad(B.getInt32Ty(), Current(Query::Frame)), B.getInt32(Chosen.Lanes.Width));
  emitIf(B, B.CreateIsNotNeg(Rest), [&] {
    B.CreateStore(Rest, Current(Query::Frame));
    Current(Query::SubGroupId) = Rest;
    Current(Query::LaneCount) = B.getInt32(Chosen.Parts.LeastLanes);
    BodyEmitter(B, *Chosen.Parts.Resumed, Current, Chosen.Lanes, Work).emit(Current, allLanes(B, Chosen.Lanes.Width));
    B.CreateBr(Test);
    B.SetInsertPoint(newBlock(B));
  });
}

void emitLastParkedVector(IRBuilder<> &B, Group Current, const Plan &Chosen, Job &Work) {
  Value *Count = B.CreateLoad(B.getInt32Ty(), Current(Query::Frame));
  emitIf(B, B.CreateIsNotNull(Count), [&] {
    Value *Counts = B.CreateVectorSplat(Chosen.Lanes.Width, Count);
    Value *Active = B.CreateICmpSLT(B.CreateStepVector(Counts->getType()), Counts);
    Current(Query::SubGroupId) = Current(Query::LaneCount) = B.getInt32(0);
    BodyEmitter(B, *Chosen.Parts.Resumed, Current, Chosen.Lanes, Work).emit(Current, Active);
  });
  B.SetCurrentDebugLocation({});
}

} // namespace weft::compiler
