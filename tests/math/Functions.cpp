#include "Functions.h"

#include <mpfr.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <stdexcept>

namespace weft::test {
namespace {

constexpr int NumberDigits = std::numeric_limits<Number>::digits;

class Big {
public:
  explicit Big(Number X = 0) {
    mpfr_init2(Value, NumberDigits);
    mpfr_set_ld(Value, X, MPFR_RNDN);
  }
  Big(const Big &) = delete;
  ~Big() { mpfr_clear(Value); }
  operator mpfr_ptr() { return Value; }

private:
  mpfr_t Value;
};

/// Compute truncates into its argument and says whether that was inexact; if so, the last bit is made odd.
Number roundedToOdd(const std::function<int(mpfr_ptr)> &Compute) {
  Big Storage;
  mpfr_ptr Result = Storage;
  const bool Inexact = Compute(Result) != 0;
  if (Inexact && mpfr_min_prec(Result) < NumberDigits)
    mpfr_signbit(Result) ? mpfr_nextbelow(Result) : mpfr_nextabove(Result);
  // Beyond the range of Number, a result stays finite and not zero.
  return mpfr_get_ld(Result, mpfr_regular_p(Result) && mpfr_get_exp(Result) < 0 ? MPFR_RNDA : MPFR_RNDZ);
}

Reference of(int (*F)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [F](const Type &, Number X, Number, Number) {
    return roundedToOdd([&](mpfr_ptr Result) { return F(Result, Big(X), MPFR_RNDZ); });
  };
}

Reference of(int (*F)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [F](const Type &, Number X, Number Y, Number) {
    return roundedToOdd([&](mpfr_ptr Result) { return F(Result, Big(X), Big(Y), MPFR_RNDZ); });
  };
}

Reference of(int (*F)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t)) {
  return [F](const Type &, Number X, Number N, Number) {
    return roundedToOdd([&](mpfr_ptr Result) { return F(Result, Big(X), static_cast<long>(N), MPFR_RNDZ); });
  };
}

// Where the specification defines a function by exact operations, so do these.
#define EXACTLY(...)                                                                                                   \
  []([[maybe_unused]] const Type &T, Number X, [[maybe_unused]] Number Y, [[maybe_unused]] Number Z) -> Number {       \
    return __VA_ARGS__;                                                                                                \
  }

int logGamma(mpfr_ptr Result, mpfr_srcptr X, mpfr_rnd_t Mode) {
  int Sign;
  return mpfr_lgamma(Result, &Sign, X, Mode);
}

// For -0, MPFR gives +infinity and IEEE 754 gives -infinity.
int reciprocalRoot(mpfr_ptr Result, mpfr_srcptr X, mpfr_rnd_t Mode) {
  return mpfr_zero_p(X) ? mpfr_ui_div(Result, 1, X, Mode) : mpfr_rec_sqrt(Result, X, Mode);
}

// For 1 and NaN, MPFR gives 1 and the specification NaN.
int powerOfNonNegative(mpfr_ptr Result, mpfr_srcptr X, mpfr_srcptr Y, mpfr_rnd_t Mode) {
  return mpfr_nan_p(Y) ? mpfr_set(Result, Y, Mode) : mpfr_powr(Result, X, Y, Mode);
}

Number signOfGamma(Number X) {
  if (X > 0)
    return 1;
  if (std::isnan(X) || X == std::floor(X))
    return 0;
  return std::fmod(std::floor(X), 2) == 0 ? 1 : -1;
}

Number fusedMultiplyAdd(const Type &, Number X, Number Y, Number Z) {
  return roundedToOdd([&](mpfr_ptr Result) { return mpfr_fma(Result, Big(X), Big(Y), Big(Z), MPFR_RNDZ); });
}

Number lowQuotient(Number X, Number Y) {
  long Quotient = 0;
  mpfr_remquo(Big(), &Quotient, Big(X), Big(Y), MPFR_RNDN);
  return std::isnan(std::remainder(X, Y)) ? 0 : Quotient % 128;
}

Number fraction(const Type &T, Number X) {
  if (X == 0 || !std::isfinite(X))
    return std::isnan(X) ? X : std::copysign(0.0L, X);
  return std::min(X - std::floor(X), 1 - T.unitAt(0.5));
}

Number nextAfter(const Type &T, Number X, Number Y) {
  if (X == Y || std::isunordered(X, Y))
    return std::isnan(X) ? X : Y;
  if (std::isinf(X))
    return std::copysign(T.greatest(), X);
  return T.round(X + std::copysign(T.unitAt(X) / 4, Y - X), Y > X ? Rounding::Up : Rounding::Down);
}

Number byMagnitude(Number X, Number Y, Number IfLarger, Number IfSmaller, Number IfTie) {
  if (std::abs(X) > std::abs(Y))
    return IfLarger;
  return std::abs(X) < std::abs(Y) ? IfSmaller : IfTie;
}

bool isOrdinary(Number X) { return X != 0 && std::isfinite(X); }

} // namespace

