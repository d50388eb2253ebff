// Exponentials, logarithms, and what follows from them: powers, roots and hyperbolic functions.
#pragma once

#include "wide.h"

#define LN2 pair(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56)

// n log(2). The first factor is short enough that its product with any exponent is exact.
INLINE wide multiple_of_ln2(double n) { return pair(n * 0x1.62e42fefa38p-1, n * 0x1.ef35793c7673p-45); }

// 2^exponent (1 + excess), where the second factor lies between sqrt(1/2) and sqrt(2).
typedef struct {
  double exponent;
  wide excess;
} factored;

INLINE wide fraction_of(factored x) { return plus(widen(1), x.excess); }

// x 2^n. Two steps reach the denormals and infinity.
INLINE double with_exponent(wide x, double n) {
  double first = BY_PRECISION(0, FLOOR(n / 2));
  return rounded(x) * two_to(first) * two_to(n - first);
}

static factored exponential(wide x) {
  const double limit = BY_PRECISION(200, 1000);
  x = either(ABS(x.head) > limit, widen(WITH_SIGN_OF(limit, x.head)), x);
  double n = NEAREST(x.head * M_LOG2E);
  wide rest = minus(x, multiple_of_ln2(n));
  double r = rest.head, p = 1.0 / 40320;
#if PRECISION == 64
  p += r * (1.0 / 362880 +
            r * (1.0 / 3628800 +
                 r * (1.0 / 39916800 + r * (1.0 / 479001600 + r * (1.0 / 6227020800 + r * (1.0 / 87178291200))))));
#endif
  p = 1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040 + r * p))));
  return (factored){n, plus(rest, times(times(rest, rest), sum(0.5, r * p)))};
}

INLINE double exp_of(wide x) {
  factored power = exponential(x);
  return with_exponent(fraction_of(power), power.exponent);
}

BUILTIN real reference_exp(real x) { return exp_of(widen(x)); }
BUILTIN real reference_exp2(real x) { return exp_of(times(widen(x), LN2)); }
BUILTIN real reference_exp10(real x) {
  return exp_of(times(widen(x), pair(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53)));
}

// 2^-n, or something else that is too small to matter.
INLINE double inverse_scale(double n) { return two_to(-at_most(n, 200)); }

// (x - 1) / 2^exponent.
INLINE wide less_one(factored x) { return plus(sum(1, -inverse_scale(x.exponent)), x.excess); }

BUILTIN real reference_expm1(real x) {
  factored power = exponential(widen(at_least(x, -40)));
  return x == 0 ? x : with_exponent(less_one(power), power.exponent);
}

BUILTIN real reference_sinh(real x) {
  factored power = exponential(widen(ABS(x)));
  wide rising = less_one(power), falling = scaled(over(rising, fraction_of(power)), inverse_scale(power.exponent));
  return is_tiny(x) ? x : WITH_SIGN_OF(with_exponent(plus(rising, falling), power.exponent - 1), x);
}

BUILTIN real reference_cosh(real x) {
  factored power = exponential(widen(ABS(x)));
  wide rising = fraction_of(power), falling = over(widen(inverse_scale(2 * power.exponent)), rising);
  return with_exponent(plus(rising, falling), power.exponent - 1);
}

BUILTIN real reference_tanh(real x) {
  factored power = exponential(widen(2 * at_most(ABS(x), 25)));
  wide excess = scaled(less_one(power), two_to(power.exponent));
  return is_tiny(x) ? x : WITH_SIGN_OF(rounded(over(excess, plus(excess, widen(2)))), x);
}

// Takes a positive, finite number.
static factored factor(wide x) {
  const bool denormal = PRECISION == 64 && x.head < DBL_MIN;
  const ulong least = as_ulong(M_SQRT1_2), above = as_ulong(denormal ? x.head * 0x1p54 : x.head) - least;
  double n = as_double((above + as_ulong(1.0)) >> 52 | as_ulong(0x1p52)) - (0x1p52 + 1023);
  double fraction = as_double((above & ~0ul >> 12) + least);
  wide excess = BY_PRECISION(widen(fraction - 1), sum(fraction - 1, x.tail * two_to(-at_most(n, 1022))));
  return (factored){denormal ? n - 54 : n, excess};
}

// log(1 + excess) is 2 atanh(s), with s = excess / (2 + excess). A power magnifies the error, so it asks for more
// digits: 70 in place of 57.
static wide log_near_one(wide excess, bool more_digits) {
  wide twice = over(excess, plus(widen(1), scaled(excess, 0.5)));
  wide square = scaled(times(twice, twice), 0.25);
  double z = square.head, p = 1.0 / 13;
#if PRECISION == 64
  p += z *
       (1.0 / 15 + z * (1.0 / 17 + z * (1.0 / 19 + z * (1.0 / 21 + z * (1.0 / 23 + z * (1.0 / 25 + z * (1.0 / 27)))))));
#endif
  p = z * (1.0 / 7 + z * (1.0 / 9 + z * (1.0 / 11 + z * p)));
  if (!more_digits)
    return plus(twice, widen(twice.head * z * (1.0 / 3 + z * (0.2 + p))));
  wide series = plus(ONE_THIRD, times(square, plus(pair(0.2, -0x1.999999999999ap-57), widen(p))));
  return plus(twice, times(times(twice, square), series));
}

