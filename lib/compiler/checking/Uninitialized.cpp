#include "Uninitialized.h"

#include "Marks.h"
#include "Taint.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Objects.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using weft::abi::ObjectKind;
using weft::abi::SiteKind;

namespace weft::compiler {
namespace {

/// Each work-item would spend longer on the shadow of a larger array than on its work.
constexpr uint64_t LargestPrivateShadow = 1 << 20;

bool mayHaveShadow(const abi::ObjectDescription &Object) {
  return Object.isLocal() || (Object.Kind == ObjectKind::Private && Object.Size <= LargestPrivateShadow);
}

/// Whether the value comes from memory unchanged.
bool isCopy(Value *V, const DenseMap<Value *, Value *> &Taints, SmallPtrSetImpl<Value *> &Seen) {
  if (isa<LoadInst>(V) || !Taints.contains(V) || !Seen.insert(V).second)
    return true;
  if (!isa<PHINode, SelectInst, FreezeInst, BitCastInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(V))
    return false;
  return all_of(cast<User>(V)->operand_values(), [&](Value *Part) { return isCopy(Part, Taints, Seen); });
}

void doubleVariable(Value &Variable) {
  if (auto *Private = dyn_cast<AllocaInst>(&Variable))
    Private->setAllocatedType(ArrayType::get(Private->getAllocatedType(), 2));
  else if (auto *Local = dyn_cast<GlobalVariable>(&Variable))
    Local->replaceInitializer(UndefValue::get(ArrayType::get(Local->getValueType(), 2)));
}

class InitializationChecker {
public:
  InitializationChecker(Probes &Work, const PointsTo &Origins, ArrayRef<Access> Accesses,
                        const SmallPtrSetImpl<Instruction *> &Branches)
      : Work(Work), Origins(Origins), Branches(Branches), B(Work.Kernel.getContext()) {
    for (const Access &Each : Accesses)
      AccessesOf[&Each.instruction()].push_back(&Each);
  }

  void run() {
    findSuspects();
    SmallVector<Instruction *, 0> Order;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Work.Kernel))
      append_range(Order, make_pointer_range(*Block));
    for (Instruction *I : Order) {
      B.SetInsertPoint(I);
      visit(*I);
    }
    for (Instruction *I : Order)
      if (auto *Phi = dyn_cast<PHINode>(I); Phi && Suspects.contains(Phi))
        for (auto [Incoming, From] : zip_equal(Phi->incoming_values(), Phi->blocks()))
          cast<PHINode>(Taints[Phi])->addIncoming(taintOf(Incoming), From);

    for (const auto &[I, Condition] : reverse(Predicated))
      predicate(*I, Condition);
    for (const Harm &Each : reverse(Harms))
      Probes::faultIf(Each.Happens, *Each.Before, Each.Site, Each.Taint);
    for (Instruction *I : Order)
      if (isa<LoadInst>(I) && Suspects.contains(I))
        freeze(*I);
    clearShadows();
  }

private:
  struct Harm {
    Instruction *Before;
    Value *Happens;
    Value *Taint;
    uint32_t Site;
  };

  struct Shadow {
    Value *Address; ///< That of the access itself where there is none.
    Align Alignment;
    Value *Exists;
  };

  bool mayBeShadowed(const Access &Each) const {
    for (const unsigned Object : Each.Among.Objects)
      if (Work.Table.Objects[Object].HasShadow)
        return true;
    return false;
  }

  bool hasGlobalShadow(const Access &Each) const {
    for (const unsigned Object : Each.Among.Objects)
      if (Work.Table.Objects[Object].HasShadow && Work.Table.Objects[Object].isGlobal())
        return true;
    return false;
  }

  Value *isGlobal(const Access &Each) {
    Value *Holds = B.getTrue();
    for (const unsigned Object : Each.Among.Objects)
      if (!Work.Table.Objects[Object].isGlobal())
        Holds = B.CreateAnd(B.CreateICmpNE(Each.Where.Object, B.getInt32(Object)), Holds);
    return Holds;
  }

  void findSuspects() {
    SmallVector<Instruction *> Worklist;
    for (const auto &[I, Own] : AccessesOf)
      if (!I->getType()->isVoidTy() && mayBeShadowed(*Own.front()))
        Worklist.push_back(I);
    while (!Worklist.empty())
      if (Instruction *I = Worklist.pop_back_val(); Suspects.insert(I).second)
        for (User *U : I->users())
          if (!U->getType()->isVoidTy() && !isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(U))
            Worklist.push_back(cast<Instruction>(U));
  }

  Value *taintOf(Value *V) const { return Taints.lookup_or(V, Constant::getNullValue(taintTypeOf(V->getType()))); }

