#include "weft/compiler/ir/Evolution.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/ir/Waits.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Unrolling stops once the kernel has this many instructions, which keeps build time linear.
constexpr uint64_t KernelBudget = 30000;

/// Whether the loop indexes a private array that could live in registers.
bool indexesSmallPrivateArray(Instruction &I) {
  constexpr uint64_t LargestBytes = 1024;
  const auto *Address = dyn_cast<GetElementPtrInst>(&I);
  const auto *Array = Address ? dyn_cast<AllocaInst>(rootOf(&I)) : nullptr;
  return Array && !Address->hasAllConstantIndices() && *Array->getAllocationSize(I.getDataLayout()) <= LargestBytes;
}

/// The instructions that the loop may grow to.
uint64_t budgetFor(const Loop &L, const Job &Work) {
  if (hasUnrollTransformation(&L) & TM_Disable)
    return 0;
  bool FreesArray = false, Synchronizes = false;
  unsigned Quads = 1; // Of the longest OpenCL vector.
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      FreesArray |= indexesSmallPrivateArray(I);
      Synchronizes |= synchronizesGroup(I) || isWait(I);
      if (const auto *Vector = dyn_cast<FixedVectorType>(I.getType()))
        Quads = std::max(Quads, Vector->getNumElements() / 4);
    }
  // Each barrier more is a loop over the group more, and each wait a segment.
  if (Synchronizes)
    return 0;
  const bool Requested = hasUnrollTransformation(&L) & TM_Enable;
  if (FreesArray && L.isInnermost())
    return Requested ? 12000 : Work.Effort.UnrolledForArray;
  if (Requested && L.isInnermost())
    return 1200;
  if (!L.isInnermost())
    return FreesArray ? 400 : 0;
  // In long code on many components, LLVM would save registers by running one component's chain after the other.
  return Work.Effort.Unrolled / Quads;
}

uint64_t sizeOf(const Loop &L) {
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      Size += calledRoutine(I) ? I.getNumOperands() : !isa<PHINode, CastInst, GetElementPtrInst>(I);
  return Size;
}

} // namespace

bool unrollConstantLoops(Function &Kernel, const Job &Work) {
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  if (Loops.empty() || !Work.allows(Rule::Unroll))
    return false;
  LoopEvolution Evolution(Kernel, Dominators, Loops);
  const TargetTransformInfo Costs(Kernel.getDataLayout());

  uint64_t KernelSize = Kernel.getInstructionCount();
  bool Changed = false;
  const SmallVector<Loop *, 4> Preorder = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(Preorder)) {
    const unsigned Trips =
        L->isLoopSimplifyForm() && !followsManyLoops(*L, Loops) ? Evolution.Values.getSmallConstantTripCount(L) : 0;
    const uint64_t Size = Trips ? sizeOf(*L) * Trips : 0;
    if (!Trips || (Trips > 1 && (Size > budgetFor(*L, Work) || KernelSize + Size > KernelBudget)))
      continue;
    KernelSize += Size;
    Changed |=
        UnrollLoop(L, {.Count = Trips, .Force = true}, &Loops, &Evolution.Values, &Dominators, &Evolution.Assumptions,
                   &Costs, nullptr, /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
  }
  return Changed;
}

} // namespace weft::compiler
