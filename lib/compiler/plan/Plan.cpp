#include "weft/compiler/plan/Plan.h"

#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Warps.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Sub-groups are lanes, and a floating-point collective rounds by the order in which it combines them.
bool observesLanes(Function &Kernel) {
  return asks(Kernel, Query::LaneId) || asks(Kernel, Query::LaneCount) || asks(Kernel, Query::SubGroupId) ||
         any_of(instructions(Kernel), [](Instruction &I) {
           const std::optional<Collective> Call = asCollective(I);
           return Call && (Call->Among == Collective::Scope::Lane ||
                           (Call->Op != Operation::None && I.getType()->isFloatingPointTy()));
         });
}

bool observesGroups(Function &Kernel, const Job &Work) {
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    for (Query Q : {Query::LocalId, Query::GroupId, Query::LocalSize, Query::EnqueuedSize, Query::NumGroups})
      if (asks(Kernel, Q, Dimension))
        return true;
  const auto IsLocal = [](const abi::ArgumentDescription &Each) {
    return Each.Kind == abi::ArgumentKind::LocalPointer;
  };
  return asks(Kernel, Query::LinearId) || Work.Request.Kernel.LocalBytes > 0 ||
         any_of(Work.Request.Kernel.Arguments, IsLocal) || any_of(instructions(Kernel), synchronizesGroup);
}

void answer(Function &Kernel, Query Q, unsigned Dimension, uint64_t Answer) {
  Argument *Parameter = parameter(Kernel, Q, Dimension);
  Parameter->replaceAllUsesWith(ConstantInt::get(Parameter->getType(), Answer));
}

void fixLocalSize(Function &Kernel, Plan &Result, const Job &Work) {
  const abi::KernelDescription &Description = Work.Request.Kernel;
  const bool IsKnown = Work.Key.Facts.LocalSize[0] != 0;
  const std::array<uint32_t, 3> &Size = IsKnown ? Work.Key.Facts.LocalSize : Description.RequiredLocalSize;
  if (Size[0] == 0)
    return;
  if (IsKnown || Description.RequiresUniformGroups)
    Result.LocalSize = Size;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    answer(Kernel, Query::EnqueuedSize, Dimension, Size[Dimension]);
    if (Result.LocalSize[Dimension])
      answer(Kernel, Query::LocalSize, Dimension, Size[Dimension]);
    if (Size[Dimension] == 1)
      answer(Kernel, Query::LocalId, Dimension, 0);
    parameter(Kernel, Query::LocalId, Dimension)
        ->addAttr(Attribute::get(Kernel.getContext(), Attribute::Range,
                                 ConstantRange(APInt(32, 0), APInt(32, Size[Dimension]))));
  }
}

} // namespace

Plan startPlan(Function &Kernel, bool MayWait, Job &Work) {
  Plan Result{.MayWait = MayWait};
  Result.FixedLanes = observesLanes(Kernel) || runsInWarps(Kernel, Work.Request);
  if (Result.FixedLanes) {
    const uint32_t Required = Work.Request.Kernel.RequiredSubGroupSize;
    Result.Lanes.Width = Required ? Required : abi::DefaultSubGroupSize;
    answer(Kernel, Query::LaneCount, 0, Result.Lanes.Width);
  }
  // A frame of many lanes would be too large for 32-bit offsets, and for the cache.
  constexpr uint64_t LargestPrivateBytes = 1 << 18;
  Result.OneLane = !Result.FixedLanes && Work.Request.Kernel.PrivateBytes > LargestPrivateBytes;
  // Who may wait for whom goes by the application's groups.
  Result.Dissolved = !Result.FixedLanes && !MayWait && Work.allows(Rule::Dissolve) && !observesGroups(Kernel, Work);
  if (!Result.Dissolved)
    fixLocalSize(Kernel, Result, Work);
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    if (Work.Key.Facts.ZeroOffset)
      answer(Kernel, Query::GlobalOffset, Dimension, 0);
    if (Work.Key.Facts.ShortExtent[Dimension])
      answer(Kernel, Query::GlobalSize, Dimension, Work.Key.Facts.ShortExtent[Dimension]);
  }
  return Result;
}

} // namespace weft::compiler
