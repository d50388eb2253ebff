#include "Reports.h"

#include "Marks.h"
#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using weft::abi::Service;
using weft::abi::SiteKind;

namespace weft::compiler {
namespace {

uint64_t numberAt(const Instruction &Mark, unsigned Index) {
  return cast<ConstantInt>(Mark.getOperand(Index))->getZExtValue();
}

auto marksOf(ArrayRef<Instruction *> All, StringRef Name) {
  return make_filter_range(All, [Name](const Instruction *I) { return calleeName(*I) == Name; });
}

} // namespace

MarkRuns findRuns(ArrayRef<Instruction *> All, StringRef Mark) {
  constexpr size_t LongestRun = 32;
  MarkRuns Runs;
  bool IsOpen = false;
  for (Instruction *I : All) {
    IsOpen &= !I->isTerminator() && !synchronizesGroup(*I);
    if (calleeName(*I) != Mark)
      continue;
    if (!std::exchange(IsOpen, true) || Runs.back().size() == LongestRun)
      Runs.emplace_back();
    Runs.back().push_back(cast<CallInst>(I));
  }
  return Runs;
}

void reportRules(Probes &Work, const MarkRuns &Rules) {
  for (const ArrayRef<CallInst *> Run : reverse(Rules)) {
    const uint32_t First = Work.Table.Sites.size();
    IRBuilder<> B(Run.back());
    Value *Any = B.getFalse();
    SmallVector<Value *> Conditions;
    for (const CallInst *Mark : Run) {
      if (match(Mark->getArgOperand(0), m_Zero()))
        continue;
      const auto *Text = cast<MDString>(cast<MetadataAsValue>(Mark->getArgOperand(2))->getMetadata());
      Work.addSite(*Mark,
                   {.Kind = SiteKind::Rule, .Broken = abi::Check(numberAt(*Mark, 1)), .Text = Text->getString().str()});
      Any = B.CreateOr(Conditions.emplace_back(Mark->getArgOperand(0)), Any);
    }
    if (Conditions.empty())
      continue;
    B.SetInsertPoint(Probes::seldom(B.CreateFreeze(Any), *Run.back()));
    Value *Bits = B.getInt32(0);
    for (const auto [Index, Condition] : enumerate(Conditions))
      Bits = B.CreateOr(B.CreateSelect(Condition, B.getInt32(1U << Index), B.getInt32(0)), Bits);
    Probes::call(B, Service::Fault, First, Bits);
  }
}

void reportCopies(Probes &Work, ArrayRef<Instruction *> All) {
  for (Instruction *Mark : marksOf(All, AgreementMark)) {
    IRBuilder<> B(Mark);
    Probes::call(B, Service::Agree, Work.addSite(*Mark, {.Kind = SiteKind::Copy}), Mark->getOperand(0));
  }
  for (Instruction *Started : marksOf(All, StartedMark)) {
    IRBuilder<> B(&Work.Kernel.getEntryBlock().front());
    Value *Pending = B.CreateAlloca(B.getInt64Ty());
    const auto LoadBefore = [&](Instruction *I) { return B.SetInsertPoint(I), B.CreateLoad(B.getInt64Ty(), Pending); };
    B.SetInsertPoint(&Work.start());
    B.CreateStore(B.getInt64(0), Pending);
    Value *Earlier = LoadBefore(Started);
    B.CreateStore(B.CreateOr(Earlier, Started->getOperand(0)), Pending);
    for (Instruction *Awaited : marksOf(All, AwaitedMark)) {
      Earlier = LoadBefore(Awaited);
      B.CreateStore(B.CreateAnd(Earlier, B.CreateNot(Awaited->getOperand(0))), Pending);
    }
    const uint32_t Site = Work.addSite(*Started, {.Kind = SiteKind::Rule,
                                                  .Broken = abi::Check::AsyncCopy,
                                                  .Text = "the kernel ends without waiting for this copy"});
    for (Instruction *End : make_filter_range(All, IsaPred<ReturnInst>)) {
      Earlier = LoadBefore(End);
      Probes::faultIf(B.CreateIsNotNull(Earlier), *End, Site, B.getInt32(1));
    }
  }
}

void reportScopes(Probes &Work, ArrayRef<Instruction *> All) {
  const auto IsWide = [](const Instruction *Mark) {
    return isa<ConstantInt>(Mark->getOperand(1)) &&
           is_contained({abi::MemoryScope::Device, abi::MemoryScope::AllDevices}, abi::MemoryScope(numberAt(*Mark, 1)));
  };
  if (all_of(marksOf(All, ScopeMark), IsWide))
    return;
  for (Instruction *Mark : marksOf(All, ScopeMark)) {
    IRBuilder<> B(Mark);
    Probes::call(B, Service::Scope, Work.addSite(*Mark, {.Kind = SiteKind::Atomic}),
                 {Mark->getOperand(0), Mark->getOperand(1)});
  }
}

void reportCoverage(Probes &Work, const MarkRuns &Places) {
  for (const ArrayRef<CallInst *> Run : Places) {
    bool IsCounted = false;
    for (CallInst *Mark : Run) {
      IRBuilder<> B(Mark);
      const uint64_t Ways = numberAt(*Mark, 1), Counters = Ways != 0 ? Ways : IsCounted ? 0 : 1;
      const uint32_t Site =
          Work.addSite(*Mark, {.Kind = Ways != 0 ? SiteKind::Fork : SiteKind::Line, .Bytes = Counters});
      if (Counters != 0)
        Probes::call(B, Service::Count, Site, Mark->getArgOperand(0));
      IsCounted = Ways == 0;
    }
  }
}

} // namespace weft::compiler