INLINE wide logarithm(factored x, bool more_digits) {
  return plus(multiple_of_ln2(x.exponent), log_near_one(x.excess, more_digits));
}

// The result, unless x has no finite logarithm.
INLINE wide unless_special(double x, wide result) {
  return either(x > 0 && is_finite(x), result, widen(x == 0 ? -INFINITY : x < 0 ? NAN : x));
}

INLINE wide log_of(double x, bool more_digits) { return unless_special(x, logarithm(factor(widen(x)), more_digits)); }

// Takes a finite number above -1.
static wide log_of_one_plus(wide excess) {
  factored x = factor(plus(widen(1), excess));
  x.excess = either(x.exponent == 0, excess, x.excess);
  return logarithm(x, false);
}

BUILTIN real reference_log(real x) { return rounded(log_of(x, false)); }
BUILTIN real reference_log2(real x) { return rounded(times(log_of(x, false), pair(M_LOG2E, 0x1.777d0ffda0d24p-56))); }
BUILTIN real reference_log10(real x) { return rounded(times(log_of(x, false), pair(M_LOG10E, 0x1.95355baaafad3p-57))); }
BUILTIN real reference_log1p(real x) {
  return x == 0 ? x : rounded(unless_special(1.0 + x, log_of_one_plus(widen(x))));
}

// From here on, asinh(x) and acosh(x) are log(x) + log(2), which does not overflow.
#define HYPERBOLA_IS_STRAIGHT 0x1p100

INLINE double inverse_hyperbolic(double x, wide excess) {
  const bool straight = x > HYPERBOLA_IS_STRAIGHT;
  wide result = plus(log_of_one_plus(either(straight, widen(x), excess)), either(straight, LN2, widen(0)));
  return is_finite(x) ? rounded(result) : x;
}

BUILTIN real reference_asinh(real x) {
  double a = ABS(x);
  wide square = product(a, a), excess = plus(widen(a), over(square, plus(widen(1), root(plus(widen(1), square)))));
  return is_tiny(x) ? x : WITH_SIGN_OF(inverse_hyperbolic(a, excess), x);
}

BUILTIN real reference_acosh(real x) {
  wide above = sum(x, -1);
  return x < 1 ? NAN : inverse_hyperbolic(x, plus(above, root(times(above, sum(x, 1)))));
}

BUILTIN real reference_atanh(real x) {
  double a = ABS(x), result = rounded(log_of_one_plus(over(widen(2 * a), sum(1, -a)))) / 2;
  return is_tiny(x) ? x : a <= 1 ? WITH_SIGN_OF(a == 1 ? INFINITY : result, x) : NAN;
}

static double power_of(double x, double y) {
  // The exponent is nearly always a constant or uniform, so this test is free.
  if (y == 2)
    return x * x;
  double size = exp_of(times(log_of(ABS(x), true), widen(y)));
  size = y == 0 || x == 1 || (x == -1 && is_whole(y)) ? 1 : size;
  const bool odd = is_whole(y) && !is_whole(y / 2);
  return x < 0 && is_finite(x) && !is_whole(y) ? NAN : odd ? WITH_SIGN_OF(size, x) : size;
}

BUILTIN real reference_pow(real x, real y) { return power_of(x, y); }
BUILTIN real reference_pown(real x, int n) { return power_of(x, n); }

BUILTIN real reference_powr(real x, real y) {
  const bool zero_times_infinity = y == 0 ? x == 0 || !is_finite(x) : x == 1 && !is_finite(y);
  double result = power_of(ABS(x), y);
  return x < 0 || zero_times_infinity ? NAN : result;
}

BUILTIN real reference_rootn(real x, int n) {
  double size = exp_of(over(log_of(ABS(x), true), widen(n)));
  return n & 1 ? WITH_SIGN_OF(size, x) : n == 0 || x < 0 ? NAN : size;
}

BUILTIN real reference_cbrt(real x) { return reference_rootn(x, 3); }

// A power of two that takes a number far enough from both ends of the range for its square to be a whole `wide`.
INLINE double scale_for_squaring(double a) {
  return PRECISION == 32 ? 1 : a > 0x1p400 ? 0x1p-600 : a < 0x1p-400 ? 0x1p600 : 1;
}

BUILTIN real reference_rsqrt(real x) {
  double scale = BY_PRECISION(1, x < 1 ? 0x1p100 : 0x1p-100);
  return rounded(over(widen(scale), root(widen(x * (scale * scale)))));
}

BUILTIN real reference_hypot(real x, real y) {
  double scale = scale_for_squaring(at_least(ABS(x), ABS(y))), a = x * scale, b = y * scale;
  double result = rounded(root(plus(product(a, a), product(b, b)))) / scale;
  return ABS(x) == INFINITY || ABS(y) == INFINITY ? INFINITY : result;
}
