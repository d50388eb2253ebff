#include "weft/compiler/prepare/Prepare.h"

#include "weft/compiler/ir/Job.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Each arm of a branch has computed the address for itself.
bool areEqual(const Value *First, const Value *Second, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  if (First == Second)
    return true;
  const auto *A = dyn_cast<Instruction>(First), *B = dyn_cast<Instruction>(Second);
  return A && B && Depth < MaxDepth && isa<GetElementPtrInst, CastInst, BinaryOperator>(A) && A->isSameOperationAs(B) &&
         all_of(
             zip_equal(A->operand_values(), B->operand_values()),
             [&](auto Pair) { return areEqual(std::get<0>(Pair), std::get<1>(Pair), Depth + 1); });
}

/// Takes values that areEqual.
Value *computeOnce(IRBuilder<> &B, ArrayRef<Value *> Twins) {
  if (all_equal(Twins))
    return Twins.front();
  Instruction *Copy = cast<Instruction>(Twins.front())->clone();
  Copy->dropPoisonGeneratingAnnotations();
  for (Use &U : Copy->operands())
    U = computeOnce(B,
                    map_to_vector(Twins, [&](Value *Each) { return cast<User>(Each)->getOperand(U.getOperandNo()); }));
  return B.Insert(Copy);
}

/// Null unless a plain store is the last thing that the block does to memory, on its only way on.
StoreInst *lastStoreOf(BasicBlock &Block) {
  const auto Last = find_if(reverse(Block), [](Instruction &I) { return I.mayReadOrWriteMemory(); });
  auto *Store = Last != Block.rend() && Block.getSingleSuccessor() ? dyn_cast<StoreInst>(&*Last) : nullptr;
  return Store && Store->isSimple() ? Store : nullptr;
}

void merge(BasicBlock &Join, ArrayRef<StoreInst *> Stores, Job &Work) {
  BasicBlock *Common =
      SplitBlockPredecessors(&Join, map_to_vector(Stores, [](StoreInst *Each) { return Each->getParent(); }), "");
  IRBuilder<> B(Common, Common->getFirstNonPHIIt());
  B.SetCurrentDebugLocation(Stores.front()->getDebugLoc());
  PHINode *Stored = B.CreatePHI(getLoadStoreType(Stores.front()), Stores.size());
  Value *Pointer = computeOnce(B, map_to_vector(Stores, [](StoreInst *Each) { return Each->getPointerOperand(); }));
  B.CreateAlignedStore(Stored, Pointer, Stores.front()->getAlign());
  for (StoreInst *Each : Stores) {
    Work.remark(*Each, "one store for all ways that end with it");
    Stored->addIncoming(Each->getValueOperand(), Each->getParent());
    Each->eraseFromParent();
  }
}

} // namespace

bool mergeCommonStores(Function &F, Job &Work) {
  constexpr size_t MostAddresses = 16;
  bool Changed = false;
  for (BasicBlock *Join : to_vector(make_pointer_range(F))) {
    SmallVector<SmallVector<StoreInst *>> ByAddress;
    for (BasicBlock *From : predecessors(Join)) {
      StoreInst *Store = lastStoreOf(*From);
      if (!Store)
        continue;
      auto *Known = find_if(ByAddress, [&](ArrayRef<StoreInst *> Each) {
        return Store->isSameOperationAs(Each.front()) &&
               areEqual(Store->getPointerOperand(), Each.front()->getPointerOperand());
      });
      if (Known != ByAddress.end())
        Known->push_back(Store);
      else if (ByAddress.size() < MostAddresses)
        ByAddress.push_back({Store});
    }
    for (const ArrayRef<StoreInst *> Stores : ByAddress)
      if (Stores.size() > 1) {
        merge(*Join, Stores, Work);
        Changed = true;
      }
  }
  return Changed;
}

} // namespace weft::compiler
