#include "Marks.h"

#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace weft::compiler::scalar {
namespace {

constexpr StringRef Prefix = "weft.step.";

} // namespace

Value *mark(IRBuilderBase &B, const Mark &What, ArrayRef<Value *> Operands, Type *Result) {
  const SmallVector<Type *> Types(map_range(Operands, [](Value *Operand) { return Operand->getType(); }));
  FunctionType *Signature = FunctionType::get(Result ? Result : Types[0], Types, false);
  const std::string Name = formatv("{0}{1}.{2}.{3}.{4}.{5}", Prefix, static_cast<unsigned>(What.Code), What.Flags,
                                   static_cast<unsigned>(What.Reason), What.Name, *Signature);
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(Name, Signature), Operands);
}

std::optional<Mark> asMark(const Value *V) {
  StringRef Name = isa<CallInst>(V) ? calleeName(*cast<CallInst>(V)) : "";
  if (!Name.consume_front(Prefix))
    return std::nullopt;
  std::array<unsigned, 3> Numbers{};
  for (unsigned &Number : Numbers) {
    Name.consumeInteger(10, Number);
    Name = Name.drop_front();
  }
  return Mark{static_cast<Op>(Numbers[0]), Numbers[1], static_cast<Cause>(Numbers[2]), Name.split('.').first};
}

} // namespace weft::compiler::scalar
