#include "EarlierLoads.h"

#include "weft/abi/Launch.h"
#include "weft/compiler/ir/Objects.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

int64_t bytesOf(const Instruction &Access) {
  return static_cast<int64_t>(Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access)));
}

const LoadInst *findLoadFrom(const Value *Pointer, Instruction &Access, const DominatorTree &Dominators,
                             function_ref<bool(const LoadInst &)> Suits) {
  constexpr unsigned ManyUses = 32;
  if (isa<Constant>(Pointer) || Pointer->hasNUsesOrMore(ManyUses) || !isPlainAccess(Access))
    return nullptr;
  for (const User *U : Pointer->users())
    if (const auto *Load = dyn_cast<LoadInst>(U); Load && Suits(*Load) && Dominators.dominates(Load, &Access))
      return Load;
  return nullptr;
}

} // namespace

const LoadInst *earlierLoadOf(Instruction &Access, const DominatorTree &Dominators) {
  return findLoadFrom(getLoadStorePointerOperand(&Access), Access, Dominators,
                      [&](const LoadInst &Load) { return bytesOf(Load) == bytesOf(Access); });
}

bool liesBesideEarlierLoad(Instruction &Access, const DominatorTree &Dominators) {
  const Value *Pointer = getLoadStorePointerOperand(&Access);
  APInt Offset(64, 0);
  if (const auto *Field = dyn_cast<GetElementPtrInst>(Pointer); Field && Field->hasAllConstantIndices()) {
    Field->accumulateConstantOffset(Access.getDataLayout(), Offset);
    Pointer = Field->getPointerOperand();
  }
  return Offset.ult(abi::MemoryAlignment) && findLoadFrom(Pointer, Access, Dominators, [&](const LoadInst &Load) {
           return Offset.getZExtValue() + bytesOf(Access) <= Load.getAlign().value();
         });
}

} // namespace weft::compiler
