#include "weft/compiler/ir/Objects.h"

#include "weft/compiler/ir/Queries.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace weft::compiler {

Value *rootOf(Value *Pointer) {
  while (auto *Step = dyn_cast<GEPOperator>(Pointer))
    Pointer = Step->getPointerOperand();
  return Pointer;
}

bool isSmallObject(const Value *Root) {
  if (isa<GlobalVariable, AllocaInst>(Root))
    return true;
  // An image's descriptor starts with the address of its pixels.
  if (const auto *Cast = dyn_cast<IntToPtrInst>(Root))
    Root = Cast->getOperand(0);
  const auto *Pixels = dyn_cast<LoadInst>(Root);
  const auto *Parameter = dyn_cast<Argument>(Pixels ? Pixels->getPointerOperand() : Root);
  if (!Parameter)
    return false;
  const Attribute Small = Parameter->getAttributes().getAttribute(SmallObjectAttribute);
  return Small.isValid() && Small.getValueAsString() == (Pixels ? "pixels" : "");
}

bool isThreadOwned(Value *Pointer) {
  if (Pointer->getType()->getPointerAddressSpace() == LocalSpace)
    return true;
  const auto *Parameter = dyn_cast<Argument>(rootOf(Pointer));
  return Parameter && Parameter == parameter(*Parameter->getParent(), Query::Frame);
}

bool needsLock(const Instruction &Atomic) {
  return !Atomic.hasMetadata(OnOwnCopy) && !isThreadOwned(Atomic.getOperand(0));
}

bool isPlainAccess(Instruction &Access) {
  return (!Access.isVolatile() && !Access.isAtomic()) || isThreadOwned(getLoadStorePointerOperand(&Access));
}

bool areDisjointSpaces(unsigned First, unsigned Second) {
  const auto Memory = [](unsigned Space) { return Space == ConstantSpace ? GlobalSpace : AddressSpace(Space); };
  return First != GenericSpace && Second != GenericSpace && Memory(First) != Memory(Second);
}

bool isStreamed(Value *Pointer) {
  const auto *Buffer = dyn_cast<Argument>(rootOf(Pointer));
  return Buffer && Buffer->getAttributes().hasAttribute(StreamedAttribute);
}

} // namespace weft::compiler
