#include "Contests.h"

namespace weft::compare::bounds {
namespace {

constexpr Causes ByOrder = bitOf(Cause::AtomicOrder);

/// In ULPs, for the root of the number of terms. It is ten standard deviations of the gap between two orders.
constexpr double Scatter = 4;

} // namespace

void Contest::enter(const Value &Held, unsigned AccessWidth, bool AsFloat) {
  HasSeveralWidths |= Width != 0 && Width != AccessWidth;
  Width = AccessWidth;
  IsFloat |= AsFloat;
  if (!Seen || HasSeveralWidths)
    Seen = Sum = HasSeveralWidths ? anything(Width, ByOrder) : Held;
}

Value Contest::found() const {
  return Earlier && !HasSeveralWidths ? join(*Earlier, Seen.value(), Width, IsFloat, ByOrder) : Seen.value();
}

/// The worst order of many terms is off by more than a lost term is, and no device picks it. So this bound alone is
/// one of chance, but for the rounding that terms have in common.
Value Contest::addFloat(const Arithmetic &Compute, const Step &Operation, const Value &Term, bool IsCertain) {
  const Value Next = Compute.compute(Operation, Sum, Term, {});
  Sum = IsCertain ? Next : join(Sum, Next, Width, true, Forked);
  const double Ulp = ulpOf(rangeOf(found(), Width).size(), Width), Count = static_cast<double>(++Terms);
  Bias += std::remainder(numberOf(middleOf(Term, Width).Low, Width), Ulp);
  const double Radius = std::min(Count * Ulp, Scatter * std::sqrt(Count) * Ulp + 2 * std::abs(Bias));
  const Range Numbers = rangeOf(Sum, Width);
  return floats(std::isfinite(Radius) ? Range{Numbers.Low - Radius, Numbers.High + Radius, Numbers.MayBeNan} : AnyFloat,
                Width, Sum.Why | ByOrder);
}

Value Contest::update(const Arithmetic &Compute, const Step &Operation, const Value &Held, const Value &Operand,
                      bool IsCertain) {
  const bool Replaces = Operation.Code == Op::Copy;
  Seen = join(Seen.value(), Replaces ? Operand : Compute.compute(Operation, Seen.value(), Operand, {}), Width, IsFloat,
              ByOrder);
  const Op Kind = Operation.Code == Op::Subtract ? Op::Add : Operation.Code;
  Operator = Operator.value_or(Kind) == Kind ? Kind : Op::Copy;
  if (Operator == Op::Copy || HasSeveralWidths)
    return found();
  if (Kind == Op::FloatAdd)
    return addFloat(Compute, Operation, Operand, IsCertain);
  const Value Next = Compute.compute(Operation, Held, Operand, {});
  return IsCertain ? Next : join(Held, Next, Width, IsFloat, Forked);
}

bool Contest::settle(bool Hurry) {
  const bool IsSettled = !Seen || (Earlier && (HasSeveralWidths || contains(*Earlier, *Seen, Width)));
  if (!IsSettled)
    Earlier = Hurry && Earlier ? anything(Width, Seen->Why | ByOrder) : found();
  Seen.reset();
  Terms = 0;
  Bias = 0;
  return IsSettled;
}

} // namespace weft::compare::bounds