const std::vector<Function> &mathFunctions() {
  static const std::vector<Function> Table{
      {"acos", "rr", 4, 2, of(mpfr_acos)},
      {"acosh", "rr", 4, 2, of(mpfr_acosh)},
      {"acospi", "rr", 5, 2, of(mpfr_acospi)},
      {"asin", "rr", 4, 2, of(mpfr_asin)},
      {"asinh", "rr", 4, 2, of(mpfr_asinh)},
      {"asinpi", "rr", 5, 2, of(mpfr_asinpi)},
      {"atan", "rr", 5, 2, of(mpfr_atan)},
      {"atan2", "rrr", 6, 2, of(mpfr_atan2)},
      {"atan2pi", "rrr", 6, 2, of(mpfr_atan2pi)},
      {"atanh", "rr", 5, 2, of(mpfr_atanh)},
      {"atanpi", "rr", 5, 2, of(mpfr_atanpi)},
      {"cbrt", "rr", 2, 2, of(mpfr_cbrt)},
      {"ceil", "rr", 0, 0, of(mpfr_rint_ceil)},
      {"copysign", "rrr", 0, 0, EXACTLY(std::copysign(X, Y))},
      {"cos", "rr", 4, 2, of(mpfr_cos)},
      {"cosh", "rr", 4, 2, of(mpfr_cosh)},
      {"cospi", "rr", 4, 2, of(mpfr_cospi)},
      {"erf", "rr", 16, 4, of(mpfr_erf)},
      {"erfc", "rr", 16, 4, of(mpfr_erfc)},
      {"exp", "rr", 3, 2, of(mpfr_exp)},
      {"exp10", "rr", 3, 2, of(mpfr_exp10)},
      {"exp2", "rr", 3, 2, of(mpfr_exp2)},
      {"expm1", "rr", 3, 2, of(mpfr_expm1)},
      {"fabs", "rr", 0, 0, EXACTLY(std::abs(X))},
      {"fdim", "rrr", 0, 0, of(mpfr_dim)},
      {"floor", "rr", 0, 0, of(mpfr_rint_floor)},
      {"fma", "rrrr", 0, 0, fusedMultiplyAdd},
      // Either zero may be the greater, so these add +0.
      {"fmax", "rrr", 0, 0, EXACTLY(std::fmax(X, Y) + 0.0L), "fmax(x, y) + 0"},
      {"fmin", "rrr", 0, 0, EXACTLY(std::fmin(X, Y) + 0.0L), "fmin(x, y) + 0"},
      {"fmod", "rrr", 0, 0, of(mpfr_fmod)},
      {"fract", "rr", 0, 0, EXACTLY(fraction(T, X)), "fract(x, &second)"},
      {"fract_whole", "rr", 0, 0, of(mpfr_rint_floor), "fract(x, &second), second"},
      {"frexp", "rr", 0, 0, EXACTLY(isOrdinary(X) ? std::ldexp(X, -std::ilogb(X) - 1) : X), "frexp(x, &count)"},
      {"frexp_exponent", "ir", 0, 0, EXACTLY(isOrdinary(X) ? std::ilogb(X) + 1 : 0), "frexp(x, &count), count"},
      {"hypot", "rrr", 4, 2, of(mpfr_hypot)},
      {"ilogb", "ir", 0, 0, EXACTLY(std::isnan(X) ? INT_MAX : std::logb(X))},
      {"ldexp", "rri", 0, 0, of(mpfr_mul_2si)},
      {"lgamma", "rr", HUGE_VAL, HUGE_VAL, of(logGamma)},
      {"lgamma_r", "rr", HUGE_VAL, HUGE_VAL, of(logGamma), "lgamma_r(x, &count)"},
      {"lgamma_r_sign", "ir", 0, 0, EXACTLY(signOfGamma(X)), "lgamma_r(x, &count), count"},
      {"log", "rr", 3, 2, of(mpfr_log)},
      {"log10", "rr", 3, 2, of(mpfr_log10)},
      {"log1p", "rr", 2, 2, of(mpfr_log1p)},
      {"log2", "rr", 3, 2, of(mpfr_log2)},
      {"logb", "rr", 0, 0, EXACTLY(std::logb(X))},
      {"maxmag", "rrr", 0, 0, EXACTLY(byMagnitude(X, Y, X, Y, std::fmax(X, Y)) + 0.0L), "maxmag(x, y) + 0"},
      {"minmag", "rrr", 0, 0, EXACTLY(byMagnitude(X, Y, Y, X, std::fmin(X, Y)) + 0.0L), "minmag(x, y) + 0"},
      {"modf", "rr", 0, 0, EXACTLY(std::modf(X, &Y)), "modf(x, &second)"},
      {"modf_whole", "rr", 0, 0, of(mpfr_rint_trunc), "modf(x, &second), second"},
      {"nextafter", "rrr", 0, 0, EXACTLY(nextAfter(T, X, Y))},
      {"pow", "rrr", 16, 4, of(mpfr_pow)},
      {"pown", "rri", 16, 4, of(mpfr_pow_si)},
      {"powr", "rrr", 16, 4, of(powerOfNonNegative)},
      {"remainder", "rrr", 0, 0, of(mpfr_remainder)},
      {"remquo", "rrr", 0, 0, of(mpfr_remainder), "remquo(x, y, &count)"},
      {"remquo_quotient", "irr", 0, 0, EXACTLY(lowQuotient(X, Y)), "remquo(x, y, &count), count"},
      {"rint", "rr", 0, 0, of(mpfr_rint_roundeven)},
      {"rootn", "rri", 16, 4, of(mpfr_rootn_si)},
      {"round", "rr", 0, 0, of(mpfr_rint_round)},
      {"rsqrt", "rr", 2, 1, of(reciprocalRoot)},
      {"sin", "rr", 4, 2, of(mpfr_sin)},
      {"sincos", "rr", 4, 2, of(mpfr_sin), "sincos(x, &second)"},
      {"sincos_cosine", "rr", 4, 2, of(mpfr_cos), "sincos(x, &second), second"},
      {"sinh", "rr", 4, 2, of(mpfr_sinh)},
      {"sinpi", "rr", 4, 2, of(mpfr_sinpi)},
      {"sqrt", "rr", 0, 0, of(mpfr_sqrt)},
      {"tan", "rr", 5, 2, of(mpfr_tan)},
      {"tanh", "rr", 5, 2, of(mpfr_tanh)},
      {"tanpi", "rr", 6, 2, of(mpfr_tanpi)},
      {"tgamma", "rr", 16, 4, of(mpfr_gamma)},
      {"trunc", "rr", 0, 0, of(mpfr_rint_trunc)},
  };
  return Table;
}

const Function &mathFunction(const std::string &Name) {
  const auto Found = std::ranges::find(mathFunctions(), Name, &Function::Name);
  if (Found == mathFunctions().end())
    throw std::invalid_argument("no function is called " + Name);
  return *Found;
}

std::string Function::expression() const {
  if (!Expression.empty())
    return Expression;
  return Name + "(" + std::string("x, y, z").substr(0, 3 * Signature.size() - 5) + ")";
}

std::vector<Column> Function::arguments(const Type &T, size_t Count) const {
  std::vector<Type> Types;
  for (const char Letter : Signature.substr(1))
    Types.push_back(Letter == 'i' ? Int : T);
  return sampleArguments(Types, Count);
}

Numbers Function::exactValues(const std::vector<Column> &Arguments) const {
  Numbers Values(Arguments[0].Values.size());
  for (size_t Row = 0; Row < Values.size(); ++Row) {
    const auto Argument = [&](size_t I) { return I < Arguments.size() ? Arguments[I].Values[Row] : 0; };
    Values[Row] = Exact(Arguments[0].ElementType, Argument(0), Argument(1), Argument(2));
  }
  return Values;
}

std::ostream &operator<<(std::ostream &Out, const Function &F) { return Out << F.Name; }

} // namespace weft::test
