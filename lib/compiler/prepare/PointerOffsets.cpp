#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>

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

} // namespace

void carryOffsetsNotPointers(Function &Kernel) {
  const MergeRoots Roots = findRoots(Kernel);
  IRBuilder<> B(Kernel.getContext());
  Value *Unset = PoisonValue::get(B.getInt32Ty());
  DenseMap<Value *, Instruction *> Offsets;
  for (Instruction *Merge : make_first_range(Roots)) {
    B.SetInsertPoint(Merge);
    if (isa<SelectInst>(Merge))
      Offsets[Merge] = B.Insert(SelectInst::Create(Merge->getOperand(0), Unset, Unset));
    else
      Offsets[Merge] = B.CreatePHI(B.getInt32Ty(), Merge->getNumOperands());
  }

  const auto OffsetOf = [&](Value *Pointer) {
    Value *Merged = Offsets.lookup(rootOf(Pointer));
    Value *Sum = Merged ? Merged : B.getInt32(0);
    for (; auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand())
      Sum = B.CreateAdd(Sum, B.CreateTrunc(emitGEPOffset(&B, Kernel.getDataLayout(), Step, true), B.getInt32Ty()));
    return Sum;
  };
  for (Instruction *Merge : make_first_range(Roots))
    for (Use &Operand : mergedOperands(*Merge)) {
      auto *Phi = dyn_cast<PHINode>(Offsets[Merge]);
      if (!Phi) {
        B.SetInsertPoint(Offsets[Merge]);
        Offsets[Merge]->setOperand(Operand.getOperandNo(), OffsetOf(Operand));
        continue;
      }
      BasicBlock *From = cast<PHINode>(Merge)->getIncomingBlock(Operand);
      B.SetInsertPoint(From->getTerminator());
      const int Earlier = Phi->getBasicBlockIndex(From);
      Phi->addIncoming(Earlier < 0 ? OffsetOf(Operand) : Phi->getIncomingValue(Earlier), From);
    }

  for (const auto &[Merge, Root] : Roots) {
    B.SetInsertPoint(*Merge->getInsertionPointAfterDef());
    Merge->replaceAllUsesWith(B.CreatePtrAdd(Root, B.CreateSExt(Offsets[Merge], B.getInt64Ty())));
    Merge->eraseFromParent();
  }
}

} // namespace weft::compiler
