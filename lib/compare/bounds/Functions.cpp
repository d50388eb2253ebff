// The math library in more precision than the kernel's, so that its own error does not count.
#include "Arithmetic.h"

#include <algorithm>
#include <numbers>

namespace weft::compare::bounds {
namespace {

using enum MathFunction::Shape;
using std::numbers::pi;
using std::numbers::pi_v;

template <class T> T sinPi(T X) {
  const T Turn = std::remainder(X, T{2});
  return std::sin(pi_v<T> * (std::abs(Turn) > 0.5 ? std::copysign(T{1}, Turn) - Turn : Turn));
}

template <class T> T cosPi(T X) { return sinPi(T{0.5} - std::abs(std::remainder(X, T{2}))); }

template <class T> T root(T X, T N) {
  const bool IsOdd = std::fmod(N, 2) != 0;
  return N == 0 || (X < 0 && !IsOdd) ? NAN : std::copysign(std::pow(std::abs(X), 1 / N), IsOdd ? X : 1);
}

template <class T> T positivePower(T X, T Y) {
  const bool IsOpen = (Y == 0 && (X == 0 || std::isinf(X))) || (X == 1 && std::isinf(Y));
  return X < 0 || std::isunordered(X, Y) || IsOpen ? NAN : std::pow(std::abs(X), Y);
}

template <class Lambda>
constexpr MathFunction entry(std::string_view Name, Lambda Body, MathFunction::Shape Is = Monotonic, double Period = 0,
                             double Phase = 0) {
  return {Name, Body, Body, Is, Period, Phase};
}

#define OF(EXPRESSION) []<class T>(T X, [[maybe_unused]] T Y) -> T { return EXPRESSION; }
#define UNARY(NAME) entry(#NAME, OF(std::NAME(X)))
#define BINARY(NAME) entry(#NAME, OF(std::NAME(X, Y)))

constexpr MathFunction Table[] = {UNARY(acos),
                                  UNARY(acosh),
                                  UNARY(asin),
                                  UNARY(asinh),
                                  UNARY(atan),
                                  UNARY(atanh),
                                  UNARY(cbrt),
                                  UNARY(ceil),
                                  UNARY(cosh),
                                  UNARY(erf),
                                  UNARY(erfc),
                                  UNARY(exp),
                                  UNARY(exp2),
                                  UNARY(expm1),
                                  UNARY(fabs),
                                  UNARY(floor),
                                  UNARY(log),
                                  UNARY(log10),
                                  UNARY(log1p),
                                  UNARY(log2),
                                  UNARY(rint),
                                  UNARY(round),
                                  UNARY(sinh),
                                  UNARY(sqrt),
                                  UNARY(tanh),
                                  UNARY(trunc),
                                  BINARY(atan2),
                                  BINARY(fmax),
                                  BINARY(fmin),
                                  BINARY(hypot),
                                  entry("acospi", OF(std::acos(X) / pi_v<T>)),
                                  entry("asinpi", OF(std::asin(X) / pi_v<T>)),
                                  entry("atanpi", OF(std::atan(X) / pi_v<T>)),
                                  entry("atan2pi", OF(std::atan2(X, Y) / pi_v<T>)),
                                  entry("divide", OF(X / Y)),
                                  entry("exp10", OF(std::pow(T{10}, X))),
                                  entry("recip", OF(1 / X)),
                                  entry("rsqrt", OF(1 / std::sqrt(X))),
                                  entry("rootn", OF(root(X, Y))),
                                  entry("pown", OF(std::pow(X, Y))),
                                  entry("powr", OF(positivePower(X, Y))),
                                  entry("pow", OF(std::pow(X, Y)), Power),
                                  entry("cos", OF(std::cos(X)), Wave, pi),
                                  entry("sin", OF(std::sin(X)), Wave, pi, pi / 2),
                                  entry("tan", OF(std::tan(X)), Tangent, pi),
                                  entry("cospi", OF(cosPi(X)), Wave, 1),
                                  entry("sinpi", OF(sinPi(X)), Wave, 1, 0.5),
                                  entry("tanpi", OF(sinPi(X) / cosPi(X)), Tangent, 1),
                                  entry("lgamma", OF(std::lgamma(X)), Gamma),
                                  entry("tgamma", OF(std::tgamma(X)), Gamma),
                                  entry("fmod", OF(std::fmod(X, Y)), Sawtooth),
                                  entry("remainder", OF(std::remainder(X, Y)), Sawtooth)};

/// Past this, a double cannot place the extremes of a wave.
constexpr double LargestAngle = 0x1p24;

/// Over so short a range, a minimum of the gamma function is hardly below the ends.
constexpr double FlatForGamma = 0x1p-12;

Samples withUnits(const Range &Of) {
  Samples Points(Of);
  for (const double Unit : {-1.0, 1.0})
    if (Of.Low < Unit && Unit < Of.High)
      Points.add(Unit);
  return Points;
}

} // namespace

const MathFunction *MathFunction::find(std::string_view Name) {
  const auto *Found = std::ranges::find(Table, Name, &MathFunction::Name);
  return Found == std::end(Table) ? nullptr : Found;
}

Range MathFunction::over(const Range &X, const Range &Y, unsigned Width) const {
  const auto At = [&](double Left, double Right) {
    return Width == 64 ? static_cast<double>(Wide(Left, Right)) : Narrow(Left, Right);
  };
  const double Length = X.High - X.Low;
  const bool IsPoint = !(X.Low < X.High) && !(Y.Low < Y.High);
  if (!IsPoint && Is == Wave && (Length >= Period || X.size() > LargestAngle))
    return {-1, 1, X.MayBeNan || std::isinf(X.size())};
  Samples Points = withUnits(X);
  if (!IsPoint && Is == Wave)
    if (const double Extreme = Phase + Period * std::ceil((X.Low - Phase) / Period); Extreme <= X.High)
      Points.add(Extreme);
  Range Results;
  for (const double Right : withUnits(Y))
    for (const double Left : Points)
      Results.add(At(Left, Right));
  if (IsPoint)
    return Results;
  switch (Is) {
  case Tangent: return Length >= Period / 2 || At(X.Low, 0) > At(X.High, 0) ? AnyFloat : Results;
  case Power: return X.Low < 0 && Y.Low < Y.High ? AnyFloat : Results;
  case Gamma:
    return X.Low < 2 && (Length > FlatForGamma || (X.Low <= 0 && std::ceil(X.Low) <= X.High)) ? AnyFloat : Results;
  case Sawtooth: {
    const bool Jumps = Y.Low < Y.High || !(Length < Y.size() / 2) || At(X.Low, Y.Low) > At(X.High, Y.Low);
    return Jumps ? Range{Name == "fmod" && X.Low >= 0 ? 0 : -Y.size(), Y.size(), Results.MayBeNan} : Results;
  }
  default: return Results;
  }
}

} // namespace weft::compare::bounds
