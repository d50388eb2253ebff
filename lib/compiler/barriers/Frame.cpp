#include "Frame.h"

#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Recomputing may cost this many scalar instructions; one on vectors counts as several.
constexpr unsigned RecomputeBudget = 24;
constexpr unsigned VectorCost = 6;
constexpr unsigned TooCostly = RecomputeBudget + 1;

/// Conditions are kept as masks, and other odd integers in whole words.
Type *typeInMemory(Type *Ty) {
  if (!Ty->isIntegerTy())
    return Ty;
  const unsigned Bits = Ty->getIntegerBitWidth();
  return Type::getIntNTy(Ty->getContext(), Bits < 8 ? 32 : PowerOf2Ceil(Bits));
}

Value *laneId(IRBuilderBase &B, Type *Ty) {
  return B.CreateZExtOrTrunc(parameter(*B.GetInsertBlock()->getParent(), Query::LaneId), Ty);
}

Value *addressOf(IRBuilderBase &B, const Slot &Place) {
  if (Place.Variable)
    return Place.Variable;
  Value *Start = parameter(*B.GetInsertBlock()->getParent(), Query::Frame);
  if (Place.Per == Slot::Kind::Lane)
    Start = B.CreateGEP(typeInMemory(Place.Ty), Start, laneId(B, B.getInt64Ty()));
  return B.CreatePtrAdd(Start, B.getInt64(Place.Offset));
}

Value *addLaneTimes(IRBuilderBase &B, Value *V, int64_t Stride) {
  if (Stride == 0)
    return V;
  Type *Ty = V->getType()->isPointerTy() ? B.getInt64Ty() : V->getType();
  Value *Step = B.CreateMul(laneId(B, Ty), ConstantInt::get(Ty, Stride, /*IsSigned=*/true, /*ImplicitTrunc=*/true));
  return V->getType()->isPointerTy() ? B.CreatePtrAdd(V, Step) : B.CreateAdd(V, Step);
}

} // namespace

Value *Slot::load(IRBuilderBase &B) const {
  Value *V = B.CreateLoad(typeInMemory(Ty), addressOf(B, *this));
  if (V->getType() != Ty)
    V = Ty->isIntegerTy(1) ? B.CreateIsNeg(V) : B.CreateTrunc(V, Ty);
  return addLaneTimes(B, V, Stride);
}

Instruction *Slot::store(IRBuilderBase &B, Value *V) const {
  V = addLaneTimes(B, V, int64_t(-uint64_t(Stride)));
  return B.CreateStore(Ty->isIntegerTy() ? B.CreateSExt(V, typeInMemory(Ty)) : V, addressOf(B, *this));
}

Frame::Frame(Function &Kernel, const Cuts &Places, const ShapeAnalysis &InGroup, const ShapeAnalysis &InVector,
             unsigned Width, uint64_t TakenBytes)
    : Kernel(Kernel), Places(Places), InGroup(InGroup), InVector(InVector), Width(Width), Bytes(TakenBytes),
      Saved(Places.Starts.size()), Available(Places.Starts.size()) {
  findLiveValues();
  assignSlots();
}

void Frame::findLiveValues() {
  DenseMap<BasicBlock *, unsigned> RegionAt;
  for (const auto &[Region, Start] : enumerate(Places.Starts))
    RegionAt[Start] = Region;
  DenseMap<BasicBlock *, Instruction *> LastLive;
  SmallVector<BasicBlock *> Worklist;
  for (Instruction &I : instructions(Kernel)) {
    for (Use &U : I.uses()) {
      auto *User = cast<Instruction>(U.getUser());
      Worklist.push_back(isa<PHINode>(User) ? cast<PHINode>(User)->getIncomingBlock(U) : User->getParent());
    }
    while (!Worklist.empty()) {
      BasicBlock *Block = Worklist.pop_back_val();
      if (Block == I.getParent() || std::exchange(LastLive[Block], &I) == &I)
        continue;
      if (const auto Found = RegionAt.find(Block); Found != RegionAt.end())
        keep(&I, Found->second);
      append_range(Worklist, predecessors(Block));
    }
  }
}

void Frame::keep(Instruction *I, unsigned Region) {
  if (!Available[Region].insert(I).second)
    return;
  if (!isRecomputed(I)) {
    Saved[Region].insert(I);
    return;
  }
  for (Value *Operand : I->operands())
    if (auto *Source = dyn_cast<Instruction>(Operand))
      keep(Source, Region);
}

