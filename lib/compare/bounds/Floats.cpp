// Rounding never reverses an order, so the ends of a range are rounded like any other numbers.
#include "Arithmetic.h"

#include <algorithm>
#include <cfloat>

namespace weft::compare::bounds {
namespace {

double rounded(double X, unsigned Width) { return Width == 64 ? X : numberOf(bitsOf(X, Width), Width); }

double fused(double X, double Y, double Z, unsigned Width) {
  return Width == 32 ? std::fma(static_cast<float>(X), static_cast<float>(Y), static_cast<float>(Z))
                     : std::fma(X, Y, Z);
}

template <class Function> Range over(const Range &X, const Range &Y, Function Of) {
  Range Results;
  const Samples Rights(Y);
  for (const double Left : Samples(X))
    for (const double Right : Rights)
      Results.add(Of(Left, Right));
  return Results;
}

Range sumOf(const Range &X, const Range &Y) {
  if (X.MayBeNan || Y.MayBeNan || !std::isfinite(X.size() + Y.size()))
    return over(X, Y, std::plus());
  return {X.Low + Y.Low, X.High + Y.High};
}

/// Zeros and infinities are exact unless the absolute error says otherwise.
Range widened(Range Numbers, double Ulps, double Absolute, unsigned Width) {
  const auto Error = [&](double X) {
    return std::isinf(X) ? 0 : std::max(X == 0 ? 0 : Ulps * ulpOf(X, Width), Absolute);
  };
  // The error doubles at a power of two, so that number may end up below a smaller one.
  const auto Least = [&](double Low, double High) {
    const double Slack = Error(Low), Own = Slack == 0 ? Low : Low - Slack;
    const double Power = Ulps != 0 && Low > 0 && Low < High ? std::ldexp(2.0, std::ilogb(Low)) : Low;
    return Power > Low && Power <= High ? std::min(Own, Power - Error(Power)) : Own;
  };
  if (Numbers.hasNumbers())
    Numbers = {Least(Numbers.Low, Numbers.High), -Least(-Numbers.High, -Numbers.Low), Numbers.MayBeNan};
  return Numbers;
}

/// What a product was before it was rounded, as nearly as a double can say.
Range unrounded(const Range &Numbers, const Value &Of, const Step &Sum, Causes &Why) {
  if (!Of.IsProduct || !Sum.has(MayFuse))
    return Numbers;
  Why |= bitOf(Cause::Contraction);
  return widened(Numbers, Sum.Width == 64 ? 1 : 0.5, 0, Sum.Width);
}

void flush(Range &Numbers, Causes &Why) {
  if (Numbers.Low > 0 && Numbers.Low < FLT_MIN)
    Numbers.Low = 0;
  else if (Numbers.High < 0 && Numbers.High > -FLT_MIN)
    Numbers.High = -0.0;
  else
    return;
  Why |= bitOf(Cause::Denormals);
}

Value copySign(const Step &Next, const Value &A, const Value &B) {
  const uint64_t Sign = maskOf(Next.Width) / 2 + 1;
  if (A.isExact() && B.isExact())
    return exactly((A.Low & ~Sign) | (B.Low & Sign));
  const auto [Low, High] = limitsOf(B, Next.Width, true);
  const Range Signs{Low < 0 ? -1.0 : 1.0, High < 0 ? -1.0 : 1.0};
  return floats(over(rangeOf(A, Next.Width), Signs, [](double X, double Y) { return std::copysign(X, Y); }), Next.Width,
                A.Why | B.Why);
}

Value negate(const Step &Next, Value A) {
  const uint64_t Sign = maskOf(Next.Width) / 2 + 1;
  if (!A.IsFloat && !A.isExact())
    A = floats(rangeOf(A, Next.Width), Next.Width, A.Why);
  std::tie(A.Low, A.High) = std::pair(A.High ^ Sign, A.Low ^ Sign);
  return A;
}

/// GPUs keep the weights of pixels in eight fractional bits, and some filter halves as halves.
Value blend(const Value &Result, const Value &Low, const Value &High) {
  const Range Numbers = rangeOf(Result, 32);
  Range Both = rangeOf(Low, 32);
  Both.add(rangeOf(High, 32));
  const double Spread = std::max(Low.Mass, High.Mass) + Both.High - Both.Low;
  const Range Wider = std::isfinite(Spread) ? widened(Numbers, 0, Spread / 256 + Numbers.size() / 1024, 32) : AnyFloat;
  Value Made = floats(Wider, 32, Result.Why | bitOf(Cause::Filtering));
  Made.Mass = Spread;
  return Made;
}

Value fromInteger(const Step &Next, const Value &A) {
  const auto [Low, High] = limitsOf(A, Next.From, Next.has(IsSigned));
  const auto Convert = [&](__int128 X) {
    const auto Whole =
        X < 0 ? static_cast<long double>(static_cast<int64_t>(X)) : static_cast<long double>(static_cast<uint64_t>(X));
    return Next.Width == 32 ? static_cast<float>(Whole) : static_cast<double>(Whole);
  };
  return floats({Convert(Low), Convert(High)}, Next.Width, A.Why);
}

Value toInteger(const Step &Next, const Value &A) {
  Range Numbers = rangeOf(A, Next.From);
  const __int128 Least = Next.has(IsSigned) ? -__int128{maskOf(Next.Width) / 2} - 1 : 0,
                 Greatest = Least + maskOf(Next.Width);
  if (Numbers.MayBeNan)
    Numbers.add(0);
  const auto Whole = [](double X) {
    return std::abs(X) < 0x1p62 ? static_cast<int64_t>(X) : static_cast<__int128>(std::clamp(X, -0x1p65, 0x1p65));
  };
  const __int128 Low = Whole(Numbers.Low), High = Whole(Numbers.High);
  if (!Next.has(Saturates) && (Numbers.MayBeNan || Low < Least || High > Greatest))
    return anything(Next.Width, A.Why | Undefined);
  return integers(std::clamp(Low, Least, Greatest),
                  std::clamp(High, Least, Greatest) - std::clamp(Low, Least, Greatest), 0, Next.Width, A.Why);
}

} // namespace

Arithmetic::Arithmetic(const Kernel &Code, const Freedoms &Allowed) : Allowed(Allowed) {
  std::ranges::transform(Code.Names, std::back_inserter(Functions), MathFunction::find);
}

Range Arithmetic::read(const Value &V, unsigned Width, Causes &Why) const {
  Range Numbers = rangeOf(V, Width);
  Why |= V.Why;
  if (Allowed.Flushes && Width == 32)
    flush(Numbers, Why);
  return Numbers;
}

Value Arithmetic::finish(const Step &Next, Range Numbers, Causes Why) const {
  if (Next.has(NeedsFinite) && (Numbers.MayBeNan || std::isinf(rounded(Numbers.size(), Next.Width))))
    return floats(AnyFloat, Next.Width, Why | Undefined);
  if (Allowed.Flushes && Next.Width == 32)
    flush(Numbers, Why);
  return floats(Numbers, Next.Width, Why);
}

Value Arithmetic::add(const Step &Next, const Value &A, const Value &B) const {
  Causes Why = 0;
  const Range X = read(A, Next.Width, Why), Y = read(B, Next.Width, Why);
  if (X.isWhole() || Y.isWhole())
    return floats(AnyFloat, Next.Width, Why);
  const Range Left = unrounded(X, A, Next, Why), Right = unrounded(Y, B, Next, Why);
  Range Sum = sumOf(Left, Right);
  if (!Next.has(MayRegroup))
    return finish(Next, Sum, Why);

  // In any order, N terms are off by at most N - 1 roundings of their sizes' sum; and so is this order.
  const double MassA = A.Terms != 0 ? A.Mass : X.size(), MassB = B.Terms != 0 ? B.Mass : Y.size();
  const uint32_t TermsA = std::max(A.Terms, 1U), TermsB = std::max(B.Terms, 1U);
  const double Rounded = rounded(Sum.Low, Next.Width);
  if (Sum.Low != Sum.High || Rounded - X.Low != Y.Low || Rounded - Y.Low != X.Low) {
    Sum = widened(Sum, 0, (TermsB * MassA + TermsA * MassB) * ulpOf(1, Next.Width), Next.Width);
    Why |= bitOf(Cause::SumOrder);
  }
  Value Result = finish(Next, Sum, Why);
  Result.Mass = MassA + MassB;
  Result.Terms = TermsA + TermsB;
  return Result;
}

Value Arithmetic::multiply(const Step &Next, const Value &A, const Value &B) const {
  Causes Why = 0;
  const Range X = read(A, Next.Width, Why), Y = read(B, Next.Width, Why);
  if (X.isWhole() || Y.isWhole())
    return floats(AnyFloat, Next.Width, Why);
  Range Product = over(X, Y, std::multiplies());
  const bool IsRounded =
      Product.Low != Product.High ||
      (Next.Width == 64 ? std::fma(X.Low, Y.Low, -Product.Low) != 0 : rounded(Product.Low, Next.Width) != Product.Low);
  if (IsRounded && Next.has(MayRegroup)) {
    Product = widened(Product, 2, 0, Next.Width);
    Why |= bitOf(Cause::SumOrder);
  }
  Value Result = finish(Next, Product, Why);
  Result.IsProduct = IsRounded && Next.has(MayFuse);
  return Result;
}

Value Arithmetic::multiplyAdd(const Step &Next, const Value &A, const Value &B, const Value &C) const {
  Causes Why = 0;
  const unsigned Width = Next.Width;
  const Range X = read(A, Width, Why), Y = read(B, Width, Why), Z = read(C, Width, Why);
  if (X.isWhole() || Y.isWhole() || Z.isWhole())
    return floats(AnyFloat, Width, Why);
  Range Sum;
  for (const double Term : Samples(Z))
    Sum.add(over(X, Y, [&](double Left, double Right) { return fused(Left, Right, Term, Width); }));
  if (Next.Code == Op::MaybeFused) {
    Range Product = over(X, Y, [&](double Left, double Right) { return rounded(Left * Right, Width); });
    if (Allowed.Flushes && Width == 32)
      flush(Product, Why);
    Sum.add(sumOf(Product, unrounded(Z, C, Next, Why)));
    Why |= bitOf(Cause::Contraction);
  }
  return finish(Next, Sum, Why);
}

Value Arithmetic::widen(const Step &Next, const Value &A, const Value &Ulps, const Value &Absolute) const {
  const auto Largest = [&](const Value &Error) { return rangeOf(Error, Next.Width).size(); };
  Range Numbers = widened(rangeOf(A, Next.Width), Largest(Ulps), Largest(Absolute), Next.Width);
  // Vendors measure a function's error against one that may itself be 1 ULP off, as the reference is.
  if (const auto Reason = static_cast<Cause>(Next.From); Reason == Cause::Math || Reason == Cause::Native)
    Numbers = widened(Numbers, 1, 0, Next.Width);
  return finish(Next, Numbers, A.Why | bitOf(static_cast<Cause>(Next.From)));
}

Value Arithmetic::compare(const Step &Next, const Value &A, const Value &B) const {
  Causes Why = 0;
  const Range X = read(A, Next.From, Why), Y = read(B, Next.From, Why);
  if (Allowed.Finite && (X.MayBeNan || Y.MayBeNan))
    return anything(1, Why | Undefined);
  unsigned Possible = X.MayBeNan || Y.MayBeNan ? IsUnordered : 0;
  if (X.hasNumbers() && Y.hasNumbers())
    Possible |= (X.Low < Y.High ? IsLess : 0) | (X.High > Y.Low ? IsGreater : 0) |
                (X.Low <= Y.High && Y.Low <= X.High ? IsEqual : 0);
  return truthOf(Possible, Next.Extra, Why);
}

Value Arithmetic::computeOthers(const Step &Next, const Value &A, const Value &B, const Value &C) const {
  const auto Apply = [&](auto Function) {
    Causes Why = 0;
    const Range X = read(A, Next.From, Why), Y = read(B, Next.From, Why);
    return finish(Next, Function(X, Y), Why);
  };
  const auto Each = [&](auto Function) {
    return Apply([&](const Range &X, const Range &Y) { return over(X, Y, Function); });
  };
  switch (Next.Code) {
  case Op::Add:
  case Op::FloatAdd: return add(Next, A, B);
  case Op::Multiply:
  case Op::FloatMultiply: return multiply(Next, A, B);
  case Op::FloatDivide: return Each(std::divides());
  case Op::Least: return Each([](double X, double Y) { return std::fmin(X, Y); });
  case Op::Greatest: return Each([](double X, double Y) { return std::fmax(X, Y); });
  case Op::Fused:
  case Op::MaybeFused: return multiplyAdd(Next, A, B, C);
  case Op::Negate: return negate(Next, A);
  case Op::CopySign: return copySign(Next, A, B);
  case Op::Function:
    return Apply([&, Known = Functions[Next.Extra]](const Range &X, const Range &Y) {
      return Known ? Known->over(X, Y, Next.Width) : AnyFloat;
    });
  case Op::Widen: return widen(Next, A, B, C);
  case Op::Blend: return blend(A, B, C);
  case Op::FloatResize: return Apply([](const Range &X, const Range &) { return X; });
  case Op::FloatCompare: return compare(Next, A, B);
  case Op::FromInteger: return fromInteger(Next, A);
  case Op::ToInteger: return toInteger(Next, A);
  case Op::Select: return A.isExact() ? (A.Low != 0 ? B : C) : join(B, C, Next.Width, Next.has(IsFloat), A.Why);
  case Op::Unless: return B.isExact() && B.Low == 0 ? A : anything(Next.Width, A.Why | B.Why | Undefined);
  default: return A;
  }
}

} // namespace weft::compare::bounds
