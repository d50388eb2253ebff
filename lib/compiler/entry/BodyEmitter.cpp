#include "BodyEmitter.h"

#include "weft/compiler/barriers/Regions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {

BodyEmitter::BodyEmitter(IRBuilder<> &B, Function &Body, const Group &Current, const Packing &Lanes, Job &Work)
    : B(B), Body(Body), Wide(Body, Lanes, Work) {
  for (auto [Parameter, Argument] : zip_first(Current.KernelArguments, Body.args()))
    Known[&Argument] = Parameter;
  for (Instruction &I : instructions(Body))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && isGroupState(Load->getPointerOperand()))
      Known[Load] = B.Insert(Load->clone());
}

Value *BodyEmitter::emit(const Group &Items, Value *Active, Value *Wanted) {
  for (auto [Answer, Parameter] : zip_equal(Items.Answers, drop_begin(Body.args(), kernelArgumentCount(Body))))
    Known[&Parameter] = Answer;
  return Wide.emit(B, Known, Active, /*MayDuplicate=*/match(Active, m_AllOnes()), Wanted);
}

} // namespace weft::compiler
