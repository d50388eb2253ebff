#include "weft/compiler/backend/Backend.h"

#include "Linker.h"
#include "StackUse.h"
#include "weft/compiler/target/Target.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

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

/// No helper converts between halves and 128-bit integers. A float holds every half, and every integer that rounds to
/// a finite one.
void convertHalvesThroughFloats(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(I))
      continue;
    auto &Cast = cast<CastInst>(I);
    Type *From = Cast.getSrcTy(), *To = Cast.getDestTy();
    Type *Float = To->getWithNewType(Type::getFloatTy(F.getContext()));
    IRBuilder<> Builder(&I);
    if (From->getScalarType()->isHalfTy() && To->getScalarSizeInBits() > 64) {
      I.setOperand(0, Builder.CreateFPExt(I.getOperand(0), Float));
    } else if (To->getScalarType()->isHalfTy() && From->getScalarSizeInBits() > 64) {
      I.replaceAllUsesWith(Builder.CreateFPTrunc(Builder.CreateCast(Cast.getOpcode(), I.getOperand(0), Float), To));
      I.eraseFromParent();
    }
  }
}

template <class Value> void setOption(StringRef Name, Value Wanted) {
  if (cl::Option *Found = cl::getRegisteredOptions().lookup(Name))
    static_cast<cl::opt<Value> *>(Found)->setValue(Wanted);
}

/// A processor reorders instructions by itself. LLVM's schedulers compare each access of a block with up to a thousand
/// others, which takes most of the build of code that spills much; and for some CPUs one runs a second time.
void limitScheduling() {
  setOption("dag-maps-huge-region", 128U);
  setOption("disable-post-ra", true);
}

/// LLVM's passes from IR to machine code. They reset themselves after each module.
class CodeGenerator {
public:
  CodeGenerator(const Target &Cpu, CodeGenFileType Type) {
    limitScheduling();
    if (Cpu.machine().addPassesToEmitFile(Passes, Out, nullptr, Type, /*DisableVerify=*/true))
      reportFatalInternalError("LLVM cannot generate code for this target");
  }

  /// The result lasts until the next run.
  StringRef run(Module &M) {
    for (Function &F : M) {
      widenHalfExtrema(F);
      convertHalvesThroughFloats(F);
    }
    Code.clear();
    limitScheduling(); // Each link resets LLVM's options.
    Passes.run(M);
    return Code;
  }

private:
  SmallString<0> Code;
  raw_svector_ostream Out{Code};
  legacy::PassManager Passes;
};

Expected<MachineCode> link(StringRef Object) {
  MachineCode Result{.StackBytes = stackBytesOf(Object)};
  if (Error Fault = linkSharedObject(Object).moveInto(Result.SharedObject))
    return Fault;
  return Result;
}

} // namespace

Expected<MachineCode> emitSharedObject(Module &M, const Target &Cpu) {
  if (!M.debug_compile_units().empty())
    return link(CodeGenerator(Cpu, CodeGenFileType::ObjectFile).run(M));
  // Scheduling the passes takes longer than running them on a small kernel.
  static auto &Kept = *new std::map<const Target *, CodeGenerator>;
  return link(Kept.try_emplace(&Cpu, Cpu, CodeGenFileType::ObjectFile).first->second.run(M));
}

std::string emitAssembly(Module &M, const Target &Cpu) {
  Cpu.machine().Options.MCOptions.AsmVerbose = true;
  return CodeGenerator(Cpu, CodeGenFileType::AssemblyFile).run(M).str();
}

} // namespace weft::compiler
