#include "reference/ScalarKernel.h"

#include "reference/Instrumentation.h"
#include "reference/Reference.h"
#include "weft/compiler/frontend/Frontend.h"
#include "weft/compiler/lowering/Lowering.h"
#include "weft/compiler/target/Target.h"
#include "weft/compiler/values/Denormals.h"
#include "weft/compiler/values/Steady.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>

namespace weft::differential {
namespace {

namespace orc = llvm::orc;

constexpr char EntryName[] = "work_item";
constexpr unsigned LocalAddressSpace = 3;

template <typename T> T take(llvm::Expected<T> Result) {
  if (!Result)
    throw std::logic_error(toString(Result.takeError()));
  return std::forward<T>(*Result);
}

/// It has no threads, so its process may fork.
orc::LLJIT &jit() {
  static orc::LLJIT *const Instance = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    orc::JITTargetMachineBuilder Host = take(orc::JITTargetMachineBuilder::detectHost());
    Host.setCodeGenOptLevel(llvm::CodeGenOptLevel::None);
    Host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return take(orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(Host)).create()).release();
  }();
  return *Instance;
}

abi::GenerateRequest compileCase(const Case &C) {
  abi::BuildResult Built = compiler::compile(
      {.Source = {"case.cl", C.Source},
       .Options = C.Options + " -w -cl-kernel-arg-info",
       .Features = {"cl_khr_fp64", "cl_khr_byte_addressable_store", "cl_khr_int64_base_atomics",
                    "cl_khr_int64_extended_atomics", "cl_khr_subgroups", "cl_khr_subgroup_extended_types",
                    "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_ballot",
                    "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_shuffle",
                    "cl_khr_subgroup_clustered_reduce", "cl_intel_required_subgroup_size", "__opencl_c_fp64",
                    "__opencl_c_int64", "__opencl_c_subgroups", "__opencl_c_generic_address_space",
                    "__opencl_c_work_group_collective_functions"},
       .Link = true});
  if (Built.Status != abi::BuildStatus::Success)
    throw UndefinedCase(Built.Log);
  for (abi::KernelDescription &Kernel : Built.Module.Description.Kernels)
    if (Kernel.Name == KernelName)
      return {.Bitcode = std::move(Built.Module.Bitcode), .Kernel = std::move(Kernel)};
  throw UndefinedCase(std::string("no kernel is called ") + KernelName);
}

void addEntry(llvm::Function &Kernel, const abi::KernelDescription &Description) {
  llvm::IRBuilder<> Builder(Kernel.getContext());
  auto *Entry = llvm::Function::Create(llvm::FunctionType::get(Builder.getVoidTy(), {Builder.getPtrTy()}, false),
                                       llvm::Function::ExternalLinkage, EntryName, Kernel.getParent());
  Builder.SetInsertPoint(llvm::BasicBlock::Create(Kernel.getContext(), "", Entry));
  std::vector<llvm::Value *> Operands;
  for (llvm::Argument &Parameter : Kernel.args()) {
    const abi::ArgumentDescription &Argument = Description.Arguments[Parameter.getArgNo()];
    llvm::Value *Place = Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Entry->getArg(0), Argument.Offset);
    llvm::Type *Type = Parameter.getType();
    const bool IsStruct = Argument.Kind == abi::ArgumentKind::Value && Type->isPointerTy();
    Operands.push_back(IsStruct ? Builder.CreatePointerBitCastOrAddrSpaceCast(Place, Type)
                                : Builder.CreateAlignedLoad(Type, Place, llvm::Align(1)));
  }
  Builder.CreateCall(&Kernel, Operands)->setAttributes(Kernel.getAttributes().removeFnAttributes(Kernel.getContext()));
  Builder.CreateRetVoid();
}

/// Weft may make a read whose value nobody uses, in a call or for a check, so its buffer must be long enough.
void keepReads(llvm::Function &Kernel) {
  for (llvm::BasicBlock &Block : Kernel)
    for (llvm::Instruction &I : Block)
      if (auto *Load = llvm::dyn_cast<llvm::LoadInst>(&I))
        Load->setVolatile(true);
}

/// Even unoptimised, LLVM's code generator may drop a product with 1, which has to flush a denormal.
void hideFloatConstants(llvm::Function &Kernel) {
  for (llvm::BasicBlock &Block : Kernel)
    for (llvm::Instruction &I : Block)
      for (llvm::Use &Operand : I.operands())
        if (llvm::isa<llvm::BinaryOperator>(I) && llvm::isa<llvm::Constant>(Operand) && I.getType()->isFPOrFPVectorTy())
          Operand = llvm::IRBuilder<>(&I).CreateArithmeticFence(Operand, I.getType());
}

} // namespace

ScalarKernel::ScalarKernel(const Case &C, abi::InstructionSet Instructions) {
  abi::GenerateRequest Request = compileCase(C);
  Request.Options.Instructions = Instructions;
  Request.Key.Wanted.Inlining = UINT32_MAX;
  Description = Request.Kernel;
  auto Context = std::make_unique<llvm::LLVMContext>();
  auto [Module, Kernel] = take(compiler::lowerKernel(Request, *Context, {.AfterInlining = keepReads}));
  llvm::StripDebugInfo(*Module);
  Module->setTargetTriple(jit().getTargetTriple());
  Module->setDataLayout(jit().getDataLayout());
  Flushes = compiler::flushesDenormals(*Kernel);
  if (Flushes)
    hideFloatConstants(*Kernel);
  instrument(*Kernel, abi::factsOf(Instructions), Calls);
  compiler::finishValues(*Kernel, compiler::Target::get({}));
  addEntry(*Kernel, Description);
  for (llvm::GlobalVariable &Global : Module->globals()) {
    if (Global.isDeclaration())
      continue;
    Global.setName("variable " + Global.getName().str());
    Global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    Variables.push_back({.Name = Global.getName().str(),
                         .Size = Module->getDataLayout().getTypeAllocSize(Global.getValueType()),
                         .IsLocal = Global.getAddressSpace() == LocalAddressSpace});
  }
  if (llvm::verifyModule(*Module, &llvm::errs()))
    throw std::logic_error("the instrumented kernel is not valid IR");

  static uint64_t Libraries = 0;
  Library = &take(jit().createJITDylib(std::to_string(++Libraries)));
  llvm::cantFail(jit().addIRModule(*Library, {std::move(Module), std::move(Context)}));
  Entry = take(jit().lookup(*Library, EntryName)).toPtr<WorkItemEntry>();
  for (Variable &V : Variables)
    V.Address = take(jit().lookup(*Library, V.Name)).toPtr<char *>();
}

ScalarKernel::~ScalarKernel() { llvm::cantFail(Library->getExecutionSession().removeJITDylib(*Library)); }

} // namespace weft::differential
