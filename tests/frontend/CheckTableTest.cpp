// What checked code tells the runtime about a kernel's variables.
#include "weft/abi/CheckTable.h"
#include "Compile.h"
#include "weft/abi/Checks.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/lowering/Lowering.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

using namespace testing;

namespace weft::test {
namespace {

abi::CheckTable checkTableOf(const abi::PortableModule &Program) {
  const abi::GenerateRequest Request{Program.Bitcode, Program.Description.Kernels.at(0), {.Checks = abi::UsualChecks}};
  llvm::LLVMContext Context;
  const compiler::LoweredKernel Lowered =
      cantFail(compiler::lowerKernel(Request, Context,
                                     {[](llvm::Function &F) { compiler::markForChecks(F, abi::UsualChecks); },
                                      [&](llvm::Function &Kernel) { compiler::insertChecks(Kernel, Request); }}));
  const llvm::Constant *Table = Lowered.Module->getNamedGlobal(abi::CheckTableSymbol)->getInitializer();
  return abi::decode<abi::CheckTable>(llvm::cast<llvm::ConstantDataArray>(Table->getOperand(1))->getAsString()).value();
}

TEST(CheckTable, NamesVariablesAsTheSourceDoes) {
  const std::string Source = "static constant int table[2] = {1, 2};"
                             "kernel void k(global int *out) { local int tile[4]; tile[*out] = table[*out]; }";
  for (const char *Language : {"-cl-std=CL3.0", "-cl-std=CLC++2021"}) {
    const abi::CheckTable Table = checkTableOf(built(Source, Language).Module);
    for (const char *Name : {"out", "table", "tile"})
      EXPECT_THAT(Table.Objects, Contains(Field(&abi::ObjectDescription::Name, Name))) << Language;
  }
}

} // namespace
} // namespace weft::test
