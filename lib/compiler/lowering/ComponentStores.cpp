#include "ComponentStores.h"

#include "weft/compiler/builtins/OpaqueTypes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The load whose vector this store writes back with some components changed, or null.
LoadInst *rewrittenLoad(StoreInst &Store) {
  auto *Change = dyn_cast<Instruction>(Store.getValueOperand());
  const bool IsPrivate = Store.getPointerAddressSpace() == PrivateSpace;
  if (IsPrivate || !isa_and_present<InsertElementInst, ShuffleVectorInst>(Change) || !Change->hasOneUse())
    return nullptr;
  auto *Load = dyn_cast<LoadInst>(Change->getOperand(0));
  if (!Load || !Load->hasOneUse() || Load->getType() != Change->getType() ||
      Load->getPointerOperand() != Store.getPointerOperand())
    return nullptr;
  // At most the widening of the new components stands between the two.
  const Instruction *Before = Store.getPrevNode();
  while (isa_and_present<InsertElementInst, ShuffleVectorInst>(Before))
    Before = Before->getPrevNode();
  return Before == Load ? Load : nullptr;
}

void storeComponents(StoreInst &Store) {
  IRBuilder<> B(&Store);
  auto *Change = cast<Instruction>(Store.getValueOperand());
  const unsigned Count = cast<FixedVectorType>(Change->getType())->getNumElements();
  const auto Write = [&](Value *Component, Value *Index) {
    Type *Ty = Component->getType();
    B.CreateAlignedStore(Component, B.CreateInBoundsGEP(Ty, Store.getPointerOperand(), Index),
                         commonAlignment(Store.getAlign(), Ty->getScalarSizeInBits() / 8), Store.isVolatile());
  };
  if (isa<InsertElementInst>(Change))
    return Write(Change->getOperand(1), B.CreateAnd(Change->getOperand(2), PowerOf2Ceil(Count) - 1));
  for (auto [Index, Source] : enumerate(cast<ShuffleVectorInst>(Change)->getShuffleMask()))
    if (Source >= int(Count))
      Write(B.CreateExtractElement(Change->getOperand(1), Source - Count), B.getInt64(Index));
}

/// Whether each component is either new or stays in its place.
bool keepsPlaces(const Value *Change) {
  const auto *Shuffle = dyn_cast<ShuffleVectorInst>(Change);
  return !Shuffle || all_of(enumerate(Shuffle->getShuffleMask()), [&](const auto &Each) {
    return Each.value() == int(Each.index()) || Each.value() >= int(Shuffle->getShuffleMask().size());
  });
}

} // namespace

void narrowComponentStores(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Store = dyn_cast<StoreInst>(&I);
    LoadInst *Load = Store ? rewrittenLoad(*Store) : nullptr;
    if (!Load || !keepsPlaces(Store->getValueOperand()))
      continue;
    auto *Change = cast<Instruction>(Store->getValueOperand());
    storeComponents(*Store);
    for (Instruction *Replaced : std::initializer_list<Instruction *>{Store, Change, Load})
      Replaced->eraseFromParent();
  }
}

} // namespace weft::compiler
