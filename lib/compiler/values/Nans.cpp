#include "weft/compiler/values/Nans.h"

#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/values/Denormals.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

using Instructions = SetVector<Instruction *>;

bool isFloat(const Value *V) { return V->getType()->isFPOrFPVectorTy(); }

Instruction *userOf(const Use &U) { return cast<Instruction>(U.getUser()); }

bool handsOn(const Use &U) {
  return isFloat(U) && movesFloats(*userOf(U)) &&
         (U.getOperandNo() == 0 || !match(U.getUser(), m_CopySign(m_Value(), m_Value())));
}

bool readsBits(const Use &U) { return !handsOn(U) && !ignoresNanBits(*userOf(U)); }

Instructions findAll(Function &F, function_ref<bool(const Instruction *)> IsWanted) {
  return {from_range, make_filter_range(make_pointer_range(instructions(F)), IsWanted)};
}

/// The marks, and all that hands their results on.
Instructions findCarriers(const Instructions &Marks) {
  Instructions Carriers = Marks;
  for (size_t Index = 0; Index < Carriers.size(); ++Index)
    for (const Use &U : Carriers[Index]->uses())
      if (handsOn(U))
        Carriers.insert(userOf(U));
  return Carriers;
}

/// The carriers whose bits something reads, at once or after they were handed on.
Instructions findVisible(const Instructions &Carriers) {
  Instructions Visible(from_range,
                       make_filter_range(Carriers, [](Instruction *I) { return any_of(I->uses(), readsBits); }));
  for (size_t Index = 0; Index < Visible.size(); ++Index)
    for (const Use &Operand : Visible[Index]->operands())
      if (auto *Source = dyn_cast<Instruction>(Operand); handsOn(Operand) && Carriers.contains(Source))
        Visible.insert(Source);
  return Visible;
}

/// The carriers that may hold a NaN other than the one, and so cannot take over the marks of their operands.
Instructions findMixed(const Instructions &Carriers, bool Flushes) {
  const auto BringsOtherBits = [&](const Use &Operand) {
    if (!handsOn(Operand) || Carriers.contains(dyn_cast<Instruction>(Operand)))
      return false;
    return !hasNoOtherNan(Operand) || (Flushes && isTinyConstant(Operand));
  };
  Instructions Mixed(from_range, make_filter_range(Carriers, [&](Instruction *I) {
                       return isa<UnaryOperator>(I) || match(I, m_CopySign(m_Value(), m_Value())) ||
                              any_of(I->operands(), BringsOtherBits);
                     }));
  for (size_t Index = 0; Index < Mixed.size(); ++Index)
    for (const Use &U : Mixed[Index]->uses())
      if (handsOn(U))
        Mixed.insert(userOf(U));
  return Mixed;
}

void markUses(Instruction &I, function_ref<bool(const Use &)> NeedsMark) {
  const SmallVector<Use *> Uses(make_pointer_range(make_filter_range(I.uses(), NeedsMark)));
  if (Uses.empty())
    return;
  IRBuilder<> B(I.getParent(), *I.getInsertionPointAfterDef());
  B.SetCurrentDebugLocation(I.getDebugLoc());
  Value *Mark = markNan(B, &I);
  for (Use *Each : Uses)
    *Each = Mark;
}

void bypass(const Instructions &Calls) {
  for (Instruction *Call : Calls) {
    Call->replaceAllUsesWith(Call->getOperand(0));
    Call->eraseFromParent();
  }
}

bool combinesFloats(const Instruction &I) {
  const std::optional<Collective> Call = isFloat(&I) ? asCollective(I) : std::nullopt;
  return Call && Call->Op != Operation::None;
}

/// One comparison tells of two registers, and the blends are left to a path that is seldom taken.
Value *withOneNanBehindBranch(IRBuilder<> &B, Value *X, unsigned RegisterLanes) {
  const auto Register = [&](unsigned First) {
    return B.CreateShuffleVector(X, createSequentialMask(First, RegisterLanes, 0));
  };
  const unsigned Lanes = cast<FixedVectorType>(X->getType())->getNumElements();
  Value *Found = B.CreateFCmpUNO(Register(0), Register(RegisterLanes));
  for (unsigned First = 2 * RegisterLanes; First < Lanes; First += 2 * RegisterLanes)
    Found = B.CreateOr(Found, B.CreateFCmpUNO(Register(First), Register(First + RegisterLanes)));
  Value *Any = B.CreateIsNotNull(B.CreateBitCast(B.CreateFreeze(Found), B.getIntNTy(RegisterLanes)));
  BasicBlock *Usual = B.GetInsertBlock();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Any, B.GetInsertPoint(), /*Unreachable=*/false,
                                             MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
  PHINode *Result = PHINode::Create(X->getType(), 2, "", B.GetInsertBlock()->getSingleSuccessor()->begin());
  Result->addIncoming(X, Usual);
  Result->addIncoming(withOneNan(B, X), B.GetInsertBlock());
  return Result;
}

