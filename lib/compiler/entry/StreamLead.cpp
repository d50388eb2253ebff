#include "StreamLead.h"

#include "weft/compiler/entry/Entry.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

struct Stream {
  Value *Pointer;
  int64_t Stride;
};

bool followsFromParameters(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 10;
  const auto *I = dyn_cast<Instruction>(V);
  return !I ||
         (Depth < MaxDepth && isa<BinaryOperator, CastInst, GetElementPtrInst>(I) && isSafeToSpeculativelyExecute(I) &&
          all_of(I->operands(), [&](const Value *Operand) { return followsFromParameters(Operand, Depth + 1); }));
}

/// Nothing if some access has no stride, as that might have gained from vectors that start at round ids.
std::optional<Stream> findStream(Function &Body, const Packing &Lanes) {
  const Structure Graph(Body);
  const ShapeAnalysis Shapes(Graph, Lanes);
  std::optional<Stream> First;
  for (Instruction &I : instructions(Body)) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || isThreadOwned(Pointer) || Shapes(Pointer).isUniform())
      continue;
    const std::optional<int64_t> Stride = Address(Pointer, Shapes, Lanes.Width, I.getDataLayout()).Stride;
    if (!Stride)
      return std::nullopt;
    if (!First && isStreamed(Pointer) && *Stride > 0 && CacheLine % *Stride == 0 &&
        *Stride * Lanes.Width % CacheLine == 0 && followsFromParameters(Pointer))
      First = {Pointer, *Stride};
  }
  return First;
}

Value *evaluate(IRBuilder<> &B, Value *V, const Group &Row) {
  if (const auto *Parameter = dyn_cast<Argument>(V)) {
    const size_t Index = Parameter->getArgNo(), Own = Row.KernelArguments.size();
    return Index < Own ? Row.KernelArguments[Index] : Row.Answers[Index - Own];
  }
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return V;
  Instruction *Copy = I->clone();
  for (Use &U : Copy->operands())
    U = evaluate(B, U, Row);
  Copy->dropPoisonGeneratingAnnotations();
  return B.Insert(Copy);
}

} // namespace

bool canAlignStreams(Function &Kernel, Packing Lanes) {
  Lanes.AlignedGlobalIds = false;
  return findStream(Kernel, Lanes).has_value();
}

Value *emitStreamLead(IRBuilder<> &B, Function &Body, const Packing &Lanes, const Group &Row) {
  const std::optional<Stream> Found = findStream(Body, Lanes);
  if (!Found)
    return B.getInt32(0);
  Value *Start = B.CreateFreeze(B.CreatePtrToInt(evaluate(B, Found->Pointer, Row), B.getInt32Ty()));
  const unsigned Shift = Log2_64(Found->Stride);
  return B.CreateAnd(B.CreateNeg(B.CreateLShr(Start, Shift)), (CacheLine >> Shift) - 1);
}

} // namespace weft::compiler
