// Whatever LLVM may call in place of an instruction must link.
#include "weft/compiler/backend/Backend.h"
#include "weft/compiler/target/Target.h"

#include <gmock/gmock.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/RuntimeLibcalls.h>
#include <llvm/Support/Regex.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace weft::test {
namespace {

const compiler::Target &cpu() { return compiler::Target::get({}); }

/// Empty if code that calls these functions links.
std::string faultOfCalling(ArrayRef<StringRef> Names) {
  LLVMContext Context;
  Module M("calls", Context);
  IRBuilder<> B(Context);
  FunctionType *Signature = FunctionType::get(B.getVoidTy(), false);
  B.SetInsertPoint(BasicBlock::Create(Context, "", Function::Create(Signature, Function::ExternalLinkage, "k", M)));
  for (const StringRef Name : Names)
    B.CreateCall(M.getOrInsertFunction(Name, Signature));
  B.CreateRetVoid();
  cpu().adopt(M);
  return toString(compiler::emitSharedObject(M, cpu()).takeError());
}

TEST(Helpers, AllOfLlvmsTableLink) {
  const Regex NeverCalled(
      // x86-64 has instructions for these, and for atomics unless they are misaligned, which fails the build.
      "[hq]i3$|^__(ash.|lshr|mul|neg)si[23]$|^__(sync|atomic)_|"
      // These go through float.
      "^__fix(uns)?hf|^__float.*[hb]f$|"
      // Kernels have no 80-bit floats, exceptions, collector or stack protector, and never assume finite math.
      "xf|^_Unwind|^__cxa|^__llvm_|^__safestack|^__stack_chk_guard|_finite$");
  const RTLIB::RuntimeLibcallsInfo Table(cpu().machine().getTargetTriple());
  SmallVector<StringRef> Names;
  for (const RTLIB::LibcallImpl Helper : RTLIB::libcall_impls())
    if (const StringRef Name = RTLIB::RuntimeLibcallsInfo::getLibcallImplName(Helper);
        Table.isAvailable(Helper) && !NeverCalled.match(Name))
      Names.push_back(Name);
  EXPECT_THAT(Names, testing::IsSupersetOf({"__umodti3", "__divtf3", "__truncsfhf2", "__powisf2", "fmaf", "memmove"}));
  EXPECT_EQ(faultOfCalling(Names), "");
}

TEST(Helpers, NothingElseLinks) { EXPECT_EQ(faultOfCalling({"getpid"}), "undefined symbol: getpid"); }

} // namespace
} // namespace weft::test