  /// LLVM could take an undefined value to be one thing in a guard, and another in the access.
  void freeze(Instruction &Load) {
    if (Load.getOperand(0)->getType()->getPointerAddressSpace() == PrivateSpace || Load.getType()->isPointerTy()) {
      B.SetInsertPoint(Load.getNextNode());
      Value *Frozen = B.CreateFreeze(&Load);
      Load.replaceUsesWithIf(Frozen, [&](Use &U) { return U.getUser() != Frozen; });
    }
  }

  /// Returns whether the value is tainted.
  Value *forbid(Value *V, abi::CheckSite Site, const Instruction &At, Value *OnlyIf = nullptr) {
    if (!Taints.contains(V) || (OnlyIf && match(OnlyIf, m_Zero())))
      return B.getFalse();
    Value *Taint = convertTaint(B, taintOf(V), B.getInt32Ty()), *IsTainted = B.CreateIsNotNull(Taint);
    Harms.push_back({&*B.GetInsertPoint(), OnlyIf ? B.CreateAnd(IsTainted, OnlyIf) : IsTainted, Taint,
                     Work.addSite(At, std::move(Site))});
    return IsTainted;
  }

  Value *distanceOf(uint32_t Object) {
    const abi::ObjectDescription &Described = Work.Table.Objects[Object];
    return Described.hasFixedSize() ? B.getInt64(Described.Size)
                                    : Work.bound(B, B.getInt32(Object), offsetof(abi::ObjectBounds, ShadowDistance));
  }

  /// It must not seem to be part of the object, whose offsets may be taken to have 32 bits.
  Shadow farShadowOf(const Access &Each) {
    const uint32_t Object = Each.Among.single();
    Value *Pointer = *Each.Pointer, *Root = Object != abi::UnknownObject ? Origins.root(Object) : Pointer;
    const auto Number = [&](Value *V) { return B.CreatePtrToInt(V, B.getInt64Ty()); };
    Value *Distance = Work.bound(B, Each.Where.Object, offsetof(abi::ObjectBounds, ShadowDistance));
    Value *Start = B.CreateIntToPtr(B.CreateAdd(Number(Root), Distance), Pointer->getType());
    return {B.CreatePtrAdd(Start, B.CreateSub(Number(Pointer), Number(Root))), Align(), B.CreateIsNotNull(Distance)};
  }

  Shadow shadowOf(const Access &Each) {
    if (!mayBeShadowed(Each))
      return {*Each.Pointer, Each.Alignment, B.getFalse()};
    if (hasGlobalShadow(Each))
      return farShadowOf(Each);
    if (const uint32_t Object = Each.Among.single(); Object != abi::UnknownObject)
      return {B.CreatePtrAdd(*Each.Pointer, distanceOf(Object)),
              commonAlignment(Each.Alignment, Work.Table.Objects[Object].Size), B.getTrue()};
    Value *Distance = Work.bound(B, Each.Where.Object, offsetof(abi::ObjectBounds, ShadowDistance));
    return {B.CreatePtrAdd(*Each.Pointer, Distance), Align(), B.CreateIsNotNull(Distance)};
  }

  Value *read(const Access &Each, const Shadow &From, Type *Ty) {
    const uint8_t Tag = 1 + Reads++ % (abi::DerivedBit - 1);
    Work.addSite(
        Each.instruction(),
        {.Kind = SiteKind::Origin, .Object = Each.Among.single(), .IsGlobal = hasGlobalShadow(Each), .Tag = Tag});
    Value *Taint = loadTaint(B, Ty, From.Address, From.Alignment, Tag);
    return match(From.Exists, m_One()) ? Taint
                                       : B.CreateSelect(From.Exists, Taint, Constant::getNullValue(Taint->getType()));
  }

  void write(const Shadow &To, Type *Ty, Value *Taint, Value *OnlyIf) {
    if (!match(OnlyIf, m_Zero()))
      for (Instruction *Store : storeTaint(B, Ty, Taint, To.Address, To.Alignment))
        Predicated.emplace_back(Store, OnlyIf);
  }

  /// The taint of a value as it is to lie in the access's shadow.
  Value *storedTaint(const Access &Each, Value *Taint, bool IsComputed) {
    return hasGlobalShadow(Each) ? B.CreateSelect(isGlobal(Each), asLastingTaint(B, Taint, IsComputed), Taint) : Taint;
  }

  /// The runtime decides by the value's origin whether it may go on into global memory.
  void forbidOutput(Value *V, const Access &Each, const Shadow &To, bool IsComputed) {
    const bool MayBeGlobal = hasGlobalShadow(Each);
    Value *Leaves = MayBeGlobal ? B.CreateOr(B.CreateNot(To.Exists), isGlobal(Each)) : B.CreateNot(To.Exists);
    forbid(V,
           {.Kind = SiteKind::Output, .Object = Each.Among.single(), .HasValue = IsComputed, .IsGlobal = MayBeGlobal},
           Each.instruction(), Leaves);
  }

