// The arithmetic of floating-point atomics.
#include "Operations.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/reference/Values.h"
#include "weft/compiler/values/Nans.h"
#include "weft/compiler/values/Steady.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {

void keepFloatAtomics(Function &Kernel) {
  for (Instruction &I : instructions(Kernel)) {
    auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
    if (!Atomic || !Atomic->isFloatingPointOperation() || !isThreadOwned(Atomic->getPointerOperand()))
      continue;
    IRBuilder<> B(Atomic);
    Atomic->setOperand(0, B.CreateAddrSpaceCast(Atomic->getPointerOperand(), B.getPtrTy(GenericSpace)));
  }
}

void pinFloatAtomics(Function &Widened, const abi::Semantics &Meaning) {
  expandFloatAtomics(Widened, [&](IRBuilderBase &B, const AtomicRMWInst &Atomic, Value *Old, Value *Operand) {
    if (is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, Atomic.getOperation()))
      return markNan(B, partialResult(B,
                                      Atomic.getOperation() == AtomicRMWInst::FAdd ? B.CreateFAdd(Old, Operand)
                                                                                   : B.CreateFSub(Old, Operand),
                                      Meaning));
    return markNan(B, extremum(B, Atomic.getOperation() == AtomicRMWInst::FMin, Old, Operand));
  });
}

} // namespace weft::compiler
