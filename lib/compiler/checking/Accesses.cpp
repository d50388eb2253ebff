#include "Accesses.h"

#include "weft/abi/Variant.h"
#include "weft/compiler/ir/Evolution.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using weft::abi::Check;
using weft::abi::ObjectKind;
using weft::abi::Touch;

namespace weft::compiler {
namespace {

/// Proves accesses to variables safe. Guards would keep small loops from being unrolled, and arrays out of registers.
class SafetyProof {
public:
  SafetyProof(Probes &Work, const PointsTo &Origins)
      : Work(Work), Origins(Origins), Layout(Work.Kernel.getDataLayout()), Dominators(Work.Kernel), Loops(Dominators),
        Evolution(Work.Kernel, Dominators, Loops), Conditions(&Evolution.Assumptions, &Layout) {}

  bool holdsFor(const Access &Each) {
    const abi::ObjectDescription &Object = Work.Table.Objects[Each.Among.single()];
    // The builtins keep within an image.
    if (Object.Kind == ObjectKind::Image)
      return true;
    const auto *Bytes = dyn_cast<ConstantInt>(Each.Bytes);
    const Displacement Steps(*Each.Pointer, Layout);
    if (!Object.hasFixedSize() || Steps.Base != Origins.root(Each.Among.single()) || !Bytes ||
        Bytes->getZExtValue() > Object.Size || (Object.IsReadOnly && abi::isWrite(Each.How)) ||
        !Steps.Constant.isAligned(Each.Alignment))
      return false;
    ConstantRange Offsets(Steps.Constant);
    for (const auto &[Index, Scale] : Steps.Scales) {
      if (!Scale.isAligned(Each.Alignment))
        return false;
      Offsets = Offsets.add(rangeOf(Index, Each.instruction()).sextOrTrunc(64).multiply(Scale));
    }
    return Offsets.getUnsignedMax().ule(Object.Size - Bytes->getZExtValue());
  }

private:
  /// A loop's counter gets one bound from its start and the other from the loop's test.
  ConstantRange rangeOf(Value *V, Instruction &At, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 4;
    ConstantRange Range = Evolution.Values.getSignedRange(Evolution.Values.getSCEV(V))
                              .intersectWith(Conditions.getConstantRange(V, &At, /*UndefAllowed=*/false));
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Depth == MaxDepth)
      return Range;
    const auto Operand = [&](unsigned Index) { return rangeOf(I->getOperand(Index), At, Depth + 1); };
    if (auto *Operation = dyn_cast<BinaryOperator>(I))
      return Range.intersectWith(Operand(0).binaryOp(Operation->getOpcode(), Operand(1)));
    if (isa<SExtInst, ZExtInst, TruncInst>(I))
      return Range.intersectWith(Operand(0).castOp(cast<CastInst>(I)->getOpcode(), Range.getBitWidth()));
    return Range;
  }

