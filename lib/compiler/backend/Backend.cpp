#include "weft/compiler/backend/Backend.h"

#include "Linker.h"
#include "weft/compiler/target/Target.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// For the minimum and maximum of halves, LLVM would call the C library. Optimisation makes them from those of floats,
/// so only now can they be widened for good.
void widenHalfExtrema(Function &Declaration) {
  const Intrinsic::ID Id = Declaration.getIntrinsicID();
  if (!is_contained(
          {Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::vector_reduce_fmin, Intrinsic::vector_reduce_fmax}, Id) ||
      !Declaration.getReturnType()->getScalarType()->isHalfTy())
    return;
  for (User *U : make_early_inc_range(Declaration.users())) {
    auto *Call = cast<CallInst>(U);
    IRBuilder<> Builder(Call);
    Type *Wide = Call->getArgOperand(0)->getType()->getWithNewType(Builder.getFloatTy());
    SmallVector<Value *> Arguments;
    for (Value *Argument : Call->args())
      Arguments.push_back(Builder.CreateFPExt(Argument, Wide));
    Call->replaceAllUsesWith(Builder.CreateFPTrunc(Builder.CreateIntrinsic(Id, {Wide}, Arguments), Call->getType()));
    Call->eraseFromParent();
  }
}

Expected<SmallString<0>> generateCode(Module &M, const Target &Cpu, CodeGenFileType Type) {
  for (Function &F : M)
    widenHalfExtrema(F);
  SmallString<0> Code;
  raw_svector_ostream Out(Code);
  legacy::PassManager Passes;
  if (Cpu.machine().addPassesToEmitFile(Passes, Out, nullptr, Type, /*DisableVerify=*/true))
    return createStringError("LLVM cannot generate code for this target");
  Passes.run(M);
  return Code;
}

} // namespace

Expected<std::string> emitSharedObject(Module &M, const Target &Cpu) {
  Expected<SmallString<0>> Object = generateCode(M, Cpu, CodeGenFileType::ObjectFile);
  if (!Object)
    return Object.takeError();
  return linkSharedObject(*Object);
}

Expected<std::string> emitAssembly(Module &M, const Target &Cpu) {
  Cpu.machine().Options.MCOptions.AsmVerbose = true;
  Expected<SmallString<0>> Text = generateCode(M, Cpu, CodeGenFileType::AssemblyFile);
  if (!Text)
    return Text.takeError();
  return std::string(*Text);
}

} // namespace weft::compiler
