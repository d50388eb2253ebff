#include "StaticGuards.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// In the second word of a guard. Its first byte is Clang's, and says that the variable is ready.
enum GuardState : uint32_t { Untouched, Constructing, Constructed };

Value *stateOf(IRBuilder<> &B, Function &F) { return B.CreatePtrAdd(F.getArg(0), B.getInt64(sizeof(GuardState))); }

void defineAcquire(Function &F) {
  const auto NewBlock = [&] { return BasicBlock::Create(F.getContext(), "", &F); };
  IRBuilder<> B(NewBlock());
  BasicBlock *Poll = NewBlock(), *Done = NewBlock();
  B.CreateBr(Poll);
  B.SetInsertPoint(Poll);
  Value *Found = B.CreateExtractValue(B.CreateAtomicCmpXchg(stateOf(B, F), B.getInt32(Untouched),
                                                            B.getInt32(Constructing), Align::Of<GuardState>(),
                                                            AtomicOrdering::Acquire, AtomicOrdering::Acquire),
                                      0);
  B.CreateCondBr(B.CreateICmpEQ(Found, B.getInt32(Constructing)), Poll, Done);
  B.SetInsertPoint(Done);
  B.CreateRet(B.CreateZExt(B.CreateICmpEQ(Found, B.getInt32(Untouched)), B.getInt32Ty()));
}

void defineRelease(Function &F) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateAlignedStore(B.getInt32(1), F.getArg(0), Align::Of<GuardState>())->setAtomic(AtomicOrdering::Release);
  B.CreateAlignedStore(B.getInt32(Constructed), stateOf(B, F), Align::Of<GuardState>())
      ->setAtomic(AtomicOrdering::Release);
  B.CreateRetVoid();
}

/// Null unless the module leaves it undefined, with the types that Clang gives it.
Function *declared(Module &M, StringRef Name, Type *Result) {
  Function *F = M.getFunction(Name);
  const bool Fits = F && F->getReturnType() == Result && F->arg_size() == 1 && F->getArg(0)->getType()->isPointerTy();
  return Fits && F->isDeclaration() ? F : nullptr;
}

} // namespace

void defineStaticGuards(Module &M) {
  if (Function *Acquire = declared(M, "__cxa_guard_acquire", Type::getInt32Ty(M.getContext())))
    defineAcquire(*Acquire);
  if (Function *Release = declared(M, "__cxa_guard_release", Type::getVoidTy(M.getContext())))
    defineRelease(*Release);
}

} // namespace weft::compiler
