#include "weft/compiler/legalize/Legalize.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace weft::compiler {

void storeIndexedVectorsOnce(Function &F, unsigned RegisterBits) {
  for (BasicBlock &Block : F) {
    DenseMap<Value *, Value *> Tables;
    for (Instruction &I : make_early_inc_range(Block)) {
      auto *Read = dyn_cast<ExtractElementInst>(&I);
      if (!Read || isa<Constant>(Read->getIndexOperand()))
        continue;
      auto *Ty = cast<FixedVectorType>(Read->getVectorOperandType());
      // Elements of other sizes are packed in a vector, but padded in an array.
      if (Ty->getPrimitiveSizeInBits() <= RegisterBits || Ty->getScalarSizeInBits() < 8 ||
          !isPowerOf2_32(Ty->getScalarSizeInBits()) || !isPowerOf2_32(Ty->getNumElements()))
        continue;

      IRBuilder<> B(Read);
      Value *&Table = Tables[Read->getVectorOperand()];
      if (!Table) {
        AllocaInst *Slot = IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Ty);
        Slot->setAlignment(Align(RegisterBits / 8));
        B.CreateAlignedStore(Read->getVectorOperand(), Slot, Slot->getAlign());
        Table = Slot;
      }
      // An index out of range may give any value, but must not fault.
      Value *Index = B.CreateZExtOrTrunc(B.CreateFreeze(Read->getIndexOperand()), B.getInt64Ty());
      Value *Address = B.CreateGEP(Read->getType(), Table, B.CreateAnd(Index, Ty->getNumElements() - 1));
      Read->replaceAllUsesWith(B.CreateLoad(Read->getType(), Address));
      Read->eraseFromParent();
    }
  }
}

} // namespace weft::compiler
