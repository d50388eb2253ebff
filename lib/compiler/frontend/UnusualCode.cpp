#include "UnusualCode.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool hasUnusualType(const Value *V) {
  const Type *Element = V->getType()->getScalarType();
  return Element->isBFloatTy() || Element->getPrimitiveSizeInBits() > (Element->isIntegerTy() ? 128 : 64);
}

} // namespace

bool isUnusual(const Instruction &I) {
  // OpenCL's own atomic operations are calls here.
  if (hasUnusualType(&I) || any_of(I.operand_values(), hasUnusualType) || (I.isAtomic() && !isa<FenceInst>(I)))
    return true;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && !isa<MemIntrinsic>(Call) && !Call->isAssumeLikeIntrinsic() &&
         !isTriviallyScalarizable(Call->getIntrinsicID(), nullptr) &&
         !is_contained({Intrinsic::expect, Intrinsic::trap}, Call->getIntrinsicID());
}

} // namespace weft::compiler
