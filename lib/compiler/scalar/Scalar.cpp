#include "weft/compiler/scalar/Scalar.h"

#include "Allowances.h"
#include "Emitter.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/lowering/Lowering.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace scalar {
namespace {

Value *withoutCasts(Value *V) {
  while (auto *Cast = dyn_cast<BitCastInst>(V))
    V = Cast->getOperand(0);
  return V;
}

/// What a compare-and-exchange adds to the float that it expects; null if it does something else.
Value *termOf(AtomicCmpXchgInst &Exchange, IRBuilderBase &B) {
  auto *Sum = dyn_cast<CallInst>(withoutCasts(Exchange.getNewValOperand()));
  const std::optional<Mark> Made = Sum ? asMark(Sum) : std::nullopt;
  if (!Made || !Sum->getType()->isFloatingPointTy())
    return nullptr;
  const auto IsExpected = [&](unsigned Index) {
    return withoutCasts(Sum->getOperand(Index)) == withoutCasts(Exchange.getCompareOperand());
  };
  if (Made->Code == Op::MaybeFused && IsExpected(2))
    return mark(B, {Op::FloatMultiply, MayFuse}, {Sum->getOperand(0), Sum->getOperand(1)});
  if (Made->Code != Op::FloatAdd || IsExpected(0) == IsExpected(1))
    return nullptr;
  return Sum->getOperand(IsExpected(0) ? 1 : 0);
}

/// A loop that retries such an exchange is an atomic sum, whose result has a bound in any order.
void findAtomicSums(Function &Kernel) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
    if (!Exchange || none_of(successors(I.getParent()),
                             [&](BasicBlock *Next) { return isPotentiallyReachable(Next, I.getParent()); }))
      continue;
    IRBuilder<> B(Exchange);
    Value *Term = termOf(*Exchange, B);
    if (!Term)
      continue;
    B.CreateAtomicRMW(AtomicRMWInst::FAdd, Exchange->getPointerOperand(), Term, {}, AtomicOrdering::Monotonic);
    Value *Found = B.CreateInsertValue(PoisonValue::get(I.getType()), Exchange->getCompareOperand(), 0);
    I.replaceAllUsesWith(B.CreateInsertValue(Found, B.getTrue(), 1));
    I.eraseFromParent();
  }
}

} // namespace
} // namespace scalar

abi::scalar::Kernel makeScalar(const abi::scalar::Request &Request) {
  LLVMContext Context;
  const abi::GenerateRequest Plain{.Bitcode = Request.Bitcode, .Kernel = Request.Signature};
  Expected<LoweredKernel> Lowered =
      lowerKernel(Plain, Context,
                  {.BeforeInlining = [&](Function &F) { scalar::allowInProgram(F, Request.Allowed); },
                   .BeforeInliningBuiltin = scalar::allowInBuiltin});
  if (!Lowered)
    return {.Log = toString(Lowered.takeError())};
  Function &Kernel = *Lowered->Kernel;
  const Job Work(Plain);
  Passes Run(Work);
  Run.promote(Kernel);
  Run.tidy(Kernel);
  scalar::findAtomicSums(Kernel);
  Run.tidy(Kernel);
  Run.normalize(Kernel);
  abi::scalar::Kernel Made = scalar::Emitter(Kernel).run();
  Made.Signature = Request.Signature;
  return Made;
}

} // namespace weft::compiler
