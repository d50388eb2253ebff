#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool oftenChangesNothing(const AtomicRMWInst &Update) {
  using Op = AtomicRMWInst;
  return is_contained({Op::Min, Op::Max, Op::UMin, Op::UMax, Op::And, Op::Or}, Update.getOperation());
}

bool fencesThreads(const Instruction &I) {
  return isa<FenceInst>(I) && cast<FenceInst>(I).getSyncScopeID() != SyncScope::SingleThread;
}

} // namespace

void markSkippableAtomics(Function &Kernel) {
  // After a fence even a relaxed write publishes earlier ones, which a load would not.
  const bool HasFences = any_of(instructions(Kernel), fencesThreads);
  for (Instruction &I : instructions(Kernel)) {
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    // An exchange whose comparison fails is a load by definition.
    if (isa<AtomicCmpXchgInst>(I) ||
        (Update && !HasFences && Update->getOrdering() == AtomicOrdering::Monotonic && oftenChangesNothing(*Update)))
      I.setMetadata(MaySkipWrite, MDNode::get(I.getContext(), {}));
  }
}

} // namespace weft::compiler
