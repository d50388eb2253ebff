// Marks, LLVM's intrinsics and those of kernel-lib/intrinsics.h.
#include "Emitter.h"
#include "weft/compiler/ir/Intrinsics.h"

using namespace llvm;

namespace weft::compiler::scalar {
namespace {

/// In the order of Query.
constexpr StringRef Queries[] = {
    "global.id",  "local.id",        "group.id", "global.size", "global.offset", "local.size",  "enqueued.local.size",
    "num.groups", "local.linear.id", "work.dim", "lane.id",     "lane.count",    "sub.group.id"};

/// In the order of Operation.
constexpr std::pair<Op, uint8_t> Combiners[] = {
    {Op::Copy, 0},  {Op::Add, 0},      {Op::Multiply, 0}, {Op::Least, IsSigned}, {Op::Greatest, IsSigned},
    {Op::Least, 0}, {Op::Greatest, 0}, {Op::Least, 0},    {Op::Greatest, 0},     {Op::And, 0},
    {Op::Or, 0},    {Op::Xor, 0}};

} // namespace

Emitter::Registers Emitter::function(Instruction &I, StringRef Name, unsigned Operands) {
  return eachComponent(I, {.Code = Op::Function, .Extra = nameOf(Name)}, Operands);
}

Emitter::Registers Emitter::emitCall(CallInst &Call) {
  if (const std::optional<Mark> Is = asMark(&Call))
    return eachComponent(Call,
                         {.Code = Is->Code,
                          .From = static_cast<uint8_t>(Is->Reason),
                          .Flags = static_cast<uint8_t>(Is->Flags),
                          .Extra = nameOf(Is->Name)},
                         Call.arg_size());
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return emitIntrinsic(*Intrinsic);
  if (const std::optional<Collective> Is = asCollective(Call)) {
    const bool OfLanes = Is->Among == Collective::Scope::Lane;
    if (Is->What == Collective::Kind::Barrier)
      return {emit({.Code = OfLanes ? Op::Collective : Op::Barrier,
                    .Flags = static_cast<uint8_t>(OfLanes ? AmongLanes : 0),
                    .A = registersOf(Call.getArgOperand(0))[0]})};
    const auto [Code, Flags] = Combiners[static_cast<size_t>(Is->Op)];
    return eachComponent(Call,
                         {.Code = Op::Collective,
                          .From = static_cast<uint8_t>(Is->What),
                          .Flags = static_cast<uint8_t>(Flags | (OfLanes ? AmongLanes : 0)),
                          .Extra = static_cast<uint32_t>(Code)},
                         Call.arg_size());
  }
  StringRef Name = calleeName(Call);
  Name.consume_front("weft.");
  for (auto [Index, Known] : enumerate(Queries))
    if (Name == Known || Name.drop_back(2) == Known)
      return {emit({.Code = Op::Query,
                    .Width = 64,
                    .From = static_cast<uint8_t>(Name == Known ? 0 : Name.back() - '0'),
                    .Extra = static_cast<uint32_t>(Index)})};
  if (Name == "address.space")
    return eachComponent(Call, {Op::AddressSpace}, 1);
  if (Name == "print")
    return {0};
  if (Name.consume_front("estimate."))
    return function(Call, Name == "rsqrt" ? "rsqrt" : "recip", 1);
  if (Name.consume_front("sleef."))
    return function(Call, Name.split('_').first.drop_back(widthOf(Call.getType()) == 32 ? 1 : 0), Call.arg_size());
  refuse(Name);
  return fresh(Call.getType());
}

Emitter::Register Emitter::emitClassTest(Register X, Type &Ty, unsigned Classes) {
  const uint8_t Width = widthOf(&Ty);
  const fltSemantics &Format = Ty.getScalarType()->getFltSemantics();
  const auto Test = [&](uint8_t Relations, Register Left, const APFloat &Right) {
    return emit(
        {Op::FloatCompare, 1, Width, 0, 0, Left, constant(Right.bitcastToAPInt().getZExtValue()), 0, Relations});
  };
  const APFloat Zero = APFloat::getZero(Format), Normal = APFloat::getSmallestNormalized(Format),
                Infinity = APFloat::getInf(Format);
  const std::tuple<unsigned, APFloat, APFloat> Bands[] = {
      {fcZero, Zero, Zero},
      {fcSubnormal, APFloat::getSmallest(Format), Normal - APFloat::getSmallest(Format)},
      {fcNormal, Normal, APFloat::getLargest(Format)},
      {fcInf, Infinity, Infinity}};
  const Register Size = integer(Op::CopySign, Width, X, 0, IsFloat);
  Register Any = (Classes & fcNan) != 0 ? Test(IsUnordered, X, Zero) : 0;
  for (const auto &[Band, Least, Greatest] : Bands) {
    if ((Classes & Band) == 0)
      continue;
    const Register Above = Test(IsEqual | IsGreater, Size, Least);
    Register Inside = integer(Op::And, 1, Above, Test(IsEqual | IsLess, Size, Greatest));
    if ((Classes & Band) != Band)
      Inside =
          integer(Op::And, 1, Inside,
                  compare((Classes & Band & fcNegative) != 0 ? IsLess : IsEqual | IsGreater, Width, X, 0, IsSigned));
    Any = integer(Op::Or, 1, Any, Inside);
  }
  return Any;
}

Emitter::Register Emitter::emitComposed(IntrinsicInst &Call, uint8_t Width, ArrayRef<Register> Operands) {
  const auto Do = [&](Op Code, Register A, Register B, uint8_t Flags = 0) { return integer(Code, Width, A, B, Flags); };
  const auto IsNegative = [&](Register X) { return compare(IsLess, Width, X, 0, IsSigned); };
  const uint64_t Ones = maskTrailingOnes<uint64_t>(std::min<unsigned>(Width, 64));
  const Register A = Operands[0], B = Operands[1];
  switch (const Intrinsic::ID Id = Call.getIntrinsicID()) {
  case Intrinsic::abs: return Do(Op::Greatest, A, Do(Op::Subtract, 0, A), IsSigned);
  case Intrinsic::usub_sat: return Do(Op::Subtract, Do(Op::Greatest, A, B), B);
  case Intrinsic::uadd_sat: return Do(Op::Add, Do(Op::Least, A, Do(Op::Subtract, constant(Ones), B)), B);
  case Intrinsic::sadd_sat:
  case Intrinsic::ssub_sat: {
    const Register Wrapped = Do(Id == Intrinsic::sadd_sat ? Op::Add : Op::Subtract, A, B);
    const Register Fell = compare(Id == Intrinsic::sadd_sat ? IsLess : IsGreater, Width, Wrapped, A, IsSigned);
    const Register Limit = select(Width, IsNegative(A), constant(Ones / 2 + 1), constant(Ones / 2));
    return select(Width, integer(Op::Xor, 1, Fell, IsNegative(B)), Limit, Wrapped);
  }
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    const Register Count = Do(Op::Remainder, Operands[2], constant(Width)),
                   Rest = Do(Op::Subtract, constant(Width), Count);
    const bool Left = Id == Intrinsic::fshl;
    return Do(Op::Or, Do(Op::ShiftLeft, A, Left ? Count : Rest), Do(Op::ShiftRight, B, Left ? Rest : Count));
  }
  case Intrinsic::bswap:
  case Intrinsic::bitreverse: {
    const unsigned Unit = Id == Intrinsic::bswap ? 8 : 1;
    Register Whole = 0;
    for (unsigned At = 0; At < Width; At += Unit)
      Whole = Do(Op::Or, Do(Op::ShiftLeft, Whole, constant(Unit)),
                 Do(Op::And, Do(Op::ShiftRight, A, constant(At)), constant((1U << Unit) - 1)));
    return Whole;
  }
  case Intrinsic::is_fpclass:
    return emitClassTest(A, *Call.getOperand(0)->getType(), cast<ConstantInt>(Call.getOperand(1))->getZExtValue());
  case Intrinsic::scmp:
  case Intrinsic::ucmp: {
    const auto Holds = [&](Relation Test) {
      return resize(compare(Test, widthOf(Call.getOperand(0)->getType()), A, B, Id == Intrinsic::scmp ? IsSigned : 0),
                    1, Width);
    };
    const Register Above = Holds(IsGreater);
    return Do(Op::Subtract, Above, Holds(IsLess));
  }
  default: refuse(calleeName(Call)); return 0;
  }
}

