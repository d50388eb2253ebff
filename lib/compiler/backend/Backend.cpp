#include "weft/compiler/backend/Backend.h"

#include "Linker.h"
#include "weft/compiler/target/Target.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace weft::compiler {
namespace {

Expected<SmallString<0>> generateCode(Module &M, const Target &Cpu, CodeGenFileType Type) {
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
