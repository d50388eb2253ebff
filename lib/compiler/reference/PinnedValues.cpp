// Results that would otherwise depend on the CPU, on the width or on what LLVM folds.
#include "Operations.h"
#include "Variations.h"
#include "weft/compiler/builtins/Builtins.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/reference/Values.h"
#include "weft/compiler/values/Nans.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Clang stores a vector of three as one of four, whose last component comes from such a shuffle.
Value *zeroOpenComponents(IRBuilder<> &B, ShuffleVectorInst &Shuffle) {
  SmallVector<int> Order;
  for (const auto [Index, Source] : enumerate(Shuffle.getShuffleMask()))
    Order.push_back(Source == PoisonMaskElem ? Shuffle.getShuffleMask().size() : Index);
  return B.CreateShuffleVector(B.Insert(Shuffle.clone()), Constant::getNullValue(Shuffle.getType()), Order);
}

/// Gives null where the instruction may stay.
Value *replacementFor(Instruction &I, bool IsBuiltin) {
  IRBuilder<> B(&I);
  if (calleeName(I) == "weft.relaxed.math" || calleeName(I) == "weft.coarse.estimates")
    return B.getInt32(0);
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I);
      Shuffle && !IsBuiltin && is_contained(Shuffle->getShuffleMask(), PoisonMaskElem))
    return zeroOpenComponents(B, *Shuffle);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && is_contained({Intrinsic::minnum, Intrinsic::maxnum}, Call->getIntrinsicID()))
    return markNan(B, extremum(B, Call->getIntrinsicID() == Intrinsic::minnum, I.getOperand(0), I.getOperand(1)));
  return nullptr;
}

void removeOpenings(Instruction &I) {
  if (isa<OverflowingBinaryOperator>(I))
    I.dropPoisonGeneratingFlags();
  for (Use &Operand : I.operands())
    if (auto *C = dyn_cast<Constant>(Operand); C && (isa<UndefValue>(C) || C->containsUndefOrPoisonElement()))
      Operand = Constant::replaceUndefsWith(
          C, Constant::getNullValue(isa<UndefValue>(C) ? C->getType() : C->getType()->getScalarType()));
}

/// kernel-lib/reference has reference_sin for sin, and so on. Their vector forms call the scalar ones.
void callReferenceForm(CallInst &Call) {
  StringRef Symbol = calleeName(Call);
  if (Symbol == "weft.estimate.rsqrt")
    Symbol = "_Z5rsqrtf";
  StringRef Name = sourceName(Symbol);
  if (Name.empty())
    return;
  Name.consume_front(Name.starts_with("half_") ? "half_" : "native_");
  const std::string Renamed = ("reference_" + Name).str();
  const StringRef Parameters = Symbol.drop_front(Name.end() - Symbol.begin());
  const std::string Wanted = ("_Z" + Twine(Renamed.size()) + Renamed + Parameters).str();
  if (!findBuiltin(Wanted).empty())
    Call.setCalledFunction(Call.getModule()->getOrInsertFunction(Wanted, Call.getFunctionType()));
}

} // namespace

void fillVariables(Function &F, uint8_t Byte) {
  const DataLayout &Layout = F.getDataLayout();
  for (Instruction &I : instructions(F)) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (!Variable)
      continue;
    IRBuilder<> B(Variable->getParent(), std::next(Variable->getIterator()));
    const uint64_t Bytes = *Variable->getAllocationSize(Layout);
    Type *Ty = Variable->getAllocatedType();
    // A plain store lets the variable become a register at once.
    Constant *Whole = nullptr;
    if (Ty->isSingleValueType() && !Variable->isArrayAllocation())
      Whole = ConstantFoldLoadFromConst(ConstantDataArray::get(F.getContext(), ArrayRef(std::vector(Bytes, Byte))), Ty,
                                        Layout);
    if (Whole)
      B.CreateAlignedStore(Whole, Variable, Variable->getAlign());
    else
      B.CreateMemSet(Variable, B.getInt8(Byte), Bytes, Variable->getAlign());
  }
}

void pinValues(Function &F, const abi::Semantics &Meaning, bool IsBuiltin) {
  if (!IsBuiltin)
    varyResults(F, Meaning);
  else if (Meaning.Filter != 0)
    varyFilters(F, Meaning.Filter);
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    if (!IsBuiltin)
      removeOpenings(*I);
    if (Value *Replacement = replacementFor(*I, IsBuiltin)) {
      I->replaceAllUsesWith(Replacement);
      I->eraseFromParent();
      continue;
    }
    auto *Call = dyn_cast<CallInst>(I);
    if (Call && (IsBuiltin || Call->getCalledFunction()->isDeclaration()))
      callReferenceForm(*Call);
  }
}

} // namespace weft::compiler
