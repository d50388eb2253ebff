#include "weft/compiler/ir/Warps.h"

#include "weft/abi/Requests.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Objects.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// A bit for each object that has been touched since the group's last barrier.
struct Touched {
  uint64_t Read = 0;
  uint64_t Written = 0;

  bool operator==(const Touched &) const = default;
};

class Hazards {
public:
  explicit Hazards(Function &Kernel) {
    const ReversePostOrderTraversal<Function *> Order(&Kernel);
    for (bool IsChanged = true; std::exchange(IsChanged, false);)
      for (BasicBlock *Block : Order) {
        const Touched After = walk(*Block);
        IsChanged |= std::exchange(AtEnd[Block], After) != After;
      }
  }

  Touched atStart(const BasicBlock &Block) const {
    Touched All;
    for (const BasicBlock *From : predecessors(&Block))
      All = {All.Read | AtEnd.lookup(From).Read, All.Written | AtEnd.lookup(From).Written};
    return All;
  }

  /// Each must come after what other work-items have done before it.
  SetVector<Instruction *> Accesses;

private:
  uint64_t objectsOf(Instruction &I) {
    const Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer)
      return 0;
    const Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
    const unsigned Space = Object->getType()->getPointerAddressSpace();
    if (Space == PrivateSpace || (Space != LocalSpace && Space != GenericSpace && !I.isVolatile()))
      return 0;
    return isa<Argument, GlobalVariable>(Object)
               ? uint64_t{1} << Numbers.try_emplace(Object, Numbers.size()).first->second % 64
               : UINT64_MAX;
  }

  Touched walk(BasicBlock &Block) {
    Touched Now = atStart(Block);
    for (Instruction &I : Block) {
      const uint64_t Own = objectsOf(I);
      if ((Own & (isa<StoreInst>(I) ? Now.Read | Now.Written : Now.Written)) != 0)
        Accesses.insert(&I);
      (isa<StoreInst>(I) ? Now.Written : Now.Read) |= Own;
      if (synchronizesGroup(I))
        Now = {};
    }
    return Now;
  }

  DenseMap<const Value *, unsigned> Numbers;
  DenseMap<const BasicBlock *, Touched> AtEnd;
};

} // namespace

bool runsInWarps(const Function &Kernel, const abi::GenerateRequest &Request) {
  // A frame of many lanes would be too large for 32-bit offsets.
  constexpr uint64_t LargestPrivateBytes = 1 << 18;
  const abi::KernelDescription &Declared = Request.Kernel;
  const auto IsLocal = [](const abi::ArgumentDescription &Each) {
    return Each.Kind == abi::ArgumentKind::LocalPointer;
  };
  const auto Publishes = [](const Instruction &I) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    return isa<FenceInst>(I) || (Store && Store->isVolatile() && Store->getPointerAddressSpace() != PrivateSpace);
  };
  return Request.Key.Meaning.RunsInWarps && Declared.PrivateBytes <= LargestPrivateBytes &&
         (Declared.LocalBytes > 0 || any_of(Declared.Arguments, IsLocal) || any_of(instructions(Kernel), Publishes));
}

void keepWarpsInStep(Function &Kernel) {
  const Hazards Found(Kernel);
  if (Found.Accesses.empty())
    return;
  IRBuilder<> B(Kernel.getContext());
  FunctionCallee Barrier = Kernel.getParent()->getOrInsertFunction("weft.lane.barrier", B.getVoidTy(), B.getInt32Ty());
  auto &Declared = *cast<Function>(Barrier.getCallee());
  Declared.setConvergent();
  Declared.setDoesNotThrow();
  Declared.setWillReturn();
  const auto PutBefore = [&](Instruction &Next) {
    B.SetInsertPoint(&Next);
    B.CreateCall(Barrier, B.getInt32(0));
  };
  for (Instruction *Access : Found.Accesses)
    PutBefore(*Access);
  // Two tests in a row could otherwise become one, whose branches run in any order.
  for (BasicBlock &Block : Kernel)
    if (Block.hasNPredecessorsOrMore(2) && Found.atStart(Block) != Touched())
      PutBefore(*Block.getTerminator());
}

} // namespace weft::compiler