  Probes &Work;
  const PointsTo &Origins;
  const DataLayout &Layout;
  DominatorTree Dominators;
  LoopInfo Loops;
  LoopEvolution Evolution;
  LazyValueInfo Conditions;
};

/// Whether a compare-and-exchange takes this as its guess, which it then verifies. It may get there through variables,
/// such as the unions that give a float's bits.
bool isGuess(const LoadInst &Load) {
  constexpr size_t MostSteps = 64;
  SmallSetVector<const Value *, 8> Carriers;
  Carriers.insert(&Load);
  for (size_t Next = 0; Next < std::min(Carriers.size(), MostSteps); ++Next) {
    const Value *V = Carriers[Next];
    for (const User *U : V->users()) {
      const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(U);
      if (Exchange && Exchange->getCompareOperand() == V)
        return true;
      const auto *Store = dyn_cast<StoreInst>(U);
      const auto *Copy = dyn_cast<MemTransferInst>(U);
      const Value *Target = Store && Store->getValueOperand() == V ? Store->getPointerOperand()
                            : Copy && Copy->getRawSource() == V    ? Copy->getRawDest()
                                                                   : nullptr;
      if (Target && isa<AllocaInst>(Target->stripPointerCasts()))
        Carriers.insert(Target->stripPointerCasts());
      else if (isa<BitCastInst, PHINode>(U) ||
               (isa<AllocaInst>(V->stripPointerCasts()) && isa<LoadInst, GetElementPtrInst, AddrSpaceCastInst>(U)))
        Carriers.insert(U);
    }
  }
  return false;
}

/// OpenCL 1.x has no atomic load, so a volatile one must do.
Touch touchOf(const LoadInst &Load) { return !Load.isSimple() || isGuess(Load) ? Touch::AtomicRead : Touch::Read; }

/// Up to eight bytes as they are, and else a hash.
Value *digestOf(IRBuilderBase &B, Value *V) {
  Type *Ty = V->getType();
  if (Ty->isPointerTy())
    return B.CreatePtrToInt(V, B.getInt64Ty());
  if (const unsigned Bits = Ty->getPrimitiveSizeInBits(); Bits != 0 && (Bits <= 64 || !Ty->isVectorTy()))
    return B.CreateZExtOrTrunc(B.CreateBitCast(B.CreateFreeze(V), B.getIntNTy(Bits)), B.getInt64Ty());
  const unsigned Parts = Ty->isVectorTy()   ? cast<FixedVectorType>(Ty)->getNumElements()
                         : Ty->isStructTy() ? Ty->getStructNumElements()
                                            : Ty->getArrayNumElements();
  Value *Hash = B.getInt64(0);
  for (unsigned Index = 0; Index < Parts; ++Index) {
    Value *Part = Ty->isVectorTy() ? B.CreateExtractElement(V, Index) : B.CreateExtractValue(V, Index);
    Hash = B.CreateAdd(B.CreateMul(Hash, B.getInt64(33)), digestOf(B, Part));
  }
  return Hash;
}

/// What a plain write stores, or null where that is too much to look at.
Value *storedValue(IRBuilderBase &B, const Access &Write) {
  constexpr uint64_t LongestCopy = 64;
  Instruction &I = Write.instruction();
  if (isa<StoreInst>(I))
    return digestOf(B, I.getOperand(0));
  if (auto *Fill = dyn_cast<MemSetInst>(&I))
    return B.CreateMul(B.CreateZExt(Fill->getValue(), B.getInt64Ty()), B.getInt64(UINT64_MAX / UINT8_MAX));
  const auto *Length = dyn_cast<ConstantInt>(Write.Bytes);
  if (!Length || Length->isZero() || Length->getZExtValue() > LongestCopy)
    return nullptr;
  const uint64_t Bytes = Length->getZExtValue(), Word = MinAlign(Bytes, 4);
  auto &Copy = cast<MemTransferInst>(I);
  return digestOf(B, B.CreateAlignedLoad(FixedVectorType::get(B.getIntNTy(8 * Word), Bytes / Word), Copy.getRawSource(),
                                         Copy.getSourceAlign().valueOrOne()));
}

class Guard {
public:
  Guard(Probes &Work, Places &Finder, const Clocks &Times, Access &Each)
      : Work(Work), Finder(Finder), Times(Times), Each(Each), I(Each.instruction()), Where(Each.Where), B(&I),
        Length(dyn_cast<ConstantInt>(Each.Bytes)), Site{.How = Each.How,
                                                        .Object = Each.Among.single(),
                                                        .Bytes = Length ? Length->getZExtValue() : 0,
                                                        .Alignment = Each.Alignment.value(),
                                                        .IsDynamic = !Length || !isa<Constant>(Where.Object)} {}

  void emit() {
    const bool IsTracked = noteTouch() && Work.asksAnyOf(abi::TrackingChecks);
    if (Each.IsSafe && !IsTracked)
      return;
    const uint32_t Number = Work.addSite(I, Site);
    if (!Each.IsSafe)
      branchAround(Number);
    if (IsTracked)
      track(Number);
  }

private:
  bool findsRaces() const { return Work.asksAnyOf(abi::RaceChecks); }

  bool isSmall() const {
    for (const unsigned Object : Each.Among.Objects)
      if (Work.Table.Objects[Object].Size > abi::SmallObjectLimit)
        return false;
    return !Work.LargeObjects && !Each.Among.mayBeUnknown();
  }

