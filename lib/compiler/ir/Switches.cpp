#include "weft/compiler/ir/Switches.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace weft::compiler {

void splitIntoTests(SwitchInst &Switch) {
  uint32_t WaysLeft = Switch.getNumCases();
  for (const SwitchInst::CaseHandle &Case : Switch.cases()) {
    BasicBlock *Testing = Switch.getParent(), *Rest = Testing->splitBasicBlock(&Switch);
    Testing->getTerminator()->eraseFromParent();
    IRBuilder<> B(Testing);
    B.SetCurrentDebugLocation(Switch.getDebugLoc());
    B.CreateCondBr(B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()), Case.getCaseSuccessor(), Rest,
                   MDBuilder(B.getContext()).createBranchWeights(1, WaysLeft--));
    for (PHINode &Phi : Case.getCaseSuccessor()->phis())
      Phi.setIncomingBlock(Phi.getBasicBlockIndex(Rest), Testing);
  }
  IRBuilder<>(&Switch).CreateBr(Switch.getDefaultDest());
  Switch.eraseFromParent();
}

void chainShortSwitches(Function &F) {
  constexpr unsigned MostCases = 24;
  for (BasicBlock &Block : F)
    if (auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator()); Switch && Switch->getNumCases() <= MostCases)
      splitIntoTests(*Switch);
}

} // namespace weft::compiler
