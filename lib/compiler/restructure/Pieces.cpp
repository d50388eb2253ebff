#include "weft/compiler/restructure/Restructure.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace weft::compiler {

bool mayHaveBorder(Function &Kernel) {
  return none_of(*Kernel.getParent(), [](Function &F) { return any_of(instructions(F), IsaPred<AllocaInst>); });
}

Function &copyOf(Function &Kernel, StringRef Name) {
  // All pieces end up in one function, so they keep the kernel's description.
  ValueToValueMapTy Copies;
  Function &Copy = *Function::Create(Kernel.getFunctionType(), Function::ExternalLinkage, Name, Kernel.getParent());
  Copy.setAttributes(Kernel.getAttributes());
  for (auto [From, To] : zip_equal(Kernel.args(), Copy.args())) {
    To.setName(From.getName());
    Copies[&From] = &To;
  }
  const SmallVector<BasicBlock *> Blocks = map_to_vector(Kernel, [&](BasicBlock &Block) {
    return cast<BasicBlock>(Copies[&Block] = CloneBasicBlock(&Block, Copies, "", &Copy));
  });
  remapInstructionsInBlocks(Blocks, Copies);
  return Copy;
}

void keepBorder(Function &Kernel, Pieces &Parts) {
  constexpr unsigned LargestInLanes = 250;
  if (Parts.Border)
    return;
  Parts.Border = &copyOf(Kernel, "border");
  Parts.BorderIsScalar = Kernel.getInstructionCount() > LargestInLanes;
}

} // namespace weft::compiler
