#include "weft/compiler/restructure/Restructure.h"

#include "weft/compiler/ir/Dependence.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Queries.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// Shorter rows would leave lanes empty.
constexpr uint64_t ShortestRow = 8, LongestRow = 1 << 20;

struct Division {
  enum class Gives : uint8_t { Quotient, Remainder, Multiple };

  Instruction *Result;
  Gives What;
  uint64_t Divisor;
};

std::optional<Division> asDivision(Instruction &I, const Value *Id) {
  using enum Division::Gives;
  const APInt *Number = nullptr;
  if (!match(&I, m_BinOp(m_Specific(Id), m_APInt(Number))) || Number->getBitWidth() > 64)
    return std::nullopt;
  const uint64_t Operand = Number->getZExtValue();
  switch (I.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::SDiv: return Division{&I, Quotient, Operand};
  case Instruction::URem:
  case Instruction::SRem: return Division{&I, Remainder, Operand};
  case Instruction::LShr:
  case Instruction::AShr: return Division{&I, Quotient, uint64_t{1} << (Operand & 63)};
  case Instruction::And:
    if (const uint64_t Cleared = ~Operand & INT32_MAX; isMask_64(Cleared))
      return Division{&I, Multiple, Cleared + 1};
    return Number->isMask() ? std::optional(Division{&I, Remainder, Operand + 1}) : std::nullopt;
  default: return std::nullopt;
  }
}

/// An id has 31 bits, so no cast among types of 32 or more changes it.
void collectDivisions(Value &Id, SmallVectorImpl<Division> &Found) {
  for (User *U : Id.users())
    if (isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(U) && U->getType()->getIntegerBitWidth() >= 32)
      collectDivisions(*U, Found);
    else if (const auto Own = asDivision(*cast<Instruction>(U), &Id);
             Own && Own->Divisor >= ShortestRow && Own->Divisor <= INT32_MAX)
      Found.push_back(*Own);
}

} // namespace

bool splitFlatIds(Function &Kernel, Pieces &Parts, Job &Work) {
  if (asks(Kernel, Query::GlobalId, 1) || asks(Kernel, Query::GlobalId, 2))
    return false;
  Argument *Column = parameter(Kernel, Query::GlobalId, 0), *Row = parameter(Kernel, Query::GlobalId, 1);
  SmallVector<Division> Divisions;
  collectDivisions(*Column, Divisions);
  sort(Divisions, [](const Division &A, const Division &B) { return A.Divisor < B.Divisor; });
  const auto *Least = find_if(Divisions, [](const Division &Each) {
    return flowsInto(*Each.Result, [](const Use &U) { return isa<GetElementPtrInst>(U.getUser()); });
  });
  if (Least == Divisions.end() || Least->Divisor > LongestRow)
    return false;
  const uint32_t Length = Parts.RowLength = Least->Divisor;
  Work.remark(*Least->Result, "the id is split into rows of " + Twine(Length));

  IRBuilder<> B(&Kernel.getEntryBlock(), Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto StartOf = [&](Value *Rows) { return B.CreateMul(Rows, B.getInt32(Length), "", true, true); };
  const auto Within = [&](Value *Rows) { return B.CreateAdd(StartOf(Rows), Column, "", true, true); };
  Value *Flat = Within(Row);
  Column->replaceUsesWithIf(Flat, [&](const Use &U) { return U.getUser() != Flat; });
  for (const Division &Each : Divisions) {
    if (Each.Divisor % Length != 0)
      continue;
    B.SetInsertPoint(Each.Result);
    Value *Rows = B.getInt32(Each.Divisor / Length), *Rest = B.CreateURem(Row, Rows);
    Value *Same = Each.What == Division::Gives::Quotient    ? B.CreateUDiv(Row, Rows)
                  : Each.What == Division::Gives::Remainder ? Within(Rest)
                                                            : StartOf(B.CreateSub(Row, Rest));
    Each.Result->replaceAllUsesWith(B.CreateZExt(Same, Each.Result->getType()));
  }
  for (const auto [Id, Limit] : {std::pair(Column, Length), std::pair(Row, INT32_MAX / Length + 1)})
    Id->addAttr(Attribute::get(Kernel.getContext(), Attribute::Range, ConstantRange(APInt(32, 0), APInt(32, Limit))));
  return true;
}

} // namespace weft::compiler