Value *settle(IRBuilder<> &B, Value *X, unsigned RegisterBits) {
  const unsigned Bits = X->getType()->getPrimitiveSizeInBits(), ElementBits = X->getType()->getScalarSizeInBits();
  const bool FillsPairs = RegisterBits != 0 && Bits % (2 * RegisterBits) == 0 && is_contained({32U, 64U}, ElementBits);
  return FillsPairs ? withOneNanBehindBranch(B, X, RegisterBits / ElementBits) : withOneNan(B, X);
}

} // namespace

bool isArithmetic(const Instruction &I) {
  if (!isFloat(&I))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->doesNotAccessMemory() && !movesFloats(I);
  return isa<BinaryOperator, FPExtInst, FPTruncInst>(I);
}

bool ignoresNanBits(const Instruction &I) {
  return isArithmetic(I) || isa<FCmpInst, FPToSIInst, FPToUIInst>(I) || combinesFloats(I);
}

bool movesFloats(const Instruction &I) {
  return isa<PHINode, SelectInst, FreezeInst, UnaryOperator, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
             I) ||
         match(&I, m_FAbs(m_Value())) || match(&I, m_CopySign(m_Value(), m_Value()));
}

Value *withOneNan(IRBuilderBase &B, Value *X) {
  return B.CreateSelect(B.CreateFCmpUNO(X, X), ConstantFP::getQNaN(X->getType()), X);
}

Value *markNan(IRBuilderBase &B, Value *X) { return B.CreateUnaryIntrinsic(Intrinsic::canonicalize, X); }

bool isNanMark(const Value *V) { return match(V, m_FCanonicalize(m_Value())); }

bool hasNoOtherNan(Value *V) {
  auto *C = dyn_cast<Constant>(V);
  return C ? isa<UndefValue>(C) || match(C, m_NonNaN()) || C == ConstantFP::getQNaN(C->getType())
           : isa<SIToFPInst, UIToFPInst>(V);
}

Value *sealNanBits(IRBuilderBase &B, Value *X) { return B.CreateArithmeticFence(X, X->getType()); }

void removeSeals(Function &Kernel) {
  bypass(findAll(Kernel, [](const Instruction *I) { return match(I, m_Intrinsic<Intrinsic::arithmetic_fence>()); }));
}

void markNans(Function &F) {
  const auto Computes = [](const Instruction *I) { return (isArithmetic(*I) && !isNanMark(I)) || combinesFloats(*I); };
  for (Instruction *I : findAll(F, Computes))
    markUses(*I, [](const Use &U) { return !ignoresNanBits(*userOf(U)); });
}

void sinkNanMarks(Function &Kernel) {
  const Instructions Marks = findAll(Kernel, isNanMark), Carriers = findCarriers(Marks);
  const Instructions Visible = findVisible(Carriers), Mixed = findMixed(Carriers, flushesDenormals(Kernel));
  for (Instruction *I : Visible)
    if (!Mixed.contains(I))
      markUses(*I, [&](const Use &U) {
        return readsBits(U) || (handsOn(U) && Mixed.contains(userOf(U)) && Visible.contains(userOf(U)));
      });
  bypass(Marks);
}

void expandNanMarks(Function &F, unsigned RegisterBits) {
  const bool Flushes = flushesDenormals(F);
  for (Instruction *Mark : findAll(F, isNanMark)) {
    IRBuilder<> B(Mark);
    Value *X = Mark->getOperand(0);
    Mark->replaceUsesWithIf(X, [](const Use &U) { return ignoresNanBits(*userOf(U)) && !isNanMark(U.getUser()); });
    if (!Mark->use_empty()) {
      // Before further work, such as a transposition, a branch costs more in spills than it saves.
      const bool IsOnlyStored = all_of(Mark->users(), IsaPred<StoreInst>);
      Value *Result = Flushes ? flushResult(B, X) : X;
      Mark->replaceAllUsesWith(isKnownNeverNaN(X, SimplifyQuery(F.getDataLayout()))
                                   ? Result
                                   : settle(B, Result, IsOnlyStored ? RegisterBits : 0));
    }
    Mark->eraseFromParent();
  }
}

} // namespace weft::compiler