Emitter::Registers Emitter::emitReduction(IntrinsicInst &Call) {
  static constexpr std::pair<StringRef, Operation> Known[] = {
      {"add", Operation::Add},   {"mul", Operation::Mul},   {"smin", Operation::SMin}, {"smax", Operation::SMax},
      {"umin", Operation::UMin}, {"umax", Operation::UMax}, {"fmin", Operation::FMin}, {"fmax", Operation::FMax},
      {"and", Operation::And},   {"or", Operation::Or},     {"xor", Operation::Xor}};
  const StringRef Name = calleeName(Call).rsplit('.').first.rsplit('.').second;
  const auto *Found = find_if(Known, [&](const auto &Each) { return Each.first == Name; });
  if (Found == std::end(Known)) {
    refuse(calleeName(Call));
    return {0};
  }
  const auto [Code, Flags] = Combiners[static_cast<size_t>(Found->second)];
  const Registers Parts = registersOf(Call.getArgOperand(0));
  Register Whole = Parts[0];
  for (const Register Part : drop_begin(Parts))
    Whole = integer(Code, widthOf(Call.getType()), Whole, Part, Flags | kindOf(Call.getType()));
  return {Whole};
}

Emitter::Registers Emitter::emitIntrinsic(IntrinsicInst &Call) {
  const auto Each = [&](Op Code, unsigned Operands, uint8_t Flags = 0) {
    return eachComponent(Call, {.Code = Code, .Flags = Flags}, Operands);
  };
  const auto Operand = [&](unsigned Index) { return registersOf(Call.getArgOperand(Index)); };
  if (isa<MemIntrinsic>(Call))
    return {emit({isa<MemSetInst>(Call) ? Op::FillBytes : Op::CopyBytes, 8, 64, 0, 0, Operand(0)[0], Operand(1)[0],
                  Operand(2)[0]})};
  if (calleeName(Call).starts_with("llvm.vector.reduce."))
    return emitReduction(Call);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::canonicalize:
  case Intrinsic::arithmetic_fence: return Operand(0);
  case Intrinsic::smin: return Each(Op::Least, 2, IsSigned);
  case Intrinsic::smax: return Each(Op::Greatest, 2, IsSigned);
  case Intrinsic::minnum:
  case Intrinsic::minimumnum:
  case Intrinsic::umin: return Each(Op::Least, 2);
  case Intrinsic::maxnum:
  case Intrinsic::maximumnum:
  case Intrinsic::umax: return Each(Op::Greatest, 2);
  case Intrinsic::ctpop: return Each(Op::CountOnes, 1);
  case Intrinsic::ctlz: return Each(Op::LeadingZeros, 1);
  case Intrinsic::cttz: return Each(Op::TrailingZeros, 1);
  case Intrinsic::fmuladd:
  case Intrinsic::fma: return Each(Op::Fused, 3);
  case Intrinsic::copysign: return Each(Op::CopySign, 2);
  case Intrinsic::fabs: return Each(Op::CopySign, 1);
  case Intrinsic::fptosi_sat: return Each(Op::ToInteger, 1, IsSigned | Saturates);
  case Intrinsic::fptoui_sat: return Each(Op::ToInteger, 1, Saturates);
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven: return function(Call, "rint", 1);
  case Intrinsic::ceil:
  case Intrinsic::floor:
  case Intrinsic::rint:
  case Intrinsic::round:
  case Intrinsic::sqrt:
  case Intrinsic::trunc: return function(Call, calleeName(Call).split('.').second.split('.').first, 1);
  default: break;
  }
  if (Call.getType()->isVoidTy())
    return {};
  if (Call.getType()->isStructTy() || Call.arg_empty()) {
    refuse(calleeName(Call));
    return fresh(Call.getType());
  }
  Registers Results;
  while (Results.size() < leavesOf(Call.getType()).size()) {
    std::array<Register, 3> Given{};
    for (unsigned Index = 0; Index < std::min(3U, Call.arg_size()); ++Index)
      Given[Index] = Operand(Index)[Operand(Index).size() == 1 ? 0 : Results.size()];
    Results.push_back(emitComposed(Call, widthOf(Call.getType()), Given));
  }
  return Results;
}

} // namespace weft::compiler::scalar
