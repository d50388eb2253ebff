#include "Probes.h"

#include "weft/compiler/checking/SourceText.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace weft::compiler {

CallInst *callByName(IRBuilderBase &B, const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
  const auto Types = map_to_vector(Arguments, [](Value *V) { return V->getType(); });
  Module &M = *B.GetInsertBlock()->getModule();
  CallInst *Call = B.CreateCall(M.getOrInsertFunction(Name.str(), FunctionType::get(Result, Types, false)), Arguments);
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

Value *loadField(IRBuilderBase &B, Type *Ty, Value *Record, uint64_t Offset) {
  LoadInst *Load = B.CreateLoad(Ty, B.CreatePtrAdd(Record, B.getInt64(Offset)));
  Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(B.getContext(), {}));
  return Load;
}

void predicate(Instruction &I, Value *Condition) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition); !Known)
    I.moveBefore(SplitBlockAndInsertIfThen(Condition, I.getIterator(), /*Unreachable=*/false)->getIterator());
  else if (Known->isZero())
    I.eraseFromParent();
}

Probes::Probes(Function &Kernel, uint32_t Checks, bool LargeObjects)
    : Kernel(Kernel), Table{.Checks = Checks}, LargeObjects(LargeObjects) {
  Table.Objects.resize(abi::UnknownObject + 1);
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Launch = callByName(B, "weft.launch", B.getPtrTy(), {});
  Objects = cast<Instruction>(loadField(B, B.getPtrTy(), Launch, offsetof(abi::CheckedLaunch, Objects)));
  // An instruction of our own, which no check moves or replaces.
  Start = B.CreateIntrinsic(Intrinsic::donothing, {});
}

const Probes::Source &Probes::sourceOf(const DIFile &File) {
  const auto [Entry, IsNew] = Sources.try_emplace(&File);
  if (IsNew)
    Entry->second = {pathOf(File), numberLines(File)};
  return Entry->second;
}

uint32_t Probes::frameOf(const DILocation *Place) {
  if (!Place)
    return abi::NoFrame;
  if (const auto Known = Frames.find(Place); Known != Frames.end())
    return Known->second;
  const uint32_t Caller = frameOf(Place->getInlinedAt());
  const DIFile *File = Place->getFile();
  if (!File || Place->getLine() == 0)
    return Caller;
  const Source &Text = sourceOf(*File);
  Table.Frames.push_back({Text.Path, Place->getLine(), Place->getColumn(),
                          Place->getScope()->getSubprogram()->getName().str(),
                          Text.Lines.lookup(Place->getLine()).str(), Caller});
  return Frames[Place] = Table.Frames.size() - 1;
}

uint32_t Probes::addSite(const Instruction &At, abi::CheckSite Site) {
  Site.Frame = frameOf(At.getDebugLoc());
  Table.Sites.push_back(std::move(Site));
  return Table.Sites.size() - 1;
}

void Probes::call(IRBuilderBase &B, abi::Service Which, uint32_t Site, ArrayRef<Value *> Operands) {
  SmallVector<Value *, 8> Arguments = {B.getInt32(static_cast<uint32_t>(Which)), B.getInt32(Site)};
  append_range(Arguments, Operands);
  Module &M = *B.GetInsertBlock()->getModule();
  FunctionType *Signature = FunctionType::get(B.getVoidTy(), {B.getInt32Ty(), B.getInt32Ty()}, /*isVarArg=*/true);
  CallInst *Call = B.CreateCall(M.getOrInsertFunction(ServiceCall, Signature), Arguments);
  Call->setDoesNotThrow();
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setCannotMerge();
  Call->addFnAttr(Attribute::WillReturn);
  if (Which == abi::Service::Arrive || Which == abi::Service::Meet)
    Call->setConvergent();
}

Instruction *Probes::seldom(Value *Condition, Instruction &Before) {
  return SplitBlockAndInsertIfThen(Condition, Before.getIterator(), /*Unreachable=*/false,
                                   MDBuilder(Before.getContext()).createUnlikelyBranchWeights());
}

void Probes::faultIf(Value *Condition, Instruction &Before, uint32_t Site, ArrayRef<Value *> Operands) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition); Known && Known->isZero())
    return;
  IRBuilder<> B(seldom(Condition, Before));
  call(B, abi::Service::Fault, Site, Operands);
}

Value *Probes::bound(IRBuilderBase &B, Value *Object, uint64_t Field, unsigned Bits) {
  const auto Load = [&](IRBuilderBase &At) {
    Type *Record = ArrayType::get(At.getInt8Ty(), sizeof(abi::ObjectBounds));
    return loadField(At, At.getIntNTy(Bits), At.CreateGEP(Record, Objects, Object), Field);
  };
  if (!isa<Constant>(Object))
    return Load(B);
  Value *&Known = Bounds[{Object, Field, Bits}];
  if (IRBuilder<> AtStart(Objects->getNextNode()); !Known)
    Known = Load(AtStart);
  return Known;
}

Value *Probes::locate(IRBuilderBase &B, Value *Address) {
  Table.Locates = true;
  CallInst *Call = B.CreateCall(FunctionType::get(B.getInt32Ty(), {B.getPtrTy(), B.getInt64Ty()}, false),
                                loadField(B, B.getPtrTy(), Launch, offsetof(abi::CheckedLaunch, Locate)),
                                {loadField(B, B.getPtrTy(), Launch, offsetof(abi::CheckedLaunch, State)), Address});
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

void Probes::exportTable() {
  Start->eraseFromParent();
  LLVMContext &Context = Kernel.getContext();
  const std::string Bytes = abi::encode(Table);
  Constant *Contents = ConstantStruct::getAnon({ConstantInt::get(Type::getInt64Ty(Context), Bytes.size()),
                                                ConstantDataArray::getString(Context, Bytes, /*AddNull=*/false)});
  Kernel.getParent()->insertGlobalVariable(new GlobalVariable(
      Contents->getType(), /*isConstant=*/true, GlobalValue::ExternalLinkage, Contents, abi::CheckTableSymbol));
}

} // namespace weft::compiler
