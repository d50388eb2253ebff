#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

struct ArrayUses {
  SmallVector<GetElementPtrInst *> Steps;
  SmallVector<Instruction *> Accesses;
  uint64_t ElementBytes = 0;
};

/// Nothing if the array's address escapes, or its accesses differ in size or may straddle two elements.
std::optional<ArrayUses> findInterleavableUses(AllocaInst &Array) {
  ArrayUses Uses;
  SmallVector<Value *> Pointers = {&Array};
  while (!Pointers.empty())
    for (Use &U : Pointers.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (auto *Step = dyn_cast<GetElementPtrInst>(I)) {
        Uses.Steps.push_back(Step);
        Pointers.push_back(Step);
        continue;
      }
      if (isa<ICmpInst>(I) && rootOf(I->getOperand(0)) == rootOf(I->getOperand(1)))
        continue;
      if (!isa<LoadInst>(I) && !(isa<StoreInst>(I) && U.getOperandNo() == StoreInst::getPointerOperandIndex()))
        return std::nullopt;
      const uint64_t Bytes = Array.getDataLayout().getTypeStoreSize(getLoadStoreType(I));
      if (!isPowerOf2_64(Bytes) || getLoadStoreAlignment(I) < Bytes || Array.getAlign() < Bytes ||
          (Uses.ElementBytes && Uses.ElementBytes != Bytes))
        return std::nullopt;
      Uses.ElementBytes = Bytes;
      Uses.Accesses.push_back(I);
    }
  return Uses.ElementBytes ? std::optional(Uses) : std::nullopt;
}

void interleave(const ArrayUses &Uses, unsigned Width) {
  for (Instruction *Access : Uses.Accesses)
    setLoadStoreAlignment(Access, Align(Uses.ElementBytes));
  for (GetElementPtrInst *Step : Uses.Steps) {
    IRBuilder<> B(Step);
    Value *Offset = B.CreateMul(emitGEPOffset(&B, Step->getDataLayout(), Step, true), B.getInt64(Width));
    Step->replaceAllUsesWith(B.CreatePtrAdd(Step->getPointerOperand(), Offset));
    Step->eraseFromParent();
  }
}

/// Places them after FrameBytes, and returns the new end.
uint64_t layOutArrays(Function &Kernel, unsigned Width, uint64_t FrameBytes, Job &Work) {
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : instructions(Kernel))
    if (auto *Array = dyn_cast<AllocaInst>(&I))
      Arrays.push_back(Array);

  for (AllocaInst *Array : Arrays) {
    const uint64_t Bytes = alignTo(*Array->getAllocationSize(Kernel.getDataLayout()), Array->getAlign());
    uint64_t LaneBytes = Bytes;
    if (Width > 1 && Work.allows(Rule::InterleavePrivate))
      if (const std::optional<ArrayUses> Uses = findInterleavableUses(*Array)) {
        Work.remark(*Uses->Accesses.front(), "private array interleaved by lane");
        interleave(*Uses, Width);
        LaneBytes = Uses->ElementBytes;
      }
    FrameBytes = alignTo(FrameBytes, std::max<uint64_t>(Array->getAlign().value(), CacheLine));
    IRBuilder<> B(Array);
    Value *Lane = Width == 1 ? B.getInt64(0) : B.CreateZExt(parameter(Kernel, Query::LaneId), B.getInt64Ty());
    Value *Start = B.CreateGEP(ArrayType::get(B.getInt8Ty(), LaneBytes), parameter(Kernel, Query::Frame), Lane);
    Array->replaceAllUsesWith(B.CreatePtrAdd(Start, B.getInt64(FrameBytes)));
    Array->eraseFromParent();
    FrameBytes += Bytes * Width;
  }
  return FrameBytes;
}

} // namespace

void dropVolatileOfIndices(Function &Kernel) {
  for (Instruction &Variable : Kernel.getEntryBlock()) {
    if (!isa<AllocaInst>(Variable) || !cast<AllocaInst>(Variable).getAllocatedType()->isIntegerTy())
      continue;
    SmallVector<LoadInst *> Loads;
    SmallVector<StoreInst *> Stores;
    bool Escapes = false;
    for (Use &U : Variable.uses()) {
      if (auto *Load = dyn_cast<LoadInst>(U.getUser()))
        Loads.push_back(Load);
      else if (isa<StoreInst>(U.getUser()) && U.getOperandNo() == StoreInst::getPointerOperandIndex())
        Stores.push_back(cast<StoreInst>(U.getUser()));
      else
        Escapes |= !cast<Instruction>(U.getUser())->isLifetimeStartOrEnd();
    }
    if (Escapes || Loads.empty() || Stores.size() != 1 || isa<Constant>(Stores.front()->getValueOperand()))
      continue;
    Stores.front()->setVolatile(false);
    for (LoadInst *Load : Loads)
      Load->setVolatile(false);
  }
}

uint64_t layOutPrivateMemory(Function &Kernel, unsigned Width, uint64_t FrameBytes, Job &Work) {
  SmallPtrSet<const Function *, 8> Done;
  const auto Visit = [&](const auto &Self, Function &F) -> void {
    for (Instruction &I : instructions(F)) {
      Function *Routine = calledRoutine(I);
      if (Routine && Done.insert(Routine).second)
        Self(Self, *Routine);
      for (const Query Q : {Query::Frame, Query::LaneId})
        if (Routine && asks(*Routine, Q))
          I.setOperand(parameter(*Routine, Q)->getArgNo(), parameter(F, Q));
    }
    // Work-items that come one after another can share one place.
    FrameBytes = layOutArrays(F, isRoutine(F) && modeOf(F) != abi::LoopMode::Lanes ? 1 : Width, FrameBytes, Work);
  };
  Visit(Visit, Kernel);
  return FrameBytes;
}

} // namespace weft::compiler
