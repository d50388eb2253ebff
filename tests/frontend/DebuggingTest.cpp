// Which kernels run slowly, for a debugger's sake.
#include "weft/compiler/debugging/Watches.h"

#include <gtest/gtest.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::test {
namespace {

/// The SPIR-V translator marks no unit as optimised, whatever its functions say.
bool isSyclKernelForDebugging(DISubprogram::DISPFlags Flags) {
  LLVMContext Context;
  Module M("program", Context);
  Function *Kernel =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false), GlobalValue::ExternalLinkage, "k", M);
  DIBuilder Builder(M);
  DIFile *File = Builder.createFile("program.cpp", "");
  Builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C_plus_plus_14), File, "spirv", /*isOptimized=*/false,
                            "", 0);
  Kernel->setSubprogram(Builder.createFunction(File, "k", "k", File, 1, nullptr, 1, DINode::FlagZero,
                                               DISubprogram::SPFlagDefinition | Flags));
  Builder.finalize();
  return compiler::isForDebugging(*Kernel);
}

TEST(Debugging, AnOptimizedSyclKernelKeepsItsSpeed) {
  EXPECT_TRUE(isSyclKernelForDebugging(DISubprogram::SPFlagZero));
  EXPECT_FALSE(isSyclKernelForDebugging(DISubprogram::SPFlagOptimized));
}

} // namespace
} // namespace weft::test
