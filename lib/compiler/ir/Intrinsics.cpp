#include "weft/compiler/ir/Intrinsics.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace weft::compiler {

StringRef calleeName(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->getCalledOperand()->getName() : "";
}

std::optional<Collective> asCollective(const Instruction &I) {
  using Scope = Collective::Scope;
  using Kind = Collective::Kind;
  StringRef Name = calleeName(I);
  if (!Name.consume_front("weft."))
    return std::nullopt;
  if (Name == "barrier")
    return Collective{Scope::Group, Kind::Barrier};
  const auto [ScopeName, AfterScope] = Name.split('.');
  const auto [KindName, AfterKind] = AfterScope.split('.');
  const auto Among = StringSwitch<std::optional<Scope>>(ScopeName)
                         .Case("group", Scope::Group)
                         .Case("lane", Scope::Lane)
                         .Case("region", Scope::Region)
                         .Default(std::nullopt);
  const auto What = StringSwitch<std::optional<Kind>>(KindName)
                        .Case("barrier", Kind::Barrier)
                        .Case("reduce", Kind::Reduce)
                        .Case("inclusive", Kind::Inclusive)
                        .Case("exclusive", Kind::Exclusive)
                        .Case("cluster", Kind::Cluster)
                        .Case("broadcast", Kind::Broadcast)
                        .Case("shuffle", Kind::Shuffle)
                        .Case("ballot", Kind::Ballot)
                        .Default(std::nullopt);
  if (!Among || !What)
    return std::nullopt;
  return Collective{*Among, *What,
                    StringSwitch<Operation>(AfterKind.split('.').first)
                        .Case("add", Operation::Add)
                        .Case("mul", Operation::Mul)
                        .Case("smin", Operation::SMin)
                        .Case("smax", Operation::SMax)
                        .Case("umin", Operation::UMin)
                        .Case("umax", Operation::UMax)
                        .Case("fmin", Operation::FMin)
                        .Case("fmax", Operation::FMax)
                        .Case("and", Operation::And)
                        .Case("or", Operation::Or)
                        .Case("xor", Operation::Xor)
                        .Default(Operation::None)};
}

bool synchronizesGroup(const Instruction &I) {
  const std::optional<Collective> Call = asCollective(I);
  return Call && Call->Among == Collective::Scope::Group;
}

Constant *identityOf(Operation Op, Type *Ty) {
  const bool IsFloat = Ty->isFPOrFPVectorTy();
  const unsigned Bits = Ty->getScalarSizeInBits();
  switch (Op) {
  case Operation::Add: return IsFloat ? ConstantFP::getNegativeZero(Ty) : Constant::getNullValue(Ty);
  case Operation::Mul: return IsFloat ? ConstantFP::get(Ty, 1.0) : ConstantInt::get(Ty, 1);
  case Operation::SMin: return ConstantInt::get(Ty, APInt::getSignedMaxValue(Bits));
  case Operation::SMax: return ConstantInt::get(Ty, APInt::getSignedMinValue(Bits));
  case Operation::FMin: return ConstantFP::getInfinity(Ty);
  case Operation::FMax: return ConstantFP::getInfinity(Ty, /*Negative=*/true);
  case Operation::UMin:
  case Operation::And: return Constant::getAllOnesValue(Ty);
  default: return Constant::getNullValue(Ty);
  }
}

Constant *exclusiveStartOf(Operation Op, Type *Ty) {
  return Op == Operation::Add ? Constant::getNullValue(Ty) : identityOf(Op, Ty);
}

Value *combine(IRBuilderBase &B, Operation Op, Value *Left, Value *Right) {
  const bool IsFloat = Left->getType()->isFPOrFPVectorTy();
  switch (Op) {
  case Operation::Add: return IsFloat ? B.CreateFAdd(Left, Right) : B.CreateAdd(Left, Right);
  case Operation::Mul: return IsFloat ? B.CreateFMul(Left, Right) : B.CreateMul(Left, Right);
  case Operation::SMin: return B.CreateBinaryIntrinsic(Intrinsic::smin, Left, Right);
  case Operation::SMax: return B.CreateBinaryIntrinsic(Intrinsic::smax, Left, Right);
  case Operation::UMin: return B.CreateBinaryIntrinsic(Intrinsic::umin, Left, Right);
  case Operation::UMax: return B.CreateBinaryIntrinsic(Intrinsic::umax, Left, Right);
  // Starting from an infinity that is always on the left, these pass over NaNs, in one instruction.
  case Operation::FMin: return B.CreateSelect(B.CreateFCmpOLT(Right, Left), Right, Left);
  case Operation::FMax: return B.CreateSelect(B.CreateFCmpOGT(Right, Left), Right, Left);
  case Operation::And: return B.CreateAnd(Left, Right);
  case Operation::Xor: return B.CreateXor(Left, Right);
  default: return B.CreateOr(Left, Right);
  }
}

Value *foldLanes(IRBuilderBase &B, Operation Op, Value *Vector) {
  for (unsigned Half = cast<FixedVectorType>(Vector->getType())->getNumElements() / 2; Half > 0; Half /= 2) {
    Value *Low = B.CreateShuffleVector(Vector, createSequentialMask(0, Half, 0));
    Vector = combine(B, Op, Low, B.CreateShuffleVector(Vector, createSequentialMask(Half, Half, 0)));
  }
  return B.CreateExtractElement(Vector, uint64_t{0});
}

} // namespace weft::compiler
