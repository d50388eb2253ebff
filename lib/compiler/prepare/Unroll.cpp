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
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;
using namespace llvm::PatternMatch;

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

/// Whether a counter doubles or halves, as the stride of a tree or a butterfly does.
bool countsLevels(const Loop &L) {
  return any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
    const auto *Next = dyn_cast<BinaryOperator>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    return Next && match(Next, m_BinOp(m_Specific(&Phi), m_ConstantInt())) &&
           (Next->isShift() ||
            is_contained({Instruction::Mul, Instruction::UDiv, Instruction::SDiv}, Next->getOpcode()));
  });
}

/// Unrolls each loop whole for which TripsOf gives a count. That may be a bound, as the exits stay.
bool unrollWhole(Function &Kernel, function_ref<unsigned(const Loop &, ScalarEvolution &)> TripsOf) {
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  if (Loops.empty())
    return false;
  LoopEvolution Evolution(Kernel, Dominators, Loops);
  const TargetTransformInfo Costs(Kernel.getDataLayout());

  uint64_t KernelSize = Kernel.getInstructionCount();
  bool Changed = false;
  const SmallVector<Loop *, 4> Preorder = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(Preorder)) {
    const unsigned Trips = L->isLoopSimplifyForm() && !followsManyLoops(*L, Loops) ? TripsOf(*L, Evolution.Values) : 0;
    const uint64_t Size = Trips ? sizeOf(*L) * Trips : 0;
    if (!Trips || (Trips > 1 && KernelSize + Size > KernelBudget))
      continue;
    KernelSize += Size;
    Changed |=
        UnrollLoop(L, {.Count = Trips, .Force = true}, &Loops, &Evolution.Values, &Dominators, &Evolution.Assumptions,
                   &Costs, nullptr, /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
  }
  return Changed;
}

} // namespace

bool unrollConstantLoops(Function &Kernel, const Job &Work) {
  // A group that shares out a small tile takes a round or two, of which the first needs no mask.
  const unsigned FewRounds = Work.Effort.Speculates ? 4 : 0;
  return Work.allows(Rule::Unroll) && unrollWhole(Kernel, [&](const Loop &L, ScalarEvolution &Evolution) {
           unsigned Trips = Evolution.getSmallConstantTripCount(&L);
           if (const unsigned Most = Trips == 0 && FewRounds != 0 ? Evolution.getSmallConstantMaxTripCount(&L) : 0;
               Most != 0 && Most <= FewRounds && L.isInnermost())
             Trips = Most;
           return Trips <= 1 || sizeOf(L) * Trips <= budgetFor(L, Work) ? Trips : 0;
         });
}

bool unrollLevels(Function &Kernel) {
  constexpr uint64_t MostBarriers = 80, LargestKernel = 5000;
  uint64_t Barriers = count_if(instructions(Kernel), synchronizesGroup), Size = Kernel.getInstructionCount();
  return Barriers != 0 && unrollWhole(Kernel, [&](const Loop &L, ScalarEvolution &Evolution) -> unsigned {
           uint64_t Own = 0;
           for (BasicBlock *Block : L.blocks())
             Own += count_if(*Block, synchronizesGroup);
           const bool Suits = Own != 0 && countsLevels(L) && !(hasUnrollTransformation(&L) & TM_Disable);
           const uint64_t Trips = Suits ? Evolution.getSmallConstantTripCount(&L) : 0;
           if (Trips == 0 || Barriers + (Trips - 1) * Own > MostBarriers ||
               Size + (Trips - 1) * sizeOf(L) > LargestKernel)
             return 0;
           Barriers += (Trips - 1) * Own;
           Size += (Trips - 1) * sizeOf(L);
           return Trips;
         });
}

} // namespace weft::compiler
