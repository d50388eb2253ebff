#include "LiveCode.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace weft::compiler {
namespace {

class Folder {
public:
  Folder() {
    Builder.registerModuleAnalyses(Modules);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
    // The second round sees through the variables whose indices the first has folded or unrolled.
    for (unsigned Round = 0; Round < 2; ++Round) {
      Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
      Passes.addPass(EarlyCSEPass());
      Passes.addPass(SCCPPass());
      Passes.addPass(InstCombinePass(InstCombineOptions().setVerifyFixpoint(false)));
      Passes.addPass(SimplifyCFGPass());
      if (Round == 0)
        Passes.addPass(createFunctionToLoopPassAdaptor(LoopFullUnrollPass()));
    }
  }

  /// Callees come first, so that less is copied.
  void flatten(Function &F) {
    if (!Flat.insert(&F).second)
      return;
    SmallVector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction() && !Call->getCalledFunction()->isDeclaration())
        Calls.push_back(Call);
    for (CallBase *Call : reverse(Calls)) {
      flatten(*Call->getCalledFunction());
      InlineFunctionInfo Unused;
      InlineFunction(*Call, Unused, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
    }
    Passes.run(F, Functions);
    Functions.clear();
  }

private:
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  FunctionPassManager Passes;
  DenseSet<const Function *> Flat;
};

} // namespace

DenseSet<const Value *> findLiveSymbols(ArrayRef<GlobalValue *> Roots) {
  const Module &Original = *Roots.front()->getParent();
  ValueToValueMapTy Copies;
  const std::unique_ptr<Module> Copy = CloneModule(Original, Copies);
  Folder Folding;
  SetVector<Value *> Reached;
  for (GlobalValue *Root : Roots)
    Reached.insert(Copies[Root]);
  const auto ReachOperands = [&](User &U) {
    Reached.insert_range(make_filter_range(U.operand_values(), IsaPred<Constant, InlineAsm>));
  };
  for (size_t Next = 0; Next < Reached.size(); ++Next) // NOLINT(modernize-loop-convert): it grows.
    if (auto *F = dyn_cast<Function>(Reached[Next]); F && !F->isDeclaration()) {
      Folding.flatten(*F);
      llvm::for_each(instructions(*F), ReachOperands);
    } else if (auto *Composite = dyn_cast<Constant>(Reached[Next])) {
      ReachOperands(*Composite);
    }

  // Assembly belongs to the context, and so has no copy.
  DenseSet<const Value *> Live(from_range, make_filter_range(Reached, IsaPred<InlineAsm>));
  for (const GlobalValue &Symbol : Original.global_values())
    if (Reached.contains(Copies[&Symbol]))
      Live.insert(&Symbol);
  return Live;
}

} // namespace weft::compiler
