#include "weft/compiler/checking/Checking.h"

#include "Marks.h"
#include "Reports.h"
#include "Uninitialized.h"
#include "weft/abi/Requests.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/ir/Warps.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;
using weft::abi::Check;
using weft::abi::Service;
using weft::abi::SiteKind;

namespace weft::compiler {
namespace {

using Instructions = SmallVector<Instruction *, 0>;

/// CLK_LOCAL_MEM_FENCE; and CLK_GLOBAL_MEM_FENCE with CLK_IMAGE_MEM_FENCE.
constexpr std::array<uint32_t, 2> FenceFlags = {1, 2 | 4};

void limitLocalIds(const Instructions &All, const abi::GenerateRequest &Request) {
  const auto &Size = Request.Key.Facts.LocalSize[0] ? Request.Key.Facts.LocalSize : Request.Kernel.RequiredLocalSize;
  for (Instruction *I : All)
    if (StringRef Name = calleeName(*I); Size[0] != 0 && Name.consume_front("weft.local.id."))
      cast<CallInst>(I)->addRangeRetAttr(ConstantRange(APInt(64, 0), APInt(64, Size[Name.front() - '0'])));
}

/// LLVM must not argue a check away on the grounds that the fault would be undefined.
void dropPromises(const Instructions &All) {
  for (Instruction *I : All)
    if (isa<GetElementPtrInst, OverflowingBinaryOperator>(I))
      I->dropPoisonGeneratingFlags();
}

Clocks keepTime(Probes &Work, const Instructions &All) {
  Clocks Times{};
  for (const unsigned Space : {abi::LocalFence, abi::GlobalFence}) {
    IRBuilder<> B(&Work.Kernel.getEntryBlock().front());
    Times[Space] = B.CreateAlloca(B.getInt64Ty());
    B.SetInsertPoint(&Work.start());
    B.CreateStore(B.getInt64(0), Times[Space]);
    for (Instruction *I : All) {
      const std::optional<Collective> Call = asCollective(*I);
      if (!Call || Call->What != Collective::Kind::Barrier)
        continue;
      B.SetInsertPoint(I);
      Value *Orders = B.CreateIsNotNull(B.CreateAnd(I->getOperand(0), FenceFlags[Space]));
      if (Orders == B.getFalse())
        continue;
      const bool OfGroup = Call->Among == Collective::Scope::Group;
      (OfGroup ? Work.Table.HasBarriers : Work.Table.HasSubGroupBarriers)[Space] = true;
      Value *Before = B.CreateLoad(B.getInt64Ty(), Times[Space]);
      Value *After = B.CreateAdd(OfGroup ? B.CreateOr(Before, UINT32_MAX) : Before, B.getInt64(1));
      B.CreateStore(B.CreateSelect(Orders, After, Before), Times[Space]);
    }
  }
  return Times;
}

bool releases(const Instruction *I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(I))
    return isReleaseOrStronger(Update->getOrdering());
  // OpenCL 1.x's exchange promises no order. It counts only where it expects a constant, as a lock's does.
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I))
    return Exchange->getSuccessOrdering() == AtomicOrdering::AcquireRelease
               ? isa<Constant>(Exchange->getCompareOperand())
               : isReleaseOrStronger(Exchange->getSuccessOrdering());
  return isa<FenceInst>(I) || (isa<StoreInst>(I) && isReleaseOrStronger(cast<StoreInst>(I)->getOrdering()));
}

/// OpenCL 1.x has no acquiring atomics, and its programs seldom have a fence on this side.
bool acquires(const Instruction *I) { return I->isAtomic() && !I->use_empty(); }

void announceHandOvers(Probes &Work, const Instructions &All, const Clocks &Times) {
  Work.Table.HandsOver = any_of(All, releases) && any_of(All, acquires);
  if (!Work.Table.HandsOver)
    return;
  for (Instruction *I : All) {
    IRBuilder<> B(I);
    if (releases(I))
      Probes::call(B, Service::Release, 0,
                   {B.CreateLoad(B.getInt64Ty(), Times[0]), B.CreateLoad(B.getInt64Ty(), Times[1])});
    if (acquires(I)) {
      B.SetInsertPoint(I->getNextNode());
      Probes::call(B, Service::Acquire, 0);
    }
  }
}

/// This is done whatever the checks, as a group that has split up would leave the other guards with nonsense to test.
void countArrivals(Probes &Work, const Instructions &All) {
  bool HasBarriers = false;
  for (Instruction *I : All) {
    IRBuilder<> B(I);
    const bool IsCopy = calleeName(*I) == CopyMark;
    if (calleeName(*I) == SubGroupMark)
      Probes::call(B, Service::Meet, Work.addSite(*I, {.Kind = SiteKind::SubGroupFunction}));
    if (!IsCopy && !synchronizesGroup(*I))
      continue;
    const SiteKind Kind = IsCopy                                                ? SiteKind::Copy
                          : asCollective(*I)->What == Collective::Kind::Barrier ? SiteKind::Barrier
                                                                                : SiteKind::Collective;
    Probes::call(B, Service::Arrive, Work.addSite(*I, {.Kind = Kind}));
    if (IsCopy)
      callByName(B, "weft.barrier", B.getVoidTy(), B.getInt32(0))->setConvergent();
    HasBarriers = true;
  }
  for (Instruction *I : All)
    if (IRBuilder<> B(I); HasBarriers && isa<ReturnInst>(I))
      Probes::call(B, Service::Leave, 0);
}

