#include "WatchCalls.h"
#include "weft/compiler/debugging/Watches.h"
#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

std::vector<AllocaInst *> declareSlots(IRBuilder<> &B, const std::vector<WatchedVariable> &Variables) {
  DIBuilder Records(*B.GetInsertBlock()->getModule());
  std::vector<AllocaInst *> Slots;
  for (const WatchedVariable &Each : Variables) {
    Slots.push_back(B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Each.SlotBytes)));
    Records.insertDeclare(Slots.back(), Each.Variable,
                          Each.Indirect ? Records.createExpression({dwarf::DW_OP_deref}) : Records.createExpression(),
                          Each.Place, B.GetInsertPoint());
  }
  return Slots;
}

void resolveIn(Function &F, const std::vector<WatchedVariable> &Variables) {
  F.addFnAttr(Attribute::OptimizeNone);
  F.addFnAttr(Attribute::NoInline);
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  const std::vector<AllocaInst *> Slots = declareSlots(B, Variables);
  AllocaInst *LineSlot = B.CreateAlloca(B.getInt8Ty());

  for (BasicBlock &Block : F) {
    // Only the watches are sure to be where their lines are. Other instructions may have moved.
    DebugLoc Line;
    for (Instruction &I : make_early_inc_range(Block)) {
      const StringRef Callee = calleeName(I);
      if (Callee == LineWatch)
        Line = I.getDebugLoc();
      I.setDebugLoc(Line);
      B.SetInsertPoint(&I);
      if (Callee == LineWatch) {
        B.CreateStore(B.getInt8(0), LineSlot, /*isVolatile=*/true);
      } else if (Callee == ValueWatch) {
        AllocaInst *Slot = Slots[cast<ConstantInt>(I.getOperand(1))->getZExtValue()];
        B.CreateAlignedStore(I.getOperand(0), B.CreatePtrAdd(Slot, I.getOperand(2)), Align(1), /*isVolatile=*/true);
      } else {
        continue;
      }
      I.eraseFromParent();
    }
  }
}

} // namespace

void resolveWatches(Module &M, const std::vector<WatchedVariable> &Variables) {
  for (Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram())
      resolveIn(F, Variables);
}

} // namespace weft::compiler
