// Collectives of lanes, and a vector's part in those of a region.
#include "Emit.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Lane N of the result is lane Indices[N] of Source. LLVM turns this pattern into a permute where it spans one
/// register, so a vector of two is done by halves.
Value *permute(Lanes &L, Value *Source, Value *Indices) {
  IRBuilder<> &B = L.B;
  const auto Gather = [&](Value *From, Value *Order) {
    const unsigned Length = cast<FixedVectorType>(From->getType())->getNumElements();
    Order = B.CreateAnd(Order, Length - 1);
    Value *Result = PoisonValue::get(From->getType());
    for (unsigned Lane = 0; Lane < Length; ++Lane)
      Result = B.CreateInsertElement(Result, B.CreateExtractElement(From, B.CreateExtractElement(Order, Lane)), Lane);
    return Result;
  };
  const unsigned Half = L.Width / 2;
  if (!L.Work.Costs.HasVariablePermute || Half * Source->getType()->getScalarSizeInBits() != L.Work.Costs.RegisterBits)
    return Gather(Source, Indices);
  const auto HalfOf = [&](Value *V, unsigned Which) {
    return B.CreateShuffleVector(V, createSequentialMask(Which * Half, Half, 0));
  };
  SmallVector<Value *, 2> Halves;
  for (unsigned Which = 0; Which < 2; ++Which) {
    Value *Order = HalfOf(Indices, Which);
    Value *FromLow = Gather(HalfOf(Source, 0), Order), *FromHigh = Gather(HalfOf(Source, 1), Order);
    Halves.push_back(B.CreateSelect(B.CreateIsNull(B.CreateAnd(Order, Half)), FromLow, FromHigh));
  }
  return concatenateVectors(B, Halves);
}

Value *reduceClusters(Lanes &L, Operation Op, Value *Vector, Value *Size) {
  IRBuilder<> &B = L.B;
  for (unsigned Distance = 1; Distance < L.Width; Distance *= 2) {
    SmallVector<int> Partners;
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      Partners.push_back(Lane ^ Distance);
    Value *Combined = combine(B, Op, Vector, B.CreateShuffleVector(Vector, Partners));
    Vector = B.CreateSelect(B.CreateICmpULT(B.getInt32(Distance), Size), Combined, Vector);
  }
  return Vector;
}

/// Running holds partial results by lane for a reduction, and the total so far in every lane for a scan.
void emitRegionCollective(Lanes &L, Instruction &Call, Collective What, Mask Active) {
  IRBuilder<> &B = L.B;
  Value *Own = contributions(L, What.Op, Call.getOperand(0), Active), *Running = Call.getOperand(1);
  Value *Before = B.CreateLoad(Own->getType(), Running);
  if (What.What == Collective::Kind::Reduce) {
    B.CreateStore(combine(B, What.Op, Before, Own), Running);
    return;
  }
  // The carry is added last, which keeps it off the scan's chain of shuffles.
  Value *Scan = inclusiveScan(L, What.Op, Own);
  B.CreateStore(combine(B, What.Op, Before, B.CreateShuffleVector(Scan, SmallVector<int>(L.Width, L.Width - 1))),
                Running);
  Scan = combine(B, What.Op, Before, Scan);
  L.setFromLanes(&Call, What.What == Collective::Kind::Inclusive ? Scan : shiftUp(L, Scan, Before, 1));
}

} // namespace

Value *contributions(Lanes &L, Operation Op, Value *V, Mask Active) {
  Value *Identity = identityOf(Op, L.wide(V->getType())), *Vector = L.vector(V);
  if (Op == Operation::FMin || Op == Operation::FMax)
    Vector = combine(L.B, Op, Identity, Vector);
  return L.B.CreateFreeze(Active.isFull() ? Vector : L.B.CreateSelect(Active.Bits, Vector, Identity));
}

Value *shiftUp(Lanes &L, Value *Vector, Value *Fill, unsigned Distance) {
  return L.B.CreateShuffleVector(Fill, Vector, createSequentialMask(L.Width - Distance, L.Width, 0));
}

/// Each round adds the end of every block's lower half to its upper half. Unlike whole-vector shifts, most of those
/// shuffles stay inside a register's 16-byte lanes.
Value *inclusiveScan(Lanes &L, Operation Op, Value *Vector) {
  Value *Identity = identityOf(Op, Vector->getType());
  for (unsigned Half = 1; Half < L.Width; Half *= 2) {
    SmallVector<int> Order;
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      Order.push_back(Lane & Half ? (Lane & ~(Half - 1)) - 1 : L.Width + Lane);
    Vector = combine(L.B, Op, L.B.CreateShuffleVector(Vector, Identity, Order), Vector);
  }
  return Vector;
}

void emitCollective(Lanes &L, Instruction &Call, Collective What, Mask Active) {
  using Kind = Collective::Kind;
  IRBuilder<> &B = L.B;
  if (What.Among == Collective::Scope::Region)
    return emitRegionCollective(L, Call, What, Active);
  Value *Operand = Call.getOperand(0);
  const auto Own = [&] { return contributions(L, What.Op, Operand, Active); };
  switch (What.What) {
  // Lanes run in step, so their barrier has nothing left to order.
  case Kind::Barrier: return;
  case Kind::Ballot: {
    Value *Votes = B.CreateFreeze(B.CreateLogicalAnd(Active.Bits, B.CreateIsNotNull(L.vector(Operand))));
    return L.setScalar(&Call, B.CreateZExt(L.asInteger(Votes), Call.getType()));
  }
  case Kind::Reduce: return L.setScalar(&Call, foldLanes(B, What.Op, Own()));
  case Kind::Inclusive: return L.setVector(&Call, inclusiveScan(L, What.Op, Own()));
  case Kind::Exclusive: {
    Type *Wide = L.wide(Call.getType());
    Value *Identity = identityOf(What.Op, Wide), *Start = exclusiveStartOf(What.Op, Wide);
    Value *Scan = shiftUp(L, inclusiveScan(L, What.Op, Own()), Identity, 1);
    return L.setVector(&Call, Start == Identity ? Scan : combine(B, What.Op, Start, Scan));
  }
  case Kind::Cluster:
    return L.setVector(&Call, reduceClusters(L, What.Op, Own(), L.inLastActiveLane(Call.getOperand(1), Active)));
  case Kind::Broadcast: {
    Value *Lane = B.CreateAnd(L.inLastActiveLane(Call.getOperand(1), Active), L.Width - 1);
    return L.setScalar(&Call, B.CreateFreeze(L.inLane(Operand, Lane)));
  }
  case Kind::Shuffle:
    return L.setVector(&Call,
                       permute(L, B.CreateFreeze(L.vector(Operand)), B.CreateFreeze(L.vector(Call.getOperand(1)))));
  }
}

} // namespace weft::compiler
