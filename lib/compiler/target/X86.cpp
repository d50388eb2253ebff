#include "weft/compiler/target/Target.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

using namespace llvm;
using weft::abi::InstructionSet;
using weft::abi::Processor;

namespace weft::compiler {
namespace {

StringRef levelName(InstructionSet Instructions) {
  switch (Instructions) {
  case InstructionSet::Sse42: return "x86-64-v2";
  case InstructionSet::Avx2: return "x86-64-v3";
  case InstructionSet::Avx512: break;
  }
  return "x86-64-v4";
}

StringRef tuningName(InstructionSet Instructions, Processor Tuning) {
  switch (Tuning) {
  case Processor::Intel: return Instructions == InstructionSet::Avx512 ? "icelake-server" : "skylake";
  case Processor::ZenUpTo3: return "znver3";
  case Processor::ZenFrom4: return "znver4";
  case Processor::Other: break;
  }
  return "generic";
}

/// On Zen 3, a masked store of 8 floats takes 8 times as long as a plain one, and a gather longer than 8 loads.
Target::Costs costsOf(InstructionSet Instructions, Processor Tuning) {
  const bool Intel = Tuning == Processor::Intel;
  switch (Instructions) {
  case InstructionSet::Sse42: return {.RegisterBits = 128, .Registers = 16, .NarrowestMaskedElementBits = 128};
  case InstructionSet::Avx2:
    return {.RegisterBits = 256,
            .Registers = 16,
            .NarrowestMaskedElementBits = 32,
            .FastMaskedStore = Intel,
            .FastGather = Intel,
            .HasVariablePermute = true};
  case InstructionSet::Avx512: break;
  }
  return {.RegisterBits = 512,
          .Registers = 32,
          .NarrowestMaskedElementBits = 8,
          .FastMaskedStore = true,
          .FastGather = true,
          .FastScatter = true,
          .HasMaskRegisters = true,
          .HasVariablePermute = true};
}

} // namespace

Target::Target(InstructionSet Instructions, Processor Tuning)
    : Instructions(Instructions), Tuning(Tuning), Table(costsOf(Instructions, Tuning)) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  const Triple Linux("x86_64-unknown-linux-gnu");
  TargetOptions Options;
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  Options.EmitStackSizeSection = true;
  std::string Error;
  Machine.reset(TargetRegistry::lookupTarget(Linux, Error)
                    ->createTargetMachine(Linux, levelName(Instructions), "", Options, Reloc::PIC_));
}

Target::~Target() = default;

const Target &Target::get(const abi::CodeOptions &Options) {
  static std::map<std::pair<InstructionSet, Processor>, std::unique_ptr<Target>> Known;
  std::unique_ptr<Target> &Entry = Known[{Options.Instructions, Options.Tuning}];
  if (!Entry)
    Entry.reset(new Target(Options.Instructions, Options.Tuning));
  return *Entry;
}

void Target::adopt(Module &M) const {
  M.setTargetTriple(Machine->getTargetTriple());
  M.setDataLayout(Machine->createDataLayout());
  const std::string Bits = std::to_string(Table.RegisterBits);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.addFnAttr("target-cpu", levelName(Instructions));
    F.addFnAttr("tune-cpu", tuningName(Instructions, Tuning));
    // The vectorizer has already chosen between gathers and scalar loads.
    F.addFnAttr("target-features", "+fast-gather");
    F.addFnAttr("prefer-vector-width", Bits);
    F.addFnAttr("min-legal-vector-width", Bits);
    F.addFnAttr("no-builtins");
    // A large frame must not step over the guard of its stack.
    F.addFnAttr("probe-stack", "inline-asm");
  }
}

void Target::callKeepingDenormals(Function &Wrapper, Function &Callee) {
  constexpr uint32_t DefaultControl = 0x1f80;
  IRBuilder<> B(BasicBlock::Create(Wrapper.getContext(), "", &Wrapper));
  Value *Saved = B.CreateAlloca(B.getInt32Ty()), *Default = B.CreateAlloca(B.getInt32Ty());
  B.CreateStore(B.getInt32(DefaultControl), Default);
  B.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, Saved);
  B.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, Default);
  Value *Result = B.CreateCall(&Callee, SmallVector<Value *>(make_pointer_range(Wrapper.args())));
  B.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, Saved);
  B.CreateRet(Result);
}

std::optional<Target::VectorFunction> Target::vectorFunction(StringRef Intrinsic, unsigned ElementBits) const {
  const bool Sse = Instructions == InstructionSet::Sse42;
  if (Intrinsic.consume_front("weft.estimate.")) {
    const std::string Name = Intrinsic == "rsqrt" ? "rsqrt" : "rcp";
    return Sse ? VectorFunction{"llvm.x86.sse." + Name + ".ps", 4}
               : VectorFunction{"llvm.x86.avx." + Name + ".ps.256", 8};
  }
  if (!Intrinsic.consume_front("weft.sleef."))
    return std::nullopt;
  const auto [Name, Accuracy] = Intrinsic.split('_');
  const unsigned Lanes = Table.RegisterBits / ElementBits;
  const StringRef Extension = Sse ? "sse4" : Instructions == InstructionSet::Avx2 ? "avx2" : "avx512f";
  // Only in these families do a lane's bits not depend on the other lanes.
  const StringRef Family = Sse ? "Sleef_cinz_" : "Sleef_finz_";
  return VectorFunction{
      (Family + Name + (ElementBits == 64 ? "d" : "") + Twine(Lanes) + "_" + Accuracy + Extension).str(), Lanes};
}

} // namespace weft::compiler
