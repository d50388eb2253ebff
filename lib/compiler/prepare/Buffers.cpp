#include "FarOffsets.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Whether the instruction may be part of a hand-over between groups, which run on different threads.
bool talksToOtherGroups(Instruction &I) {
  if (isa<FenceInst>(I))
    return true;
  if (!I.isAtomic() && !I.isVolatile())
    return false;
  Value *Pointer = isa<StoreInst>(I) ? I.getOperand(1) : I.getOperand(0);
  const bool OnlyUpdates =
      isa<AtomicRMWInst>(I) && I.use_empty() && cast<AtomicRMWInst>(I).getOrdering() == AtomicOrdering::Monotonic;
  return !OnlyUpdates && Pointer->getType()->getPointerAddressSpace() != LocalSpace;
}

bool isOnlyWritten(const Value *Pointer) {
  return all_of(Pointer->uses(), [](const Use &U) {
    if (isa<GetElementPtrInst>(U.getUser()))
      return isOnlyWritten(U.getUser());
    return isa<StoreInst>(U.getUser()) && U.getOperandNo() == StoreInst::getPointerOperandIndex();
  });
}

} // namespace

void describeBuffers(Function &Kernel, const Job &Work) {
  const bool Talks = any_of(instructions(Kernel), talksToOtherGroups);
  // `noalias` also tells LLVM that nobody else writes the memory, which is false once work-items wait for each other.
  const bool IsAlone = !Talks && Work.allows(Rule::NoAlias) && none_of(instructions(Kernel), [](Instruction &I) {
    return asCollective(I) || I.isAtomic() != isa<AtomicRMWInst>(I) || I.isVolatile();
  });
  const auto ReachesOthers = [](Argument &Parameter) {
    return Parameter.getType()->isPointerTy() && addsOtherAddresses(Parameter);
  };
  const bool StayApart = none_of(Kernel.args(), ReachesOthers);
  // A test's buffers are small, so a drawn schedule takes them for large.
  const bool AreLarge = Work.Key.Facts.ExceedsCache || (Work.Wanted.Seed && Work.Effort.Restructures);
  const bool Streams = !Talks && StayApart && AreLarge && Work.allows(Rule::Stream);
  for (auto [Description, Parameter] : zip_first(Work.Request.Kernel.Arguments, Kernel.args())) {
    using Kind = abi::ArgumentKind;
    const bool IsBuffer = Description.Kind == Kind::GlobalPointer || Description.Kind == Kind::ConstantPointer;
    if (!IsBuffer && Description.Kind != Kind::LocalPointer)
      continue;
    if (!IsAlone)
      Parameter.removeAttr(Attribute::NoAlias);
    else if (StayApart && (Work.Key.Facts.DisjointBuffers || !IsBuffer))
      Parameter.addAttr(Attribute::NoAlias);
    if (IsBuffer && StayApart && Work.Key.Facts.DisjointBuffers)
      Parameter.addAttr(Attribute::get(Kernel.getContext(), ApartAttribute));
    if (IsBuffer && Streams && isOnlyWritten(&Parameter))
      Parameter.addAttr(Attribute::get(Kernel.getContext(), StreamedAttribute));
  }
}

} // namespace weft::compiler
