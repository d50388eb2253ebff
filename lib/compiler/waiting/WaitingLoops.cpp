#include "weft/compiler/waiting/WaitingLoops.h"

#include "Retries.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/ir/Waits.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The address that an instruction reads or writes, or null.
const Value *addressOf(const Instruction &I) {
  if (const auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return Copy->getRawDest();
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ? I.getOperand(0) : getLoadStorePointerOperand(&I);
}

/// Two arguments count as two objects, since no kernel sends itself news through one buffer under two names.
bool mayMeet(const Value *First, const Value *Second) {
  if (areDisjointSpaces(First->getType()->getPointerAddressSpace(), Second->getType()->getPointerAddressSpace()))
    return false;
  First = getUnderlyingObject(First, /*MaxLookup=*/0);
  Second = getUnderlyingObject(Second, /*MaxLookup=*/0);
  return First == Second || !isa<Argument, GlobalVariable, AllocaInst>(First) ||
         !isa<Argument, GlobalVariable, AllocaInst>(Second);
}

bool readsSharedMemory(const Instruction &I) {
  const Value *Source = isa<LoadInst>(I) ? I.getOperand(0) : isa<MemTransferInst>(I) ? I.getOperand(1) : nullptr;
  if (calledRoutine(I))
    return true;
  return Source && is_contained({GlobalSpace, LocalSpace, GenericSpace}, Source->getType()->getPointerAddressSpace());
}

/// For each block, the branches that decide whether it runs.
class ControlDependence {
public:
  explicit ControlDependence(Function &Kernel) {
    const PostDominatorTree Tree(Kernel);
    for (BasicBlock &Block : Kernel)
      for (BasicBlock *Next : successors(&Block))
        for (auto *Node = Tree[Next]; Node->getBlock() && Node != Tree[&Block]->getIDom(); Node = Node->getIDom())
          Deciders[Node->getBlock()].push_back(Block.getTerminator());
  }

  ArrayRef<Instruction *> operator()(const BasicBlock *Block) const {
    const auto Found = Deciders.find(Block);
    return Found == Deciders.end() ? ArrayRef<Instruction *>() : Found->second;
  }

private:
  DenseMap<const BasicBlock *, SmallVector<Instruction *, 2>> Deciders;
};

/// All in a loop on which its exits depend: a program slice, after Weiser.
class ExitSlice {
public:
  ExitSlice(const Loop &L, const ControlDependence &Control) : L(L), Control(Control) {
    for (BasicBlock *Block : L.blocks()) {
      if (L.isLoopExiting(Block))
        Members.insert(Block->getTerminator());
      for (Instruction &I : *Block) {
        HasBarrier |= synchronizesGroup(I);
        HasFence |= isa<FenceInst>(I);
        if ((!isa<LoadInst>(I) && addressOf(I)) || calledRoutine(I))
          OtherWrites.push_back(&I);
      }
    }
    for (size_t Index = 0; Index < Members.size(); ++Index) // NOLINT(modernize-loop-convert): it grows.
      follow(*Members[Index]);
  }

  /// Has no Poll if the loop's end is up to itself.
  WaitingLoop describe() const {
    WaitingLoop Result{.Header = L.getHeader(), .HasBarrier = HasBarrier};
    copy_if(predecessors(L.getHeader()), std::back_inserter(Result.Entries),
            [&](BasicBlock *From) { return !L.contains(From); });
    bool MovesByItself = false;
    for (Instruction *I : Members) {
      const bool IsCarried = isa<PHINode>(I) && I->getParent() == L.getHeader();
      const bool IsRead = Values.contains(I) && (I->mayReadFromMemory() || asCollective(*I));
      MovesByItself |= IsCarried || (!isa<LoadInst>(I) && addressOf(*I));
      if (IsCarried || IsRead)
        Result.Inputs.push_back(I);
      if ((IsRead || isa<MemTransferInst>(I)) && !Result.Poll && observesOthers(*I))
        Result.Poll = I;
    }
    if (const auto Read = find_if(Members, [](Instruction *I) { return readsSharedMemory(*I); });
        !Result.Poll && (!MovesByItself || (HasFence && !HasBarrier)) && Read != Members.end())
      Result.Poll = *Read;
    return Result;
  }

private:
  void add(Instruction *I) {
    if (L.contains(I))
      Members.insert(I);
  }

  void follow(Instruction &I) {
    for (Value *Operand : I.operands())
      if (auto *Source = dyn_cast<Instruction>(Operand)) {
        add(Source);
        Values.insert(Source);
      }
    for (Instruction *Branch : Control(I.getParent()))
      add(Branch);
    if (const auto *Phi = dyn_cast<PHINode>(&I))
      for (BasicBlock *From : Phi->blocks())
        add(From->getTerminator());
    const auto *Copy = dyn_cast<MemTransferInst>(&I);
    const Value *Read = Copy ? Copy->getRawSource() : I.use_empty() ? nullptr : addressOf(I);
    // A routine may read and write anything.
    if (Read || calledRoutine(I))
      erase_if(OtherWrites, [&](Instruction *Write) {
        const bool Feeds = !Read || calledRoutine(*Write) || mayMeet(Read, addressOf(*Write));
        if (Feeds)
          add(Write);
        return Feeds;
      });
  }

  const Loop &L;
  const ControlDependence &Control;
  SetVector<Instruction *> Members;
  SmallPtrSet<Instruction *, 16> Values; ///< Those whose results count, and not only their effects.
  SmallVector<Instruction *> OtherWrites;
  bool HasBarrier = false;
  bool HasFence = false;
};

/// A quick test that spares most kernels the analysis.
bool hasSuspectLoop(Function &Kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Kernel, BackEdges);
  const auto IsSuspect = [](Instruction &I) { return observesOthers(I) || isa<FenceInst>(I); };
  return any_of(BackEdges, [](const auto &Edge) { return Edge.second->phis().empty(); }) ||
         (!BackEdges.empty() && any_of(instructions(Kernel), IsSuspect));
}

bool isIrreducible(Function &Kernel) {
  const LoopInfo Loops{DominatorTree(Kernel)};
  ReversePostOrderTraversal<const Function *> Order(&Kernel);
  return containsIrreducibleCFG<const BasicBlock *>(Order, Loops);
}

} // namespace

std::vector<WaitingLoop> findWaitingLoops(Function &Kernel, Passes &Run) {
  if (!hasSuspectLoop(Kernel))
    return {};
  Run.simplify(Kernel);
  if (isIrreducible(Kernel))
    Run.normalize(Kernel);
  const DominatorTree Dominators(Kernel);
  const LoopInfo Loops(Dominators);
  const ControlDependence Control(Kernel);
  std::vector<WaitingLoop> Found;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (WaitingLoop Each = ExitSlice(*L, Control).describe(); Each.Poll && !isLockFreeRetry(*L, Dominators))
      Found.push_back(std::move(Each));
  return Found;
}

} // namespace weft::compiler