  Value *isWithin() {
    const bool IsAnyLength = !Length || Site.Bytes > INT32_MAX;
    Value *Size = Finder.sizeOf(B, Where.Object, abi::isWrite(Each.How), isSmall() && !IsAnyLength ? 32 : 64);
    if (IsAnyLength) {
      Value *Offset = Where.offset(B), *Bytes = B.CreateZExt(Each.Bytes, B.getInt64Ty());
      Value *Fits = B.CreateAnd(B.CreateICmpULE(Offset, Size), B.CreateICmpULE(Bytes, B.CreateSub(Size, Offset)));
      return B.CreateOr(Fits, B.CreateIsNull(Bytes));
    }
    const auto Number = [&](uint64_t N) { return ConstantInt::get(Size->getType(), N); };
    if (Site.Bytes > Where.Unit)
      Size = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Size, Number(Site.Bytes - Where.Unit));
    else if (Site.Bytes < Where.Unit)
      Size = B.CreateAdd(Size, Number(Where.Unit - Site.Bytes));
    Value *Count = B.CreateZExt(B.CreateLShr(Size, Log2_64(Where.Unit)), B.getInt64Ty(), "", /*IsNonNeg=*/true);
    return B.CreateICmpULT(Where.Index, Count);
  }

  Value *isValid() {
    Value *Valid = isWithin();
    if (!Work.asks(Check::Alignment) || Site.Alignment <= Where.Unit)
      return Valid;
    return B.CreateAnd(Valid, B.CreateIsNull(B.CreateAnd(Where.Index, Site.Alignment / Where.Unit - 1)));
  }

  void addDynamicOperands(SmallVectorImpl<Value *> &Operands) {
    if (Site.IsDynamic)
      Operands.append({Where.Object, B.CreateZExt(Each.Bytes, B.getInt64Ty())});
  }

  void branchAround(uint32_t Number) {
    Instruction *Allowed = nullptr, *Refused = nullptr;
    BasicBlock *Head = I.getParent();
    SplitBlockAndInsertIfThenElse(isValid(), I.getIterator(), &Allowed, &Refused,
                                  MDBuilder(I.getContext()).createLikelyBranchWeights());
    Each.Guard = cast<BranchInst>(Head->getTerminator());
    if (!I.use_empty()) {
      B.SetInsertPoint(&I);
      PHINode *Result = B.CreatePHI(I.getType(), 2);
      I.replaceAllUsesWith(Result);
      Result->addIncoming(&I, Allowed->getParent());
      Result->addIncoming(Constant::getNullValue(I.getType()), Refused->getParent());
    }
    I.moveBefore(Allowed->getIterator());
    B.SetInsertPoint(Refused);
    SmallVector<Value *, 3> Operands = {Where.offset(B)};
    addDynamicOperands(Operands);
    Probes::call(B, abi::Service::Fault, Number, Operands);
  }

  /// Tells the objects how they are accessed. Returns whether work-items share any of them.
  bool noteTouch() {
    bool IsShared = false;
    for (const unsigned Number : Each.Among.Objects) {
      abi::ObjectDescription &Object = Work.Table.Objects[Number];
      if (!Object.isGlobal() && !(Object.isLocal() && findsRaces()))
        continue;
      // A pixel lies at a multiple of its size, although its address may not.
      const bool IsPixel = Object.Kind == ObjectKind::Image;
      const uint64_t Start = !Length ? Site.Alignment : IsPixel ? 0 : std::max(Site.Alignment, Where.Unit);
      Object.Granule = MinAlign(Object.Granule, MinAlign(Site.Bytes, Start));
      Object.Touches |= 1U << static_cast<unsigned>(Each.How);
      IsShared |= !IsPixel || !Object.IsReadOnly;
    }
    return IsShared;
  }

  Value *time() {
    const auto Now = [&](abi::FenceSpace Space) { return B.CreateLoad(B.getInt64Ty(), Times[Space]); };
    Value *Time = Now(abi::GlobalFence);
    for (const unsigned Object : Each.Among.Objects)
      if (Work.Table.Objects[Object].isLocal())
        Time = B.CreateSelect(B.CreateICmpEQ(Where.Object, B.getInt32(Object)), Now(abi::LocalFence), Time);
    return Time;
  }

