#include "Retries.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// Enough for the conversions and joins of any spelling of the loop.
constexpr unsigned MaxDepth = 8;

Value *withoutBitCasts(Value *V) {
  while (match(V, m_BitCast(m_Value(V)))) {
  }
  return V;
}

class Retry {
public:
  Retry(const Loop &L, const DominatorTree &Dominators, AtomicCmpXchgInst &Exchange)
      : L(L), Dominators(Dominators), Exchange(Exchange), Pointer(Exchange.getPointerOperand()) {}

  bool isLockFree() const {
    SmallVector<BasicBlock *, 2> Latches;
    L.getLoopLatches(Latches);
    return isInvariant(Pointer, MaxDepth) && isFresh(Exchange.getCompareOperand(), MaxDepth) &&
           all_of(Latches, [&](BasicBlock *Latch) { return followsFailure(Latch, L.getHeader()); });
  }

private:
  /// Nothing has been hoisted yet, so an address may be computed anew in each round.
  bool isInvariant(Value *V, unsigned Depth) const {
    return L.isLoopInvariant(V) ||
           (Depth > 0 && isa<GetElementPtrInst, CastInst, BinaryOperator>(V) &&
            all_of(cast<User>(V)->operands(), [&](Value *Operand) { return isInvariant(Operand, Depth - 1); }));
  }

  bool isFound(Value *V) const { return match(withoutBitCasts(V), m_ExtractValue<0>(m_Specific(&Exchange))); }

  /// Whether, in every round but the first, this was read from the exchange's address in that round or the last.
  bool isFresh(Value *V, unsigned Depth, bool IsFromLastRound = false) const {
    auto *I = dyn_cast<Instruction>(withoutBitCasts(V));
    if (!I || !L.contains(I) || Depth == 0)
      return false;
    // Where the exchange succeeded, the loop ends, so what a choice gives in that case does not count.
    if (auto *Choice = dyn_cast<SelectInst>(I))
      return all_of(std::array{true, false}, [&](bool Way) {
        return (IsFromLastRound && implies(Choice->getCondition(), Way, /*Success=*/true)) ||
               isFresh(Choice->getOperand(Way ? 1 : 2), Depth - 1, IsFromLastRound);
      });
    auto *Phi = dyn_cast<PHINode>(I);
    if (!Phi)
      return isFound(I) || (isa<LoadInst, AtomicRMWInst>(I) && I->getOperand(0) == Pointer);
    const bool IsCarried = Phi->getParent() == L.getHeader();
    return !(IsCarried && IsFromLastRound) && all_of(Phi->incoming_values(), [&](Use &Incoming) {
      return !L.contains(Phi->getIncomingBlock(Incoming)) || isFresh(Incoming, Depth - 1, IsFromLastRound || IsCarried);
    });
  }

  /// Whether a condition with this value shows that the exchange had that outcome.
  bool implies(Value *Condition, bool Holds, bool Success, unsigned Depth = MaxDepth) const {
    Value *Left = nullptr, *Right = nullptr;
    CmpPredicate Test;
    if (Depth == 0 || match(Condition, m_ExtractValue<1>(m_Specific(&Exchange))))
      return Depth != 0 && Holds == Success;
    if (match(Condition, m_Not(m_Value(Left))))
      return implies(Left, !Holds, Success, Depth - 1);
    if (Holds ? match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)))
              : match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right))))
      return implies(Left, Holds, Success, Depth - 1) || implies(Right, Holds, Success, Depth - 1);
    if (!match(Condition, m_ICmp(Test, m_Value(Left), m_Value(Right))) || !ICmpInst::isEquality(Test))
      return false;
    if (isFound(Right))
      std::swap(Left, Right);
    return isFound(Left) && withoutBitCasts(Right) == withoutBitCasts(Exchange.getCompareOperand()) &&
           (Holds == (Test == CmpInst::ICMP_EQ)) == Success;
  }

  /// Whether every way through the round to this edge has seen the exchange fail.
  bool followsFailure(BasicBlock *From, BasicBlock *To) const {
    const auto Shows = [&](BasicBlock *Source, BasicBlock *Target) {
      auto *Branch = dyn_cast<BranchInst>(Source->getTerminator());
      return Branch && Branch->isConditional() && Branch->getSuccessor(0) != Branch->getSuccessor(1) &&
             implies(Branch->getCondition(), Branch->getSuccessor(0) == Target, /*Success=*/false);
    };
    if (Shows(From, To))
      return true;
    for (BasicBlock *Block = From; Block != L.getHeader(); Block = Dominators[Block]->getIDom()->getBlock())
      if (BasicBlock *Only = Block->getSinglePredecessor(); Only && Shows(Only, Block))
        return true;
    return false;
  }

  const Loop &L;
  const DominatorTree &Dominators;
  AtomicCmpXchgInst &Exchange;
  Value *Pointer;
};

} // namespace

bool isLockFreeRetry(const Loop &L, const DominatorTree &Dominators) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I); Exchange && Retry(L, Dominators, *Exchange).isLockFree())
        return true;
  return false;
}

} // namespace weft::compiler