  void visitStore(StoreInst &Store, const Access &Each) {
    Value *Stored = Store.getValueOperand();
    const Shadow To = shadowOf(Each);
    SmallPtrSet<Value *, 8> Seen;
    const bool IsComputed = !isCopy(Stored, Taints, Seen);
    write(To, Stored->getType(), storedTaint(Each, taintOf(Stored), IsComputed), To.Exists);
    // A struct may well have members that are never set.
    if (!Stored->getType()->isAggregateType())
      forbidOutput(Stored, Each, To, IsComputed);
  }

  void visitUpdate(Instruction &I, const Access &Each) {
    const Shadow Own = shadowOf(Each);
    Value *Operand = I.getOperand(I.getNumOperands() - 1);
    if (!mayBeShadowed(Each))
      return forbidOutput(Operand, Each, Own, /*IsComputed=*/true);
    Value *Old = read(Each, Own, Operand->getType());
    forbidOutput(Operand, Each, Own, /*IsComputed=*/true);
    Taints[&I] = convertTaint(B, Old, taintTypeOf(I.getType()));
    if (auto *Update = dyn_cast<AtomicRMWInst>(&I); Update && Update->getOperation() == AtomicRMWInst::Xchg)
      return write(Own, Operand->getType(), storedTaint(Each, taintOf(Operand), true), Own.Exists);
    if (hasGlobalShadow(Each))
      forbidOutput(&I, Each, Own, /*IsComputed=*/true);
    Value *New = mergeTaints(B, Old, taintOf(Operand));
    write(Own, Operand->getType(), storedTaint(Each, New, true), B.CreateAnd(B.CreateIsNotNull(New), Own.Exists));
  }

  void visitRange(MemIntrinsic &Range, ArrayRef<const Access *> Own) {
    if (!mayBeShadowed(*Own.front()))
      return;
    const Shadow To = shadowOf(*Own.front());
    Value *Clears = To.Exists;
    if (Own.size() == 2 && mayBeShadowed(*Own.back())) {
      const Shadow From = shadowOf(*Own.back());
      Value *Copies = B.CreateAnd(To.Exists, From.Exists);
      Clears = B.CreateXor(To.Exists, Copies);
      Predicated.emplace_back(B.CreateMemTransferInst(Range.getIntrinsicID(), To.Address, To.Alignment, From.Address,
                                                      From.Alignment, Range.getLength()),
                              Copies);
    }
    Predicated.emplace_back(B.CreateMemSet(To.Address, B.getInt8(0), Range.getLength(), To.Alignment), Clears);
  }

  void visitAccess(Instruction &I, ArrayRef<const Access *> Own) {
    if (auto *Store = dyn_cast<StoreInst>(&I))
      visitStore(*Store, *Own.front());
    else if (auto *Range = dyn_cast<MemIntrinsic>(&I))
      visitRange(*Range, Own);
    else if (!isa<LoadInst>(I))
      visitUpdate(I, *Own.front());
    else if (mayBeShadowed(*Own.front()))
      Taints[&I] = read(*Own.front(), shadowOf(*Own.front()), I.getType());

    for (const Access *Each : Own) {
      B.SetInsertPoint(Each->Guard ? Each->Guard : &I);
      Value *IsTainted = forbid(*Each->Pointer, {.Kind = SiteKind::Address}, I);
      // No bounds would keep such an access from crashing.
      if (Each->Guard && Each->Among.mayBeUnknown())
        Each->Guard->setCondition(B.CreateAnd(Each->Guard->getCondition(), B.CreateNot(IsTainted)));
    }
  }

  void clearShadow(uint32_t Object, Value *Bytes) {
    Value *Start = B.CreatePtrAdd(Origins.root(Object), distanceOf(Object));
    const Align Alignment = Origins.root(Object)->getPointerAlignment(Work.Kernel.getDataLayout());
    B.CreateMemSet(Start, B.getInt8(abi::NeverWritten), Bytes,
                   commonAlignment(Alignment, Work.Table.Objects[Object].Size));
  }