  void track(uint32_t Number) {
    B.SetInsertPoint(&I);
    // The launch knows which buffers are only read, and which are one and the same.
    if (!Work.Table.Objects[Site.Object].isLocal()) {
      Value *Touches = Work.bound(B, Where.Object, offsetof(abi::ObjectBounds, Touches));
      Value *IsWanted = B.CreateIsNotNull(B.CreateAnd(Touches, 1U << static_cast<unsigned>(Each.How)));
      B.SetInsertPoint(SplitBlockAndInsertIfThen(IsWanted, I.getIterator(), /*Unreachable=*/false));
    }
    // In 32 bits an offset keeps its stride.
    Value *Offset = B.CreateTrunc(Where.offset(B), B.getIntNTy(isSmall() ? 32 : 64));
    SmallVector<Value *, 5> Operands = {Offset, findsRaces() ? time() : B.getInt64(0)};
    Value *Stored =
        Each.How == Touch::Write && findsRaces() && !Work.asks(Check::SameValue) ? storedValue(B, Each) : nullptr;
    Work.Table.Sites[Number].HasValue = Stored != nullptr;
    if (Stored || Site.IsDynamic)
      Operands.push_back(Stored ? Stored : B.getInt64(0));
    addDynamicOperands(Operands);
    Probes::call(B, abi::Service::Track, Number, Operands);
  }

  Probes &Work;
  Places &Finder;
  const Clocks &Times;
  Access &Each;
  Instruction &I;
  const Place &Where;
  IRBuilder<> B;
  const ConstantInt *Length;
  abi::CheckSite Site;
};

} // namespace

std::vector<Access> findAccesses(Probes &Work, const PointsTo &Origins) {
  std::vector<Access> Found;
  SafetyProof Proof(Work, Origins);
  const auto Add = [&](Use &Pointer, Value *Bytes, MaybeAlign Alignment, Touch How) {
    if (Origins.isDescriptor(Pointer) ||
        cast<Instruction>(Pointer.getUser())->hasMetadata(LLVMContext::MD_invariant_load))
      return;
    Found.push_back({&Pointer, Bytes, Alignment.valueOrOne(), How, Origins.of(Pointer)});
    Found.back().IsSafe = Proof.holdsFor(Found.back());
  };
  const auto SizeOf = [&](const Value *V) {
    return ConstantInt::get(Type::getInt64Ty(V->getContext()),
                            Work.Kernel.getDataLayout().getTypeStoreSize(V->getType()));
  };
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Work.Kernel))
    for (Instruction &I : *Block) {
      if (auto *Load = dyn_cast<LoadInst>(&I)) {
        Add(I.getOperandUse(0), SizeOf(Load), Load->getAlign(), touchOf(*Load));
      } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
        Add(I.getOperandUse(1), SizeOf(I.getOperand(0)), Store->getAlign(),
            I.isAtomic() ? Touch::AtomicWrite : Touch::Write);
      } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
        ConstantInt *Bytes = SizeOf(I.getOperand(1));
        Add(I.getOperandUse(0), Bytes, Align(Bytes->getZExtValue()), Touch::AtomicWrite);
      } else if (auto *Range = dyn_cast<MemIntrinsic>(&I)) {
        Add(Range->getRawDestUse(), Range->getLength(), Range->getDestAlign(), Touch::Write);
        if (auto *Copy = dyn_cast<MemTransferInst>(&I))
          Add(Copy->getRawSourceUse(), Range->getLength(), Copy->getSourceAlign(), Touch::Read);
      }
    }
  return Found;
}

void guardAccesses(Probes &Work, const PointsTo &Origins, MutableArrayRef<Access> Accesses, const Clocks &Times) {
  for (abi::ObjectDescription &Object : Work.Table.Objects)
    Object.IsReadOnly |= Object.Kind == ObjectKind::Image;
  Places Finder(Work, Origins);
  for (Access &Each : Accesses) {
    IRBuilder<> B(&Each.instruction());
    Each.Where = Finder.ofAccess(B, *Each.Pointer, B.CreateZExt(Each.Bytes, B.getInt64Ty()));
    if (abi::ObjectDescription &Object = Work.Table.Objects[Each.Among.single()]; Object.Kind == ObjectKind::Image)
      Object.IsReadOnly &= !abi::isWrite(Each.How);
  }
  // From the last: no split then moves what an earlier one has moved, no place that is still needed names a load that
  // has been replaced, and a copy's source is checked before its target looks at it.
  for (Access &Each : reverse(Accesses))
    Guard(Work, Finder, Times, Each).emit();
}

} // namespace weft::compiler
