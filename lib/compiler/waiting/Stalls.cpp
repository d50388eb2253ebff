// When a work-item in a loop that may wait lets others run.
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/Waits.h"
#include "weft/compiler/waiting/WaitingLoops.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// A work-item that keeps busy while it waits, as by counting its tries, stalls once in so many rounds.
constexpr uint64_t RoundsInTurn = 64;
/// The reference takes a loop for endless after this many rounds.
constexpr uint64_t EndlessRounds = uint64_t{1} << 32;
/// Across a barrier, a work-item cannot see whether its group gets on. There the reference lets this many rounds
/// repeat.
constexpr uint64_t EndlessRepeats = uint64_t{1} << 20;

class StallEmitter {
public:
  StallEmitter(const WaitingLoop &Loop, bool KeepsOrder)
      : Loop(Loop), KeepsOrder(KeepsOrder), Kernel(*Loop.Header->getParent()), B(Kernel.getContext()),
        Word(B.getIntNTy(KeepsOrder ? 64 : 32)), Digest(newVariable()), Remembered(newVariable()),
        Rounds(newVariable()), Repeats(newVariable()) {}

  void emit() {
    const BasicBlock::iterator Top = Loop.Header->getFirstNonPHIIt();
    for (Instruction *Input : Loop.Inputs) {
      B.SetInsertPoint(isa<PHINode>(Input) ? Top : std::next(Input->getIterator()));
      absorb(Input);
    }
    B.SetInsertPoint(Top);
    B.SetCurrentDebugLocation(Loop.Poll->getDebugLoc());
    Value *Round = B.CreateAdd(load(Rounds), word(1));
    B.CreateStore(Round, Rounds);
    Value *Stalls = KeepsOrder ? wouldHang(Round) : isDue(Round);
    B.CreateStore(word(1), Digest);
    call(WaitCall, B.getVoidTy(), Stalls)->setCannotDuplicate();
  }

private:
  /// It is zero whenever the loop is entered.
  Value *newVariable() {
    B.SetInsertPoint(Kernel.getEntryBlock().begin());
    Value *Variable = B.CreateAlloca(Word);
    for (BasicBlock *Entry : Loop.Entries)
      IRBuilder<>(Entry->getTerminator()).CreateStore(word(0), Variable);
    return Variable;
  }

  Value *word(uint64_t Number) const { return ConstantInt::get(Word, Number); }
  Value *load(Value *Variable) { return B.CreateLoad(Word, Variable); }

  CallInst *call(StringRef Name, Type *Result, Value *Operand) {
    CallInst *Call = B.CreateCall(Kernel.getParent()->getOrInsertFunction(Name, Result, Operand->getType()), Operand);
    Call->setConvergent();
    Call->setDoesNotThrow();
    return Call;
  }

  Value *ballot(Value *Vote) { return call(PresentBallot, B.getInt64Ty(), B.CreateZExt(Vote, B.getInt32Ty())); }

  void absorb(Value *V) {
    Type *Ty = V->getType();
    if (Ty->isAggregateType()) {
      for (unsigned Index = 0; Index < (Ty->isStructTy() ? Ty->getStructNumElements() : Ty->getArrayNumElements());
           ++Index)
        absorb(B.CreateExtractValue(V, Index));
      return;
    }
    if (Ty->isPtrOrPtrVectorTy())
      V = B.CreatePtrToInt(V, Kernel.getDataLayout().getIntPtrType(Ty));
    if (const auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
      for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index)
        absorb(B.CreateExtractElement(V, Index));
      return;
    }
    V = B.CreateBitCast(B.CreateFreeze(V), B.getIntNTy(V->getType()->getScalarSizeInBits()));
    B.CreateStore(mix(load(Digest), B.CreateZExtOrTrunc(V, Word)), Digest);
  }

  Value *mix(Value *Earlier, Value *Input) {
    if (!KeepsOrder)
      return B.CreateAdd(B.CreateAdd(Earlier, Earlier), Input);
    constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
    Value *Mixed = B.CreateMul(B.CreateXor(Earlier, Input), word(GoldenRatio));
    return B.CreateXor(Mixed, B.CreateLShr(Mixed, 32));
  }

  Value *repeats(Value *Round) {
    return B.CreateAnd(B.CreateICmpEQ(load(Digest), load(Remembered)), B.CreateICmpNE(Round, word(1)));
  }

  Value *isDue(Value *Round) {
    Value *TurnIsOver = B.CreateIsNull(B.CreateAnd(Round, RoundsInTurn - 1));
    // A barrier gives the rest of the group its turn anyway.
    if (Loop.HasBarrier)
      return TurnIsOver;
    Value *Repeated = repeats(Round);
    B.CreateStore(load(Digest), Remembered);
    return B.CreateOr(Repeated, TurnIsOver);
  }

  /// Brent's test for a cycle: each round is compared with the last whose number was a power of two. Lanes run in
  /// step, so they are in a cycle only if all are, and none has left.
  Value *wouldHang(Value *Round) {
    absorb(ballot(B.getTrue()));
    Value *Repeated = repeats(Round);
    Value *IsPower = B.CreateIsNull(B.CreateAnd(Round, B.CreateSub(Round, word(1))));
    B.CreateStore(B.CreateSelect(IsPower, load(Digest), load(Remembered)), Remembered);
    if (Loop.HasBarrier) {
      Value *Count = B.CreateSelect(Repeated, B.CreateAdd(load(Repeats), word(1)), word(0));
      B.CreateStore(Count, Repeats);
      Repeated = B.CreateICmpUGT(Count, word(EndlessRepeats));
    }
    Value *Hangs = B.CreateOr(Repeated, B.CreateICmpUGT(Round, word(EndlessRounds)));
    Value *AllHang = B.CreateIsNull(ballot(B.CreateNot(Hangs)));
    // There is no order to keep after that, and the next cycle would take twice as long to show.
    B.CreateStore(B.CreateSelect(AllHang, word(EndlessRounds), Round), Rounds);
    return AllHang;
  }

  const WaitingLoop &Loop;
  bool KeepsOrder;
  Function &Kernel;
  IRBuilder<> B;
  /// The reference must not take two rounds for the same by chance. Elsewhere that only costs a needless stall.
  IntegerType *Word;
  Value *Digest; ///< Of the inputs since the last round began.
  Value *Remembered;
  Value *Rounds;
  Value *Repeats;
};

} // namespace

void insertWaits(const std::vector<WaitingLoop> &Loops, Passes &Run, Job &Work) {
  const abi::Semantics &Meaning = Work.Key.Meaning;
  for (const WaitingLoop &Each : Loops) {
    Work.remark(*Each.Poll, "may wait here for other work-items, which then get to run");
    StallEmitter(Each, Meaning.Reference && Meaning.Order <= abi::Ascending).emit();
  }
  if (!Loops.empty())
    Run.promote(*Loops.front().Header->getParent());
}

} // namespace weft::compiler
