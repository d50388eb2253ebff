#include "Architectures.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

using namespace llvm;

namespace weft::compiler {
namespace {

Value *asInteger(IRBuilderBase &B, Value *Bits) {
  return B.CreateBitCast(Bits, B.getIntNTy(cast<FixedVectorType>(Bits->getType())->getNumElements()));
}

} // namespace

Target::Target(StringRef Name, StringRef Processor, const CostTable &Table) : Table(Table) {
  const Triple System(Name);
  TargetOptions Options;
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  Options.EmitStackSizeSection = true;
  std::string Error;
  const llvm::Target *Generator = TargetRegistry::lookupTarget(System, Error);
  if (!Generator)
    reportFatalUsageError("this build of Weft cannot generate code for " + System.getArchName());
  Machine.reset(Generator->createTargetMachine(System, Processor, "", Options, Reloc::PIC_));
}

const Target &Target::get(const abi::CodeOptions &Options) {
  static std::map<std::pair<abi::InstructionSet, abi::Processor>, std::unique_ptr<Target>> Known;
  std::unique_ptr<Target> &Found = Known[{Options.Instructions, Options.Tuning}];
  if (!Found)
    Found = abi::factsOf(Options.Instructions).Family == abi::Architecture::X86
                ? makeX86(Options.Instructions, Options.Tuning)
                : makeAArch64(Options.Instructions);
  return *Found;
}

Target::~Target() = default;

void Target::adopt(Module &M) const {
  M.setTargetTriple(Machine->getTargetTriple());
  M.setDataLayout(Machine->createDataLayout());
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.addFnAttr("target-cpu", Machine->getTargetCPU());
    F.addFnAttr("no-builtins");
    // A large frame must not step over the guard of its stack.
    F.addFnAttr("probe-stack", "inline-asm");
    addAttributes(F);
  }
}

Value *Target::anyLane(IRBuilderBase &B, Value *Bits) const { return B.CreateIsNotNull(asInteger(B, Bits)); }

Value *Target::allLanes(IRBuilderBase &B, Value *Bits) const {
  Value *Integer = asInteger(B, Bits);
  return B.CreateICmpEQ(Integer, Constant::getAllOnesValue(Integer->getType()));
}

Value *Target::blend(IRBuilderBase &B, Value *Mask, Value *IfSet, Value *IfClear) const {
  return B.CreateSelect(B.CreateIsNeg(Mask), IfSet, IfClear);
}

} // namespace weft::compiler
