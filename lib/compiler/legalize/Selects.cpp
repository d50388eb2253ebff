#include "weft/compiler/legalize/Legalize.h"
#include "weft/compiler/target/Target.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// The CPU has one instruction for such a choice.
bool comparesChoices(Value *Condition, Value *IfTrue, Value *IfFalse) {
  auto *Test = dyn_cast<FCmpInst>(Condition);
  return Test && Test->isRelational() && !is_contained({CmpInst::FCMP_ORD, CmpInst::FCMP_UNO}, Test->getPredicate()) &&
         is_contained(Test->operands(), IfTrue) && is_contained(Test->operands(), IfFalse);
}

/// LLVM joins the two tests of `fmin` and `fmax`. Apart, the one that is no test for a NaN takes one instruction.
void splitExtrema(Function &F) {
  for (Instruction &I : instructions(F)) {
    Value *Test = nullptr, *IsNan = nullptr, *X = nullptr, *Y = nullptr;
    if (!match(&I, m_Select(m_LogicalOr(m_Value(IsNan), m_Value(Test)), m_Value(X), m_Value(Y))))
      continue;
    const auto TestsForNan = [](Value *V) { return match(V, m_SpecificFCmp(CmpInst::FCMP_UNO, m_Value(), m_Value())); };
    if (TestsForNan(Test))
      std::swap(Test, IsNan);
    if (!TestsForNan(IsNan) || !comparesChoices(Test, X, Y))
      continue;
    I.setOperand(0, IsNan);
    I.setOperand(2, IRBuilder<>(&I).CreateSelect(Test, X, Y));
  }
}

/// Moves a choice between two floats into the first lane of vectors.
class FirstLane {
public:
  explicit FirstLane(SelectInst &Select)
      : B(&Select), Element(Select.getType()), Lanes(128 / Element->getScalarSizeInBits()) {}

  Value *vectorOf(Value *V) {
    return isa<Constant>(V) ? B.CreateVectorSplat(Lanes, V)
                            : B.CreateInsertElement(FixedVectorType::get(V->getType(), Lanes), V, uint64_t{0});
  }

  /// All ones or all zeros. Comparisons are repeated here, since their results would come through the flags.
  Value *maskOf(Value *Condition, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 2;
    Type *Bits = B.getIntNTy(Element->getScalarSizeInBits());
    Value *Left = nullptr, *Right = nullptr;
    if (auto *Test = dyn_cast<FCmpInst>(Condition); Test && Test->getOperand(0)->getType() == Element)
      return B.CreateSExt(
          B.CreateFCmp(Test->getPredicate(), vectorOf(Test->getOperand(0)), vectorOf(Test->getOperand(1))),
          FixedVectorType::get(Bits, Lanes));
    const bool IsBoth = match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)));
    if (Depth == MaxDepth || (!IsBoth && !match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right)))))
      return vectorOf(B.CreateSExt(Condition, Bits));
    Value *First = maskOf(Left, Depth + 1), *Second = maskOf(Right, Depth + 1);
    return B.CreateBinOp(IsBoth ? Instruction::And : Instruction::Or, First,
                         isa<SelectInst>(Condition) ? B.CreateFreeze(Second) : Second);
  }

  IRBuilder<> B;

private:
  Type *Element;
  unsigned Lanes;
};

} // namespace

void keepSelectsBranchless(Function &F, const Target &Cpu) {
  // The CPU's own minimum would flush a denormal.
  if (F.getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE())
    splitExtrema(F);
  MDNode *Unpredictable = MDBuilder(F.getContext()).createUnpredictable();
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    auto *Select = dyn_cast<SelectInst>(&I);
    if (!Select || hasBranchWeightMD(I) || I.getType()->isVectorTy())
      continue;
    I.setMetadata(LLVMContext::MD_unpredictable, Unpredictable);
    if ((!I.getType()->isFloatTy() && !I.getType()->isDoubleTy()) ||
        comparesChoices(I.getOperand(0), I.getOperand(1), I.getOperand(2)))
      continue;
    FirstLane Lane(*Select);
    Value *Mask = Lane.maskOf(Select->getCondition());
    Value *IfTrue = Lane.vectorOf(Select->getTrueValue()), *IfFalse = Lane.vectorOf(Select->getFalseValue());
    I.replaceAllUsesWith(Lane.B.CreateExtractElement(Cpu.blend(Lane.B, Mask, IfTrue, IfFalse), uint64_t{0}));
    Replaced.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

} // namespace weft::compiler
