// Marks the lines and the branches that coverage counts, and lists those of a whole program.
#include "Marks.h"

#include "Probes.h"
#include "weft/abi/Sources.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/checking/SourceText.h"
#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Not the ends of scopes, which lie on a closing brace, nor what Clang does to pass arguments.
bool isStatement(const Instruction &I) {
  const auto *Jump = dyn_cast<BranchInst>(&I);
  return I.getDebugLoc() && I.getDebugLoc().getLine() != 0 && !isa<PHINode, AllocaInst, ReturnInst>(I) &&
         !I.isLifetimeStartOrEnd() && !(Jump && Jump->isUnconditional() && &I != &I.getParent()->front());
}

/// The number of the successor that the branch takes.
Value *wayOf(IRBuilderBase &B, Instruction &Branch) {
  auto *Switch = dyn_cast<SwitchInst>(&Branch);
  if (!Switch)
    return B.CreateZExt(B.CreateNot(cast<BranchInst>(Branch).getCondition()), B.getInt32Ty());
  Value *Way = B.getInt32(0);
  for (auto Case : Switch->cases())
    Way = B.CreateSelect(B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()),
                         B.getInt32(Case.getSuccessorIndex()), Way);
  return Way;
}

} // namespace

void markCoverage(Function &F) {
  DenseSet<std::pair<const DIFile *, unsigned>> Seen;
  for (Instruction *I : SmallVector<Instruction *, 0>(make_pointer_range(instructions(F)))) {
    if (!isStatement(*I))
      continue;
    IRBuilder<> B(I);
    if (Seen.insert({I->getDebugLoc()->getFile(), I->getDebugLoc().getLine()}).second)
      callByName(B, CoverageMark, B.getVoidTy(), {B.getInt32(0), B.getInt32(0)});
    if (I->isTerminator() && I->getNumSuccessors() > 1)
      callByName(B, CoverageMark, B.getVoidTy(), {wayOf(B, *I), B.getInt32(I->getNumSuccessors())});
  }
}

abi::InventoryResult listCoverage(const abi::InventoryRequest &Request) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Program = parseBitcodeFile({Request.Bitcode, "program"}, Context);
  if (!Program)
    return {.Log = toString(Program.takeError())};
  abi::InventoryResult Result;
  DenseMap<const DIFile *, size_t> Numbers;
  for (Function &F : make_early_inc_range(**Program)) {
    markCoverage(F);
    for (const Instruction &I : instructions(F)) {
      const DILocation *Place = I.getDebugLoc();
      if (calleeName(I) != CoverageMark || !Place->getFile())
        continue;
      const auto [Entry, IsNew] = Numbers.try_emplace(Place->getFile(), Result.Files.size());
      if (IsNew)
        Result.Files.push_back({pathOf(*Place->getFile()), Place->getFile()->getSource().value_or("").str()});
      const auto Ways = static_cast<uint32_t>(cast<ConstantInt>(I.getOperand(1))->getZExtValue());
      Result.Files[Entry->second].Places.push_back({Place->getLine(), Place->getColumn(), Ways});
    }
  }
  return Result;
}

} // namespace weft::compiler
