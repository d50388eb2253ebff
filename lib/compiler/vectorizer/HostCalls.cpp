// Calls of the runtime that take a whole vector of work-items and its mask. See abi/LaneCall.h.
#include "Emit.h"
#include "weft/abi/LaneCall.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// One block serves all calls of a function.
Value *operandBlock(Lanes &L) {
  Type *Ty = ArrayType::get(ArrayType::get(L.B.getInt64Ty(), abi::MaxLanes), abi::MaxLaneOperands);
  for (Instruction &I : L.B.GetInsertBlock()->getParent()->getEntryBlock())
    if (auto *Block = dyn_cast<AllocaInst>(&I); Block && Block->getAllocatedType() == Ty)
      return Block;
  AllocaInst *Block = L.newVariable(Ty);
  Block->setAlignment(Align(64));
  return Block;
}

} // namespace

void emitHostCall(Lanes &L, CallInst &Call, Mask Active) {
  // A narrow operand is extended first, and so must not wrap from one lane to another.
  constexpr int64_t LargestStride = 1 << 16;
  IRBuilder<> &B = L.B;
  Value *Block = operandBlock(L);
  abi::LaneCall Fixed{.Tag = static_cast<uint32_t>(cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue())};
  for (const auto [Index, Operand] : enumerate(drop_begin(Call.args(), 3))) {
    const Shape S = L.Shapes(Operand);
    const bool IsScalar = S.isScalar() && S.Stride >= -LargestStride && S.Stride <= LargestStride;
    Fixed.Forms[Index] =
        IsScalar ? abi::LaneCall::Form{int32_t(S.Stride), 0} : abi::LaneCall::Form{0, abi::MaxLanes - 1};
    Value *Form = IsScalar ? L.scalar(Operand) : L.vector(Operand);
    B.CreateAlignedStore(B.CreateSExt(B.CreateFreeze(Form), Form->getType()->getWithNewBitWidth(64)),
                         B.CreatePtrAdd(Block, B.getInt64(Index * abi::MaxLanes * sizeof(int64_t))), Align(64));
  }
  GlobalVariable *Described =
      B.CreateGlobalString({reinterpret_cast<const char *>(&Fixed), sizeof Fixed}, "", 0, nullptr, /*AddNull=*/false);
  Described->setAlignment(Align::Of<abi::LaneCall>());
  // These are the same in all lanes, but may not seem so after a divergent loop.
  const auto Shared = [&](unsigned Index) { return L.inLastActiveLane(Call.getOperand(Index), Active); };
  Type *Pointer = B.getPtrTy();
  CallInst *Made =
      B.CreateCall(FunctionType::get(B.getVoidTy(), {Pointer, Pointer, B.getInt64Ty(), Pointer}, false), Shared(0),
                   {Shared(1), Described, B.CreateZExt(L.asInteger(Active.Bits), B.getInt64Ty()), Block});
  Made->setDoesNotThrow();
  Made->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
}

} // namespace weft::compiler
