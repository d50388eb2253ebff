#include "weft/compiler/legalize/Legalize.h"

#include "weft/compiler/ir/Switches.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

bool isMask(const Value *V) { return V->getType()->isVectorTy() && V->getType()->isIntOrIntVectorTy(1); }

class MaskRewriter {
public:
  MaskRewriter(Function &F, unsigned RegisterLanes) : B(F.getContext()), RegisterLanes(RegisterLanes) {
    B.SetInsertPoint(F.getEntryBlock().begin());
    for (Argument &Parameter : F.args())
      if (isMask(&Parameter))
        Wide[&Parameter] = B.CreateSExt(&Parameter, wideType(&Parameter));
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      for (Instruction &I : *Block)
        if (isMask(&I))
          Masks.push_back(&I);
  }

  void run() {
    for (Instruction *I : Masks)
      Wide[I] = widen(*I);
    for (Instruction *I : Masks)
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (auto [Incoming, From] : zip_equal(Phi->incoming_values(), Phi->blocks()))
          cast<PHINode>(Wide[Phi])->addIncoming(wideOf(Incoming), From);
    for (Instruction *I : Masks) {
      for (User *U : to_vector(I->users()))
        if (isa<BitCastInst>(U))
          testByRegisters(*cast<BitCastInst>(U));
      redirectUses(*I);
    }
    SmallVector<WeakTrackingVH> Unused;
    for (Instruction *I : Masks) {
      Unused.emplace_back(Wide[I]);
      if (Replaced.contains(I)) {
        I->replaceAllUsesWith(PoisonValue::get(I->getType()));
        I->eraseFromParent();
      }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  }

private:
  static Type *wideType(Value *V) { return V->getType()->getWithNewBitWidth(32); }

  Value *wideOf(Value *V) { return isa<Constant>(V) ? B.CreateSExt(V, wideType(V)) : Wide.lookup(V); }

  /// Logic on masks becomes logic on integers. This runs last, so nothing will reason about their poison.
  Value *widen(Instruction &I) {
    B.SetInsertPoint(*I.getInsertionPointAfterDef());
    Value *Left = nullptr, *Right = nullptr;
    const auto Frozen = [&](Value *V) { return B.CreateFreeze(wideOf(V)); };
    Replaced.insert(&I);
    if (isa<PHINode>(I))
      return PHINode::Create(wideType(&I), I.getNumOperands(), "", I.getIterator());
    if (isa<FreezeInst>(I))
      return Frozen(I.getOperand(0));
    if (isa<SelectInst>(I) && !isMask(I.getOperand(0)))
      return B.CreateSelect(I.getOperand(0), wideOf(I.getOperand(1)), wideOf(I.getOperand(2)));
    if (I.isBitwiseLogicOp())
      return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), wideOf(I.getOperand(0)), wideOf(I.getOperand(1)));
    if (match(&I, m_LogicalAnd(m_Value(Left), m_Value(Right))))
      return B.CreateAnd(wideOf(Left), Frozen(Right));
    if (match(&I, m_LogicalOr(m_Value(Left), m_Value(Right))))
      return B.CreateOr(wideOf(Left), Frozen(Right));
    if (isa<SelectInst>(I))
      return B.CreateSelect(B.CreateIsNeg(wideOf(I.getOperand(0))), wideOf(I.getOperand(1)), wideOf(I.getOperand(2)));
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I); Shuffle && Shuffle->isSelect())
      return blendByLogic(*Shuffle);
    if (Value *Shared = getSplatValue(&I))
      return B.CreateVectorSplat(cast<VectorType>(I.getType())->getElementCount(),
                                 B.CreateSExt(Shared, B.getInt32Ty()));
    Replaced.erase(&I);
    return B.CreateSExt(&I, wideType(&I));
  }

  /// InstCombine makes this of a mask that is known for some lanes. Where it spans registers and has two users, the
  /// code generator can lose the lanes that are off, and so make a masked access whole.
  Value *blendByLogic(ShuffleVectorInst &Shuffle) {
    SmallVector<Constant *> Lanes;
    for (const auto [Lane, Source] : enumerate(Shuffle.getShuffleMask()))
      Lanes.push_back(B.getInt32(Source == int(Lane) ? ~0U : 0));
    Value *FromFirst = ConstantVector::get(Lanes);
    Value *First = B.CreateAnd(B.CreateFreeze(wideOf(Shuffle.getOperand(0))), FromFirst);
    return B.CreateOr(First, B.CreateAnd(B.CreateFreeze(wideOf(Shuffle.getOperand(1))), B.CreateNot(FromFirst)));
  }

  /// Whether any or all lanes of several registers are set follows from one logical operation for each.
  void testByRegisters(BitCastInst &Bits) {
    // SimplifyCFG joins the tests for all lanes and for none into a switch.
    for (User *U : to_vector(Bits.users()))
      if (auto *Switch = dyn_cast<SwitchInst>(U))
        splitIntoTests(*Switch);
    for (User *U : to_vector(Bits.users())) {
      auto *Test = dyn_cast<ICmpInst>(U);
      const bool ForAll = Test && match(Test->getOperand(1), m_AllOnes());
      unsigned Length = Bits.getType()->getScalarSizeInBits();
      if (!Test || !Test->isEquality() || !isPowerOf2_32(Length) || (!ForAll && !match(Test->getOperand(1), m_Zero())))
        continue;
      B.SetInsertPoint(Test);
      Value *Folded = Wide[Bits.getOperand(0)];
      while (Length > RegisterLanes) {
        Length /= 2;
        Value *Low = B.CreateShuffleVector(Folded, createSequentialMask(0, Length, 0));
        Value *High = B.CreateShuffleVector(Folded, createSequentialMask(Length, Length, 0));
        Folded = ForAll ? B.CreateAnd(Low, High) : B.CreateOr(Low, High);
      }
      Test->setOperand(0, B.CreateBitCast(B.CreateIsNeg(Folded), B.getIntNTy(Length)));
      Test->setOperand(1, B.getInt(ForAll ? APInt::getAllOnes(Length) : APInt::getZero(Length)));
    }
    if (Bits.use_empty())
      Bits.eraseFromParent();
  }

  void redirectUses(Instruction &I) {
    for (Use &U : make_early_inc_range(I.uses())) {
      auto *User = cast<Instruction>(U.getUser());
      if (Replaced.contains(User) || (!Replaced.contains(&I) && User->getParent() == I.getParent()))
        continue;
      B.SetInsertPoint(User);
      U = B.CreateIsNeg(Wide[&I]);
    }
  }

  IRBuilder<> B;
  unsigned RegisterLanes;
  SmallVector<Instruction *> Masks;
  DenseMap<Value *, Value *> Wide;
  SmallPtrSet<Instruction *, 32> Replaced;
};

} // namespace

void carryMasksAsIntegers(Function &F, unsigned RegisterBits) { MaskRewriter(F, RegisterBits / 32).run(); }

} // namespace weft::compiler
