#include "EmptyAssembly.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool doesNothing(StringRef Text) {
  return all_of(split(Text, '\n'), [](StringRef Line) {
    return all_of(split(Line.split('#').first.split("//").first, ';'),
                  [](StringRef Statement) { return is_contained({"", "nop", "pause"}, Statement.trim()); });
  });
}

/// Frozen, so that a product which passes through is not fused into a sum.
Value *passThrough(IRBuilder<> &B, Value *Input, Type *Output) {
  if (Input->getType()->isIntegerTy() && Output->isIntegerTy())
    return B.CreateFreeze(B.CreateZExtOrTrunc(Input, Output));
  if (CastInst::isBitOrNoopPointerCastable(Input->getType(), Output, B.GetInsertBlock()->getDataLayout()))
    return B.CreateFreeze(B.CreateBitOrPointerCast(Input, Output));
  return nullptr;
}

/// Leaves the call as it is if an input does not fit its output.
void replace(CallInst &Call, const InlineAsm &Assembly) {
  const InlineAsm::ConstraintInfoVector Constraints = Assembly.ParseConstraints();
  SmallVector<Value *> Operands;
  unsigned NextArgument = 0;
  for (const InlineAsm::ConstraintInfo &Each : Constraints)
    Operands.push_back(Each.hasArg() ? Call.getArgOperand(NextArgument++) : nullptr);

  IRBuilder<> B(&Call);
  auto *Several = dyn_cast<StructType>(Call.getType());
  Value *Result = Call.getType()->isVoidTy() ? nullptr : Constant::getNullValue(Call.getType());
  unsigned NextOutput = 0;
  bool TouchesMemory = false;
  for (const InlineAsm::ConstraintInfo &Each : Constraints) {
    TouchesMemory |= Each.isIndirect || is_contained(Each.Codes, "{memory}");
    if (Each.Type != InlineAsm::isOutput || Each.isIndirect)
      continue;
    const unsigned Position = NextOutput++;
    if (!Each.hasMatchingInput())
      continue;
    Value *Kept =
        passThrough(B, Operands[Each.MatchingInput], Several ? Several->getElementType(Position) : Call.getType());
    if (!Kept)
      return;
    Result = Several ? B.CreateInsertValue(Result, Kept, Position) : Kept;
  }
  if (TouchesMemory)
    B.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

} // namespace

void replaceEmptyAssembly(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
        if (const auto &Assembly = *cast<InlineAsm>(Call->getCalledOperand()); doesNothing(Assembly.getAsmString()))
          replace(*Call, Assembly);
}

} // namespace weft::compiler
