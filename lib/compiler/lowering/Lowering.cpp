#include "weft/compiler/lowering/Lowering.h"

#include "ComponentStores.h"
#include "Inliner.h"
#include "IntrinsicCalls.h"
#include "Symbols.h"
#include "weft/abi/Image.h"
#include "weft/abi/Launch.h"
#include "weft/compiler/builtins/OpaqueTypes.h"
#include "weft/compiler/frontend/PortableForm.h"
#include "weft/compiler/values/Denormals.h"
#include "weft/compiler/values/Nans.h"
#include "weft/compiler/values/Steady.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace weft::compiler {
namespace {

void copyDebugUnits(const Module &From, Module &To) {
  for (const StringRef Name : {"llvm.dbg.cu", "llvm.module.flags"})
    if (const NamedMDNode *List = From.getNamedMetadata(Name))
      for (const MDNode *Entry : List->operands())
        To.getOrInsertNamedMetadata(Name)->addOperand(const_cast<MDNode *>(Entry));
}

void markConstant(Argument &Pointer, uint64_t Bytes, Align Alignment) {
  Pointer.addAttrs(AttrBuilder(Pointer.getContext())
                       .addAttribute(Attribute::NoAlias)
                       .addAttribute(Attribute::ReadOnly)
                       .addDereferenceableAttr(Bytes)
                       .addAlignmentAttr(Alignment));
}

Function *declareKernel(const Function &Source, const abi::KernelDescription &Description, Module &M) {
  Function *Kernel = Function::Create(Source.getFunctionType(), GlobalValue::ExternalLinkage, Source.getName(), M);
  Kernel->setDoesNotThrow();
  Kernel->setConvergent();
  Kernel->setSubprogram(Source.getSubprogram());
  for (auto [From, To, Described] : zip(Source.args(), Kernel->args(), Description.Arguments)) {
    To.setName(Described.Name);
    if (From.hasByValAttr())
      markConstant(To, Described.Size,
                   std::min(From.getPointerAlignment(M.getDataLayout()), Align(abi::MemoryAlignment)));
    else if (Described.Kind == abi::ArgumentKind::Image)
      markConstant(To, sizeof(abi::ImageDescriptor), Align::Of<abi::ImageDescriptor>());
    else if (From.hasNoAliasAttr())
      To.addAttr(Attribute::NoAlias);
  }
  return Kernel;
}

SmallVector<Value *> fixArguments(Function &Kernel, const abi::GenerateRequest &Request, IntrinsicCalls &Intrinsics) {
  SmallVector<Value *> Arguments(make_pointer_range(Kernel.args()));
  for (const abi::FixedArgument &Fixed : Request.Key.FixedArguments) {
    Argument &Parameter = *Kernel.getArg(Fixed.Index);
    if (Request.Kernel.Arguments[Fixed.Index].Kind == abi::ArgumentKind::Image) {
      Intrinsics.fixImageFormat(Parameter, Fixed.Value);
      continue;
    }
    const unsigned Bits = Kernel.getDataLayout().getTypeSizeInBits(Parameter.getType());
    Arguments[Fixed.Index] = Constant::getIntegerValue(Parameter.getType(), APInt(64, Fixed.Value).zextOrTrunc(Bits));
  }
  return Arguments;
}

/// What fed only the cases that were folded away. Blocks stand after those that dominate them, so one sweep finds most.
void eraseUnusedValues(Function &Kernel) {
  for (BasicBlock &Block : reverse(Kernel))
    for (Instruction &I : make_early_inc_range(reverse(Block)))
      if (isInstructionTriviallyDead(&I)) {
        salvageDebugInfo(I);
        I.eraseFromParent();
      }
}

void replaceProgramVariables(Function &Kernel) {
  Module &M = *Kernel.getParent();
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    const MDNode *Offset = Variable.getMetadata(VariableOffsetMetadata);
    if (!Offset)
      continue;
    convertUsersOfConstantsToInstructions(&Variable);
    BasicBlock &Entry = Kernel.getEntryBlock();
    IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
    Value *Block = Builder.CreateCall(
        IntrinsicCalls::declare(M, "weft.program.variables", FunctionType::get(Builder.getPtrTy(GlobalSpace), false)));
    Value *Address = Builder.CreateInBoundsPtrAdd(Block, mdconst::extract<ConstantInt>(Offset->getOperand(0)));
    Address = Builder.CreateAddrSpaceCast(Address, Variable.getType());
    Variable.replaceUsesWithIf(Address, [](Use &U) { return isa<Instruction>(U.getUser()); });
    Variable.replaceAllUsesWith(PoisonValue::get(Variable.getType()));
    Variable.eraseFromParent();
  }
}

} // namespace

Expected<LoweredKernel> lowerKernel(const abi::GenerateRequest &Request, LLVMContext &Context,
                                    const LoweringHooks &Hooks) {
  Expected<std::unique_ptr<Module>> Program = getLazyBitcodeModule({Request.Bitcode, "program"}, Context);
  if (!Program)
    return Program.takeError();
  Function *Source = (*Program)->getFunction(Request.Kernel.Name);
  if (!Source || Source->isDeclaration() || Source->arg_size() != Request.Kernel.Arguments.size())
    return createStringError("the program has no kernel '" + Request.Kernel.Name + "' with these arguments");

  auto M = std::make_unique<Module>(Request.Kernel.Name, Context);
  M->setDataLayout((*Program)->getDataLayout());
  const bool HasFma = Request.Options.Instructions != abi::InstructionSet::Sse42;
  Symbols Names(**Program, *M, HasFma, Request.Key.Meaning);
  Names.BeforePreparing = Hooks.BeforeInlining;
  Expected<const Body *> KernelBody = Names.bodyOf(*Source);
  if (!KernelBody)
    return KernelBody.takeError();
  if (Source->getSubprogram())
    copyDebugUnits(**Program, *M);

  Function *Kernel = declareKernel(*Source, Request.Kernel, *M);
  if (Source->hasFnAttribute(FlushAttribute) && !Request.Key.Meaning.Reference)
    setFlushesDenormals(*Kernel);
  IRBuilder<> Builder(BasicBlock::Create(Context, "", Kernel));
  IntrinsicCalls Intrinsics(Builder, HasFma);
  const SmallVector<Value *> Arguments = fixArguments(*Kernel, Request, Intrinsics);
  if (Error Fault = Inliner(Builder, Names, Intrinsics).copyKernel(**KernelBody, Arguments))
    return Fault;
  // What follows a call that never returns.
  EliminateUnreachableBlocks(*Kernel);
  narrowComponentStores(*Kernel);
  sinkNanMarks(*Kernel);
  if (sinkNanMarksThroughLocalMemory(*Kernel))
    sinkNanMarks(*Kernel);
  removeSeals(*Kernel);
  if (Hooks.AfterInlining)
    Hooks.AfterInlining(*Kernel);
  eraseUnusedValues(*Kernel);
  keepSignsOfChosenZeros(*Kernel);
  keepAtomicSums(*Kernel);
  if (flushesDenormals(*Kernel))
    preventFloatFolding(*Kernel);
  replaceProgramVariables(*Kernel);
  return LoweredKernel{std::move(M), Kernel};
}

} // namespace weft::compiler
