#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

using MergeRoots = MapVector<Instruction *, Value *>;

auto mergedOperands(Instruction &Merge) { return drop_begin(Merge.operands(), isa<SelectInst>(Merge) ? 1 : 0); }

/// The object of each phi and select of pointers: the merge itself where there are several.
MergeRoots findRoots(Function &Kernel) {
  MergeRoots Roots;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Kernel))
    for (Instruction &I : *Block)
      if (isa<PHINode, SelectInst>(I) && I.getType()->isPointerTy())
        Roots[&I] = nullptr;
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (auto &[Merge, Root] : Roots)
      for (Value *Operand : mergedOperands(*Merge)) {
        Value *Other = rootOf(Operand);
        if (auto *Found = Roots.find(dyn_cast<Instruction>(Other)); Found != Roots.end())
          Other = Found->second;
        if (!Other || Other == Root || Root == Merge)
          continue;
        Root = Root ? Merge : Other;
        Changed = true;
      }
  }
  Roots.remove_if([](const auto &Entry) { return !Entry.second || !isSmallObject(Entry.second); });
  return Roots;
}

bool isAccessThrough(const Use &U) {
  if (isa<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<MemIntrinsic>(U.getUser()) ||
         (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(U.getUser()) && U.getOperandNo() == 0);
}

/// The uses of a merge and of the addresses computed from it.
struct PointerUses {
  /// Accesses close to the merge. After one, it is known to point into its object, or nearly.
  SmallVector<const Instruction *> Proofs;
  SmallVector<const Use *> Others; ///< All that are no accesses.

  void collect(const Value &Pointer, unsigned NearSteps) {
    for (const Use &U : Pointer.uses()) {
      const auto *User = cast<Instruction>(U.getUser());
      if (const auto *Step = dyn_cast<GetElementPtrInst>(User))
        collect(*Step, NearSteps != 0 && isNear(*Step) ? NearSteps - 1 : 0);
      else if (!isAccessThrough(U))
        Others.push_back(&U);
      else if (NearSteps != 0 && !isa<MemIntrinsic>(User))
        Proofs.push_back(User);
    }
  }

  /// abi::SmallObjectLimit leaves room for MostNearSteps of these.
  static bool isNear(const GetElementPtrInst &Step) {
    APInt Bytes(64, 0);
    return Step.accumulateConstantOffset(Step.getDataLayout(), Bytes) && Bytes.isSignedIntN(20);
  }
  static constexpr unsigned MostNearSteps = 8;
};

/// The merges that may lie too far from their object for 32 bits where the kernel compares, converts or stores them.
SmallSetVector<const Value *, 8> findExactMerges(Function &Kernel, const MergeRoots &Roots) {
  SmallSetVector<const Value *, 8> Exact;
  if (Roots.empty())
    return Exact;
  const DominatorTree Dominators(Kernel);
  DenseMap<const Value *, SmallVector<const Value *, 2>> UnprovedInputs;
  for (Instruction *Merge : make_first_range(Roots)) {
    PointerUses Uses;
    Uses.collect(*Merge, PointerUses::MostNearSteps);
    for (const Use *U : Uses.Others) {
      if (any_of(Uses.Proofs, [&](const Instruction *Access) { return Dominators.dominates(Access, *U); }))
        continue;
      if (Roots.contains(cast<Instruction>(U->getUser())))
        UnprovedInputs[U->getUser()].push_back(Merge);
      else
        Exact.insert(Merge);
    }
  }
  for (size_t Next = 0; Next < Exact.size(); ++Next)
    Exact.insert_range(UnprovedInputs[Exact[Next]]);
  return Exact;
}

} // namespace

void carryOffsetsNotPointers(Function &Kernel) {
  const MergeRoots Roots = findRoots(Kernel);
  IRBuilder<> B(Kernel.getContext());
  const auto Exact = findExactMerges(Kernel, Roots);
  DenseMap<Value *, Instruction *> Offsets;
  for (Instruction *Merge : make_first_range(Roots)) {
    B.SetInsertPoint(Merge);
    Value *Unset = PoisonValue::get(Exact.contains(Merge) ? B.getInt64Ty() : B.getInt32Ty());
    if (isa<SelectInst>(Merge))
      Offsets[Merge] = B.Insert(SelectInst::Create(Merge->getOperand(0), Unset, Unset));
    else
      Offsets[Merge] = B.CreatePHI(Unset->getType(), Merge->getNumOperands());
  }

  const auto OffsetOf = [&](Value *Pointer, Type *Ty) {
    Value *Merged = Offsets.lookup(rootOf(Pointer));
    Value *Sum = Merged ? B.CreateSExtOrTrunc(Merged, Ty) : ConstantInt::get(Ty, 0);
    for (; auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand())
      Sum = B.CreateAdd(Sum, B.CreateTrunc(emitGEPOffset(&B, Kernel.getDataLayout(), Step, true), Ty));
    return Sum;
  };
  for (Instruction *Merge : make_first_range(Roots))
    for (Use &Operand : mergedOperands(*Merge)) {
      auto *Phi = dyn_cast<PHINode>(Offsets[Merge]);
      if (!Phi) {
        B.SetInsertPoint(Offsets[Merge]);
        Offsets[Merge]->setOperand(Operand.getOperandNo(), OffsetOf(Operand, Offsets[Merge]->getType()));
        continue;
      }
      BasicBlock *From = cast<PHINode>(Merge)->getIncomingBlock(Operand);
      B.SetInsertPoint(From->getTerminator());
      const int Earlier = Phi->getBasicBlockIndex(From);
      Phi->addIncoming(Earlier < 0 ? OffsetOf(Operand, Phi->getType()) : Phi->getIncomingValue(Earlier), From);
    }

  for (const auto &[Merge, Root] : Roots) {
    B.SetInsertPoint(*Merge->getInsertionPointAfterDef());
    Merge->replaceAllUsesWith(B.CreatePtrAdd(Root, B.CreateSExt(Offsets[Merge], B.getInt64Ty())));
    Merge->eraseFromParent();
  }
}

} // namespace weft::compiler