  void visit(Instruction &I) {
    if (const auto Found = AccessesOf.find(&I); Found != AccessesOf.end())
      return visitAccess(I, Found->second);
    if (Branches.contains(&I))
      forbid(I.getOperand(0), {.Kind = SiteKind::Branch}, I);
    // Such a value may be computed with, whatever comes of it.
    if (calleeName(I) == RuleMark && Taints.contains(I.getOperand(0)))
      I.setOperand(0, B.CreateLogicalAnd(B.CreateIsNull(convertTaint(B, taintOf(I.getOperand(0)), B.getInt32Ty())),
                                         I.getOperand(0)));
    if (calleeName(I) == DeclarationMark)
      if (const uint32_t Object = Origins.of(I.getOperand(0)).single(); Work.Table.Objects[Object].HasShadow) {
        clearShadow(Object, distanceOf(Object));
        Declared.insert(Object);
      }
    if (!Suspects.contains(&I))
      return;
    if (const std::optional<Collective> Call = asCollective(I);
        Call && (Call->What == Collective::Kind::Reduce || Call->What == Collective::Kind::Ballot))
      forbid(I.getOperand(0), {.Kind = SiteKind::Combination}, I);
    Value *Taint = isa<PHINode>(I) ? B.CreatePHI(taintTypeOf(I.getType()), I.getNumOperands())
                                   : propagateTaint(B, I, [&](Value *V) { return taintOf(V); });
    Taints[&I] = Taint;
  }

  /// The group's first work-item clears those of local memory, while the others wait.
  void clearShadows() {
    Instruction *InLeader = nullptr;
    for (const auto &[Object, Described] : enumerate(Work.Table.Objects)) {
      if (!Described.HasShadow || Described.isGlobal() || Declared.contains(Object))
        continue;
      B.SetInsertPoint(&Work.start());
      if (Described.isLocal() && !InLeader) {
        Value *IsLeader = B.CreateIsNull(callByName(B, "weft.local.linear.id", B.getInt64Ty(), {}));
        InLeader = SplitBlockAndInsertIfThen(IsLeader, Work.start().getIterator(), /*Unreachable=*/false);
        B.SetInsertPoint(&Work.start());
        callByName(B, "weft.barrier", B.getVoidTy(), B.getInt32(0))->setConvergent();
      }
      if (Described.isLocal())
        B.SetInsertPoint(InLeader);
      clearShadow(Object, Described.hasFixedSize()
                              ? distanceOf(Object)
                              : Work.bound(B, B.getInt32(Object), offsetof(abi::ObjectBounds, Size)));
    }
  }

  Probes &Work;
  const PointsTo &Origins;
  const SmallPtrSetImpl<Instruction *> &Branches;
  IRBuilder<> B;
  DenseMap<Instruction *, SmallVector<const Access *, 2>> AccessesOf;
  SmallPtrSet<Value *, 32> Suspects; ///< The values that could be tainted.
  DenseMap<Value *, Value *> Taints;
  DenseSet<uint32_t> Declared;
  unsigned Reads = 0;
  // These split blocks, which has to wait until all have been visited.
  SmallVector<std::pair<Instruction *, Value *>> Predicated;
  SmallVector<Harm> Harms;
};

} // namespace

void layOutShadows(Probes &Work, const PointsTo &Origins, ArrayRef<Access> Accesses) {
  SparseBitVector<> Used, Mistakable, Unwatched;
  for (const Access &Each : Accesses) {
    const unsigned Count = Each.Among.Objects.count();
    Used |= Each.Among.Objects;
    if (Each.Among.IsVague && Count > 1)
      (Count > Places::MostCandidates ? Unwatched : Mistakable) |= Each.Among.Objects;
  }
  // The runtime knows nothing of shadows.
  for (Instruction &I : instructions(Work.Kernel))
    if (isa<CallInst>(I) && !isa<IntrinsicInst>(I) && I.mayWriteToMemory() && calleeName(I) != DeclarationMark)
      for (const Value *Operand : I.operands())
        if (Operand->getType()->isPointerTy())
          Unwatched |= Origins.of(Operand).Objects | Origins.load(Operand).Objects;

  for (auto [Object, Described] : enumerate(Work.Table.Objects)) {
    Described.IsUnwatched = Unwatched.test(Object);
    const bool IsFollowed = Used.test(Object) && !Described.IsUnwatched;
    if (Described.Kind == ObjectKind::Buffer || Described.Kind == ObjectKind::Unknown)
      Described.HasShadow = IsFollowed && Work.asks(abi::Check::FollowUnwritten);
    if (!mayHaveShadow(Described))
      continue;
    Described.HasShadow = IsFollowed && Work.asksAnyOf(TaintChecks);
    if (Described.HasShadow || Mistakable.test(Object))
      doubleVariable(*Origins.root(Object));
  }
}

void checkInitialization(Probes &Work, const PointsTo &Origins, ArrayRef<Access> Accesses,
                         const SmallPtrSetImpl<Instruction *> &Branches) {
  InitializationChecker(Work, Origins, Accesses, Branches).run();
}

} // namespace weft::compiler
