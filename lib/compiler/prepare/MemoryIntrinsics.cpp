#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr uint64_t LongestUnrolled = 32;

/// The size of a private array's elements, or 0. Copying in that size lets the array be interleaved.
uint64_t privateElementBytes(Value *Pointer) {
  const auto *Array = dyn_cast<AllocaInst>(rootOf(Pointer));
  if (!Array)
    return 0;
  Type *Element = Array->getAllocatedType();
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  return Element->isSingleValueType() ? Array->getDataLayout().getTypeStoreSize(Element->getScalarType()) : 4;
}

void expand(MemIntrinsic &Call, uint64_t Bytes) {
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  const uint64_t Private =
      std::max(privateElementBytes(Call.getDest()), Copy ? privateElementBytes(Copy->getSource()) : 0);
  const uint64_t Unit = MinAlign(Private ? Private : 4, Bytes), Count = Bytes / Unit;
  if (Count > LongestUnrolled && (!Private || isa<MemMoveInst>(Call)))
    return;

  IRBuilder<> B(&Call);
  IntegerType *Word = B.getIntNTy(8 * Unit);
  const auto Read = [&](Value *Index) -> Value * {
    if (Copy)
      return B.CreateAlignedLoad(Word, B.CreateGEP(Word, Copy->getRawSource(), Index),
                                 commonAlignment(Copy->getSourceAlign().valueOrOne(), Unit));
    return B.CreateMul(B.CreateZExt(cast<MemSetInst>(Call).getValue(), Word),
                       B.getInt(APInt::getSplat(8 * Unit, APInt(8, 1))));
  };
  const auto Write = [&](Value *Index, Value *Data) {
    B.CreateAlignedStore(Data, B.CreateGEP(Word, Call.getRawDest(), Index),
                         commonAlignment(Call.getDestAlign().valueOrOne(), Unit));
  };
  if (Count > LongestUnrolled) {
    const auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(B.getInt64(Count), Call.getIterator());
    B.SetInsertPoint(Body->getParent(), Body->getIterator());
    Write(Index, Read(Index));
  } else {
    // All loads come first: the ranges may overlap, and neighbouring accesses are then widened together.
    SmallVector<Value *> Words;
    for (uint64_t Index = 0; Index < Count; ++Index)
      Words.push_back(Read(B.getInt64(Index)));
    for (uint64_t Index = 0; Index < Count; ++Index)
      Write(B.getInt64(Index), Words[Index]);
  }
  Call.eraseFromParent();
}

} // namespace

void expandMemoryIntrinsics(Function &Kernel) {
  SmallVector<MemIntrinsic *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<MemIntrinsic>(&I); Call && isa<ConstantInt>(Call->getLength()) && !Call->isVolatile())
      Calls.push_back(Call);
  for (MemIntrinsic *Call : Calls)
    expand(*Call, cast<ConstantInt>(Call->getLength())->getZExtValue());
}

} // namespace weft::compiler
