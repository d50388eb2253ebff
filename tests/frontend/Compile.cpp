#include "Compile.h"

#include "weft/compiler/lowering/Lowering.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace weft::test {

abi::CompileRequest requestFor(std::string Source, std::string Options) {
  return {.Source = {"program.cl", std::move(Source)},
          .Options = std::move(Options),
          .Features = {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_subgroup_shuffle", "cl_intel_subgroups", "__opencl_c_fp64",
                       "__opencl_c_generic_address_space", "__opencl_c_images", "__opencl_c_int64",
                       "__opencl_c_program_scope_global_variables", "__opencl_c_subgroups", "cl_ext_cxx_for_opencl"},
          .Link = true};
}

abi::BuildResult built(const abi::CompileRequest &Request) {
  abi::BuildResult Result = compiler::compile(Request);
  if (Result.Status != abi::BuildStatus::Success)
    throw std::runtime_error(Result.Log);
  return Result;
}

abi::BuildResult built(std::string Source, std::string Options) {
  return built(requestFor(std::move(Source), std::move(Options)));
}

std::string logOfFailure(const abi::BuildResult &Result) {
  EXPECT_EQ(Result.Status, abi::BuildStatus::Failure);
  return Result.Log;
}

std::string logOfFailure(std::string Source, std::string Options) {
  return logOfFailure(compiler::compile(requestFor(std::move(Source), std::move(Options))));
}

std::string lowered(const abi::PortableModule &Program, const abi::VariantKey &Key, abi::InstructionSet Instructions) {
  llvm::LLVMContext Context;
  auto Kernel = compiler::lowerKernel(
      {Program.Bitcode, Program.Description.Kernels.at(0), Key, {.Instructions = Instructions}}, Context);
  if (!Kernel)
    throw std::runtime_error(toString(Kernel.takeError()));
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  EXPECT_FALSE(verifyModule(*Kernel->Module, &Out)) << Text;
  Out << *Kernel->Module;
  return Text;
}

std::string lowered(std::string Source, std::string Options) {
  return lowered(built(std::move(Source), std::move(Options)).Module);
}

} // namespace weft::test
