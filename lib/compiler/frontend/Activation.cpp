#include "Activation.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace weft::compiler {
namespace {

SmallVector<AllocaInst *> variablesOf(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : instructions(F))
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
  return Variables;
}

/// Of a variable that is only loaded and stored.
struct Liveness {
  explicit Liveness(AllocaInst &Variable) {
    MapVector<BasicBlock *, SmallVector<Instruction *, 2>> Uses;
    for (User *U : Variable.users())
      if (auto *I = cast<Instruction>(U); isa<LoadInst, StoreInst>(I) || I->isLifetimeStartOrEnd())
        Uses[I->getParent()].push_back(I);
    DenseMap<const BasicBlock *, const Instruction *> LastChange;
    for (auto &[Block, InBlock] : Uses) {
      sort(InBlock, [](Instruction *First, Instruction *Second) { return First->comesBefore(Second); });
      for (Instruction *I : InBlock) {
        if (!isa<LoadInst>(I))
          LastChange[Block] = I;
        else if (const Instruction *Change = LastChange.lookup(Block))
          MayBeUnset |= !isa<StoreInst>(Change);
        else
          AtStartOf.insert(Block);
      }
    }
    for (size_t Index = 0; Index < AtStartOf.size(); ++Index)
      for (BasicBlock *Before : predecessors(AtStartOf[Index])) {
        if (const Instruction *Change = LastChange.lookup(Before))
          MayBeUnset |= !isa<StoreInst>(Change);
        else
          AtStartOf.insert(Before);
      }
    MayBeUnset |= AtStartOf.contains(Variable.getParent());
  }

  SetVector<BasicBlock *> AtStartOf;
  bool MayBeUnset = false; ///< When it is read.
};

void copyByValueArguments(Function &F) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  for (Argument &Parameter : F.args()) {
    if (!Parameter.hasByValAttr())
      continue;
    AllocaInst *Copy = B.CreateAlloca(Parameter.getParamByValType());
    Copy->setAlignment(std::max(Copy->getAlign(), Parameter.getParamAlign().valueOrOne()));
    Parameter.replaceAllUsesWith(B.CreateAddrSpaceCast(Copy, Parameter.getType()));
    B.CreateMemCpy(Copy, Copy->getAlign(), &Parameter, Parameter.getParamAlign(),
                   *Copy->getAllocationSize(F.getDataLayout()));
  }
}

void demoteValues(Function &F) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    const auto Crosses = [&](User *U) {
      return isa<PHINode>(U) || cast<Instruction>(U)->getParent() != I->getParent();
    };
    if (!isa<AllocaInst>(I) && any_of(I->users(), Crosses))
      DemoteRegToStack(*I);
  }
  for (BasicBlock &Block : F)
    for (PHINode &Phi : make_early_inc_range(Block.phis()))
      DemotePHIToStack(&Phi);
}

} // namespace

void prepareVariables(Function &F) {
  EliminateUnreachableBlocks(F);
  copyByValueArguments(F);
  SmallVector<AllocaInst *> Plain;
  for (AllocaInst *Variable : variablesOf(F)) {
    if (Variable != &F.front().front())
      Variable->moveBefore(F.front().begin());
    if (isAllocaPromotable(Variable) && !Variable->isUsedByMetadata() && !Liveness(*Variable).MayBeUnset)
      Plain.push_back(Variable);
  }
  DominatorTree Dominators(F);
  PromoteMemToReg(Plain, Dominators);
}

Activation analyzeActivation(Function &F, ArrayRef<CallInst *> Calls) {
  demoteValues(F);
  DenseMap<const BasicBlock *, const CallInst *> CallBefore;
  for (const CallInst *Call : Calls)
    CallBefore[Call->getParent()->getSingleSuccessor()] = Call;

  Activation Result;
  for (AllocaInst *Variable : variablesOf(F)) {
    if (!isAllocaPromotable(Variable)) {
      Result.Resident.push_back(Variable);
      continue;
    }
    const Liveness Live(*Variable);
    for (const BasicBlock *Block : Live.AtStartOf) {
      const CallInst *Call = CallBefore.lookup(Block);
      if (!Call)
        continue;
      // Saving it would be a read of nothing, which a check reports.
      if (Live.MayBeUnset) {
        Result.Resident.push_back(Variable);
        break;
      }
      Result.LiveAcross[Call].push_back(Variable);
      Result.Saved.insert(Variable);
    }
  }
  return Result;
}

} // namespace weft::compiler
