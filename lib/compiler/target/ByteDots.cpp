#include "ByteDots.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// One byte of each lane of Word, extended.
struct Byte {
  Value *Word;
  uint64_t Index;
  bool IsSigned;
};

Byte lowestOf(Value *V, bool IsSigned) {
  Value *Word = nullptr;
  uint64_t Bits = 0;
  const bool IsShifted = match(V, m_Shr(m_Value(Word), m_ConstantInt(Bits))) && Bits % 8 == 0 && Bits < 32;
  return IsShifted ? Byte{Word, Bits / 8, IsSigned} : Byte{V, 0, IsSigned};
}

std::optional<Byte> asByte(Value *V) {
  Value *Word = nullptr;
  uint64_t Bits = 0;
  if (match(V, m_AShr(m_Shl(m_Value(Word), m_ConstantInt(Bits)), m_SpecificInt(24))) && Bits % 8 == 0 && Bits < 32)
    return Byte{Word, 3 - Bits / 8, true};
  if (match(V, m_Shr(m_Value(Word), m_SpecificInt(24))))
    return Byte{Word, 3, isa<AShrOperator>(V)};
  if (match(V, m_And(m_Value(Word), m_SpecificInt(0xff))))
    return lowestOf(Word, false);
  if (match(V, m_SExt(m_Trunc(m_Value(Word)))) && Word->getType() == V->getType() &&
      cast<User>(V)->getOperand(0)->getType()->isIntOrIntVectorTy(8))
    return lowestOf(Word, true);
  return std::nullopt;
}

bool isSum(const Value *V) {
  return isa<BinaryOperator>(V) && cast<BinaryOperator>(V)->getOpcode() == Instruction::Add;
}

bool isInnerSum(const Value *V) {
  return isSum(V) && V->hasOneUse() && isSum(V->user_back()) &&
         cast<Instruction>(V->user_back())->getParent() == cast<Instruction>(V)->getParent();
}

SmallVector<Value *> termsOf(Instruction &Sum) {
  SmallVector<Value *> Terms, Open(Sum.operand_values());
  while (!Open.empty())
    if (Value *Next = Open.pop_back_val(); isInnerSum(Next))
      append_range(Open, cast<User>(Next)->operand_values());
    else
      Terms.push_back(Next);
  return Terms;
}

/// Both words and whether they are signed; and for each byte, the place of its product among the terms.
using Dots = MapVector<std::tuple<Value *, Value *, unsigned>, std::array<std::optional<size_t>, 4>>;

Dots findDots(ArrayRef<Value *> Terms) {
  Dots Found;
  for (const auto [Place, Term] : enumerate(Terms)) {
    Value *First = nullptr, *Second = nullptr;
    if (!match(Term, m_Mul(m_Value(First), m_Value(Second))))
      continue;
    std::optional<Byte> Left = asByte(First), Right = asByte(Second);
    if (!Left || !Right || Left->Index != Right->Index || Left->IsSigned != Right->IsSigned)
      continue;
    if (Found.contains({Right->Word, Left->Word, Left->IsSigned}))
      std::swap(Left, Right);
    Found[{Left->Word, Right->Word, Left->IsSigned}][Left->Index] = Place;
  }
  Found.remove_if([](const auto &Each) { return is_contained(Each.second, std::nullopt); });
  return Found;
}

Value *rebuild(Instruction &Sum, unsigned RegisterLanes, ByteDotEmitter Emit) {
  SmallVector<Value *> Terms = termsOf(Sum);
  const Dots Found = findDots(Terms);
  if (Found.empty())
    return nullptr;
  for (const auto &[Operands, Places] : Found)
    for (const std::optional<size_t> Place : Places)
      Terms[*Place] = nullptr;
  IRBuilder<> B(&Sum);
  Value *Rest = nullptr;
  for (Value *Term : Terms)
    if (Term)
      Rest = Rest ? B.CreateAdd(Rest, Term) : Term;

  SmallVector<Value *> Registers;
  for (unsigned First = 0; First < cast<FixedVectorType>(Sum.getType())->getNumElements(); First += RegisterLanes) {
    const auto Part = [&](Value *V) { return B.CreateShuffleVector(V, createSequentialMask(First, RegisterLanes, 0)); };
    Value *Total = Part(Rest ? Rest : Constant::getNullValue(Sum.getType()));
    for (const auto &[Left, Right, IsSigned] : Found.keys()) {
      Value *LeftPart = Part(Left);
      Total = Emit(B, IsSigned != 0, Total, LeftPart, Part(Right));
    }
    Registers.push_back(Total);
  }
  return Registers.size() == 1 ? Registers[0] : concatenateVectors(B, Registers);
}

} // namespace

void combineByteDots(Function &F, unsigned RegisterLanes, ByteDotEmitter Emit) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    const auto *Words = dyn_cast<FixedVectorType>(I.getType());
    if (!isSum(&I) || isInnerSum(&I) || !Words || !Words->isIntOrIntVectorTy(32) ||
        Words->getNumElements() % RegisterLanes != 0)
      continue;
    if (Value *Result = rebuild(I, RegisterLanes, Emit)) {
      I.replaceAllUsesWith(Result);
      Replaced.emplace_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

} // namespace weft::compiler