void resolveMarks(Probes &Work, const Instructions &All) {
  for (Instruction *I : reverse(All)) {
    const StringRef Name = calleeName(*I);
    const auto Number = [&](unsigned Index) { return cast<ConstantInt>(I->getOperand(Index))->getZExtValue(); };
    if (Name == DivisionMark && I->getOperand(0) != ConstantInt::getFalse(I->getContext()))
      Probes::faultIf(I->getOperand(0), *I, Work.addSite(*I, {.Kind = SiteKind::Division}));
    else if (Name == ImageMark)
      Probes::faultIf(I->getOperand(0), *I,
                      Work.addSite(*I, {.Kind = SiteKind::ImageAccess,
                                        .How = Number(1) != 0 ? abi::Touch::Write : abi::Touch::Read,
                                        .Bytes = Number(2)}),
                      SmallVector<Value *>(drop_begin(cast<CallInst>(I)->args(), 3)));
    if (Name.starts_with("weft.check."))
      I->eraseFromParent();
  }
}

Service serviceOf(const Instruction &Call) { return Service(cast<ConstantInt>(Call.getOperand(0))->getZExtValue()); }

void connect(CallInst &Call) {
  const Function &Kernel = *Call.getFunction();
  const Service Which = serviceOf(Call);
  IRBuilder<> B(&Call);
  const auto Field = [&](uint64_t Offset) {
    return loadField(B, B.getPtrTy(), parameter(Kernel, Query::Launch), Offset);
  };
  SmallVector<Value *> Arguments = {
      Field(offsetof(abi::CheckedLaunch, Services) + static_cast<size_t>(Which) * sizeof(abi::LaneFunction)),
      Field(offsetof(abi::CheckedLaunch, State)), Call.getArgOperand(1)};
  if (Which == Service::Track || Which == Service::Release)
    Arguments.push_back(parameter(Kernel, Query::LinearId));
  else if (Which != Service::Acquire && Which != Service::Leave && Which != Service::Count)
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      Arguments.push_back(parameter(Kernel, Query::GlobalId, Dimension));
  append_range(Arguments, drop_begin(Call.args(), 2));
  B.CreateCall(Call.getModule()->getOrInsertFunction(HostCall, FunctionType::get(B.getVoidTy(), /*isVarArg=*/true)),
               Arguments);
}

} // namespace

void insertChecks(Function &Kernel, const abi::GenerateRequest &Request) {
  Module &M = *Kernel.getParent();
  convertUsersOfConstantsToInstructions(SmallVector<Constant *>(make_pointer_range(M.globals())), &Kernel,
                                        /*RemoveDeadConstants=*/false);
  const Instructions All(make_pointer_range(instructions(Kernel)));
  Probes Work(Kernel, Request.Key.Checks, Request.Key.LargeIds);
  Work.Table.RunsInWarps = runsInWarps(Kernel, Request);
  Work.Table.HasSubGroupBarriers.fill(Work.Table.RunsInWarps);
  const MarkRuns Rules = findRuns(All, RuleMark), Covered = findRuns(All, CoverageMark);
  constexpr uint32_t LeaveMemoryAlone =
      abi::setOf({Check::Division, Check::Barriers, Check::Members, Check::SignedOverflow, Check::Conversion,
                  Check::Mul24, Check::Images, Check::AsyncCopy, Check::Printf, Check::Coverage});
  if (!Work.asksAnyOf(~LeaveMemoryAlone)) {
    dropPromises(All);
  } else {
    SmallPtrSet<Instruction *, 32> Branches;
    for (Instruction *I : All)
      if (I->isTerminator() && I->getNumSuccessors() > 1)
        Branches.insert(I);
    limitLocalIds(All, Request);
    const PointsTo Origins(Kernel, Request.Kernel, Work.Table.Objects);
    std::vector<Access> Accesses = findAccesses(Work, Origins);
    dropPromises(All);
    layOutShadows(Work, Origins, Accesses);
    const Clocks Times = Work.asksAnyOf(abi::RaceChecks) ? keepTime(Work, All) : Clocks();
    if (Work.asksAnyOf(abi::RaceChecks))
      announceHandOvers(Work, All, Times);
    guardAccesses(Work, Origins, Accesses, Times);
    if (Work.asksAnyOf(TaintChecks))
      checkInitialization(Work, Origins, Accesses, Branches);
  }
  reportCoverage(Work, Covered);
  reportRules(Work, Rules);
  reportCopies(Work, All);
  reportScopes(Work, All);
  countArrivals(Work, All);
  resolveMarks(Work, All);
  // They take metadata, which a valid module allows only to LLVM's intrinsics.
  for (const StringRef Name : {DeclarationMark, RuleMark})
    if (Function *Mark = M.getFunction(Name); Mark && Mark->use_empty())
      Mark->eraseFromParent();
  Work.exportTable();
  if (!Request.Explain)
    StripDebugInfo(M);
}

void connectChecks(Function &Kernel) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (calleeName(I) == ServiceCall)
      Calls.push_back(cast<CallInst>(&I));
  const Structure Graph(Kernel);
  const ShapeAnalysis InGroup(Graph);
  const bool MaySplitUp = any_of(Calls, [&](const CallInst *Call) {
    return serviceOf(*Call) == Service::Arrive && !InGroup.isConvergent(Call->getParent());
  });
  const auto IsNeeded = [&](const CallInst &Call) {
    switch (serviceOf(Call)) {
    case Service::Arrive:
    case Service::Leave: return MaySplitUp;
    case Service::Meet: return !InGroup.isConvergent(Call.getParent());
    case Service::Agree: return !InGroup(Call.getArgOperand(2)).isUniform();
    default: return true;
    }
  };
  for (CallInst *Call : Calls) {
    if (IsNeeded(*Call))
      connect(*Call);
    Call->eraseFromParent();
  }
}

} // namespace weft::compiler
