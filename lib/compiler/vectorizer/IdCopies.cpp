#include "weft/compiler/vectorizer/IdCopies.h"

#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"

using namespace llvm;

namespace weft::compiler {
namespace {

bool isId(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  return F.arg_size() >= QueryCount && Parameter.getArgNo() >= kernelArgumentCount(F) &&
         Parameter.getArgNo() - kernelArgumentCount(F) < indexOf(Query::GroupId);
}

} // namespace

IdCopies::Origin IdCopies::originOf(Value *V, unsigned Field) {
  constexpr size_t MostVisits = 1024;
  if (isa<Constant>(V))
    return Origin::Constant;
  // A cycle adds nothing to what enters it.
  const auto [Entry, IsNew] =
      Known.try_emplace({V, Field}, Known.size() < MostVisits ? Origin::Constant : Origin::Other);
  if (!IsNew || Entry->second == Origin::Other)
    return Entry->second;
  const Origin Found = trace(V, Field);
  return Known[{V, Field}] = Found;
}

IdCopies::Origin IdCopies::trace(Value *V, unsigned Field) {
  Origin Most = Origin::Constant;
  const auto Add = [&](Value *Source) {
    Most = Most == Origin::Other ? Most : std::max(Most, originOf(Source, Field));
  };
  auto *I = dyn_cast<Instruction>(V);
  if (auto *Parameter = dyn_cast<Argument>(V)) {
    if (isId(*Parameter) || !isRoutine(*Parameter->getParent()))
      return isId(*Parameter) ? Origin::Id : Origin::Other;
    for (User *Call : Parameter->getParent()->users())
      Add(Call->getOperand(Parameter->getArgNo()));
  } else if (isa<PHINode, SelectInst, ZExtInst, SExtInst, TruncInst, FreezeInst>(V)) {
    for_each(drop_begin(I->operand_values(), isa<SelectInst>(V) ? 1 : 0), Add);
  } else if (auto *Part = dyn_cast<ExtractValueInst>(V); Part && Field == Whole) {
    return originOf(Part->getAggregateOperand(), Part->getIndices().front());
  } else if (auto *Filled = dyn_cast<InsertValueInst>(V)) {
    return Filled->getIndices().front() == Field ? originOf(Filled->getInsertedValueOperand(), Whole)
                                                 : originOf(Filled->getAggregateOperand(), Field);
  } else if (Function *Routine = I ? calledRoutine(*I) : nullptr) {
    for (BasicBlock &Block : *Routine)
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
        Add(Return->getReturnValue());
  } else {
    return Origin::Other;
  }
  return Most;
}

} // namespace weft::compiler