bool Frame::isRecomputed(Instruction *I) { return costOfRecomputing(I) < TooCostly; }

/// Never a load: memory may have changed. Always an address, so that its object stays known.
unsigned Frame::costOfRecomputing(Instruction *I) {
  if (const auto Found = Costs.find(I); Found != Costs.end())
    return Found->second;
  if (isa<GetElementPtrInst>(I))
    return 1;
  const bool IsCheap = isa<BinaryOperator, CastInst, CmpInst, SelectInst, MinMaxIntrinsic>(I) &&
                       (!I->isIntDivRem() || isa<Constant>(I->getOperand(1))) && I->getOpcode() != Instruction::FDiv;
  if (!IsCheap)
    return TooCostly;
  const bool IsSubscript = isa<SExtInst, ZExtInst>(I) && all_of(I->users(), IsaPred<GetElementPtrInst>);
  unsigned Cost = InVector(I).hasStride() || IsSubscript ? 1 : VectorCost;
  for (Value *Operand : I->operands()) {
    auto *Source = dyn_cast<Instruction>(Operand);
    if (!Source)
      continue;
    if (isRecomputed(Source))
      Cost += costOfRecomputing(Source);
    else if (storageOf(Source).first == Slot::Kind::Lane && !isa<SExtInst, ZExtInst>(I))
      Cost = TooCostly;
  }
  return Costs[I] = std::min(Cost, TooCostly);
}

std::pair<Slot::Kind, int64_t> Frame::storageOf(Instruction *I) const {
  if (Places.Staggered.contains(I->getParent()))
    return {Slot::Kind::Lane, 0};
  if (InGroup(I).isUniform())
    return {Slot::Kind::Group, 0};
  const Shape S = InVector(I);
  return S.isScalar() && Width > 1 ? std::pair(Slot::Kind::Vector, S.Stride) : std::pair(Slot::Kind::Lane, int64_t{0});
}

const Slot &Frame::addSlot(Slot::Kind Per, Type *Ty, int64_t Stride) {
  Slot &Place = Slots.emplace_back(Slot{Per, Ty, Stride});
  if (Per == Slot::Kind::Group) {
    Place.Variable = makeGroupState(Kernel, typeInMemory(Ty));
    return Place;
  }
  const uint64_t Size =
      Kernel.getDataLayout().getTypeAllocSize(typeInMemory(Ty)) * (Per == Slot::Kind::Lane ? Width : 1);
  Place.Offset = alignTo(Bytes, std::min<uint64_t>(PowerOf2Ceil(Size), 128));
  Bytes = Place.Offset + Size;
  return Place;
}

/// A phi shares its slot with its incoming values wherever no cut needs both, so that a region which only passes a
/// value on need not touch it.
void Frame::assignSlots() {
  DenseMap<Instruction *, unsigned> Numbers;
  IntEqClasses Classes;
  std::vector<BitVector> SavedBefore;
  const auto ClassOf = [&](Instruction *I) {
    const auto [Entry, IsNew] = Numbers.try_emplace(I, Numbers.size());
    if (IsNew) {
      Classes.grow(Numbers.size());
      SavedBefore.emplace_back(Saved.size());
    }
    return Classes.findLeader(Entry->second);
  };
  for (const auto &[Region, Values] : enumerate(Saved))
    for (Instruction *I : Values) {
      const unsigned Class = ClassOf(I);
      SavedBefore[Class].set(Region);
    }
  for (BasicBlock &Block : Kernel)
    for (PHINode &Phi : Block.phis())
      for (Value *Incoming : Phi.incoming_values()) {
        auto *Source = dyn_cast<Instruction>(Incoming);
        if (!Source || storageOf(Source) != storageOf(&Phi))
          continue;
        const unsigned First = ClassOf(&Phi), Second = ClassOf(Source);
        if (SavedBefore[First].anyCommon(SavedBefore[Second]))
          continue;
        SavedBefore[First] |= SavedBefore[Second];
        SavedBefore[Classes.join(First, Second)] = SavedBefore[First];
      }

  DenseMap<unsigned, const Slot *> Shared;
  for (const SetVector<Instruction *> &Values : Saved)
    for (Instruction *I : Values) {
      const Slot *&Place = Shared[ClassOf(I)];
      if (const auto [Per, Stride] = storageOf(I); !Place)
        Place = &addSlot(Per, I->getType(), Stride);
      SlotOf[I] = Place;
    }
}

} // namespace weft::compiler
