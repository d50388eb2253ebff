#include "PointerVectors.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

Value *asIntegers(IRBuilder<> &B, Value *Pointers, Type *Ty) {
  if (!Pointers->getType()->isVectorTy())
    return B.CreateVectorSplat(cast<VectorType>(Ty)->getElementCount(), B.CreatePtrToInt(Pointers, B.getInt64Ty()));
  auto *Step = dyn_cast<GetElementPtrInst>(Pointers);
  if (!Step)
    return B.CreatePtrToInt(Pointers, Ty);
  Value *Base = asIntegers(B, Step->getPointerOperand(), Ty);
  return B.CreateAdd(Base, emitGEPOffset(&B, Step->getDataLayout(), Step, /*NoAssumptions=*/true));
}

} // namespace

void computeWithAddressesAsIntegers(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<PtrToIntInst, ICmpInst>(I) || !I.getType()->isVectorTy() ||
        !I.getOperand(0)->getType()->isPtrOrPtrVectorTy())
      continue;
    IRBuilder<> B(&I);
    Type *Ty = I.getType()->getWithNewBitWidth(64);
    Value *First = asIntegers(B, I.getOperand(0), Ty);
    const auto *Test = dyn_cast<ICmpInst>(&I);
    I.replaceAllUsesWith(Test ? B.CreateICmp(Test->getPredicate(), First, asIntegers(B, I.getOperand(1), Ty))
                              : B.CreateZExtOrTrunc(First, I.getType()));
    I.eraseFromParent();
  }
}

} // namespace weft::compiler
