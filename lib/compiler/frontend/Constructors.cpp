#include "Constructors.h"

#include "weft/abi/Program.h"
#include "weft/compiler/builtins/OpaqueTypes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The functions of llvm.global_ctors or llvm.global_dtors, by priority. They are kernels no longer.
SmallVector<Function *> takeList(Module &M, StringRef Name) {
  GlobalVariable *List = M.getNamedGlobal(Name);
  if (!List || !List->hasInitializer())
    return {};
  std::multimap<uint64_t, Function *> Entries;
  for (Value *Operand : List->getInitializer()->operands())
    if (auto *Entry = dyn_cast<ConstantStruct>(Operand))
      if (auto *F = dyn_cast<Function>(Entry->getOperand(1)->stripPointerCasts())) {
        F->setCallingConv(CallingConv::SPIR_FUNC);
        Entries.emplace(cast<ConstantInt>(Entry->getOperand(0))->getZExtValue(), F);
      }
  List->eraseFromParent();
  return to_vector(make_second_range(Entries));
}

FunctionType *procedureType(const Module &M) { return FunctionType::get(Type::getVoidTy(M.getContext()), false); }

Function *makeKernel(Module &M, StringRef Name, ArrayRef<Function *> Callees) {
  Function *Kernel = Function::Create(procedureType(M), GlobalValue::ExternalLinkage, Name, M);
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Kernel));
  for (Function *Callee : Callees)
    Builder.CreateCall(procedureType(M), Callee);
  Builder.CreateRetVoid();
  return Kernel;
}

GlobalVariable *makeCounter(Module &M) {
  Type *Word = Type::getInt32Ty(M.getContext());
  return new GlobalVariable(M, Word, /*isConstant=*/false, GlobalValue::InternalLinkage, Constant::getNullValue(Word),
                            "constructed", nullptr, GlobalValue::NotThreadLocal, GlobalSpace);
}

/// Makes each call of atexit note its turn, and the finalizer count the turns down. A function's static variable is
/// constructed by whichever kernel first reaches it, if any does.
void runInReverse(ArrayRef<CallInst *> Registrations, Function &Finalizer) {
  Module &M = *Finalizer.getParent();
  GlobalVariable *Count = makeCounter(M);
  BasicBlock *Entry = &Finalizer.getEntryBlock();
  IRBuilder<> Builder(Entry, Entry->begin());
  Type *Word = Builder.getInt32Ty();
  Value *Last = Builder.CreateLoad(Word, Count);
  // The loop runs at least once, so it has one turn more than were taken.
  Value *Turns = Builder.CreateAdd(Last, Builder.getInt32(1));
  const auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(Turns, Builder.GetInsertPoint());
  for (CallInst *Call : Registrations) {
    GlobalVariable *Own = makeCounter(M);
    Builder.SetInsertPoint(Call);
    Value *Earlier =
        Builder.CreateAtomicRMW(AtomicRMWInst::Add, Count, Builder.getInt32(1), {}, AtomicOrdering::Monotonic);
    Builder.CreateStore(Builder.CreateAdd(Earlier, Builder.getInt32(1)), Own);

    auto *Stub = cast<Function>(Call->getArgOperand(0)->stripPointerCasts());
    IRBuilder<> Loop(Body);
    Value *IsDue = Loop.CreateICmpEQ(Loop.CreateLoad(Word, Own), Loop.CreateSub(Turns, Index));
    IRBuilder<>(SplitBlockAndInsertIfThen(IsDue, Body, /*Unreachable=*/false)).CreateCall(procedureType(M), Stub);
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    Call->eraseFromParent();
  }
}

} // namespace

void bindDestructors(Module &M) {
  for (Function &Stub : M) {
    StringRef Name = Stub.getName();
    GlobalVariable *Object = Name.consume_front("__dtor_") ? M.getNamedGlobal(Name) : nullptr;
    if (!Object)
      continue;
    for (Instruction &I : instructions(Stub))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->arg_size() == 1)
        Call->setArgOperand(
            0, ConstantExpr::getPointerBitCastOrAddrSpaceCast(Object, Call->getFunctionType()->getParamType(0)));
  }
}

Function *gatherConstructors(Module &M) {
  const SmallVector<Function *> Constructors = takeList(M, "llvm.global_ctors");
  return Constructors.empty() ? nullptr : makeKernel(M, abi::InitializerKernel, Constructors);
}

Function *gatherDestructors(Module &M) {
  SmallVector<CallInst *> Registrations;
  if (Function *AtExit = M.getFunction("atexit"); AtExit && AtExit->isDeclaration())
    for (User *Each : AtExit->users())
      if (auto *Call = dyn_cast<CallInst>(Each);
          Call && Call->arg_size() == 1 && isa<Function>(Call->getArgOperand(0)->stripPointerCasts()))
        Registrations.push_back(Call);
  const auto Destructors = to_vector(reverse(takeList(M, "llvm.global_dtors")));
  if (Registrations.empty() && Destructors.empty())
    return nullptr;
  Function *Finalizer = makeKernel(M, abi::FinalizerKernel, Destructors);
  if (!Registrations.empty())
    runInReverse(Registrations, *Finalizer);
  return Finalizer;
}

} // namespace weft::compiler
