// erf and erfc: a series near zero, and a continued fraction beyond.
#pragma once

#include "powers.h"

#define ONE_OVER_ROOT_PI pair(0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57)
#define SERIES_LIMIT 2

// DLMF 7.6.1, from the last term to the first.
static wide erf_near_zero(double x) {
  wide square = product(x, x), series = widen(1);
#pragma nounroll
  for (int k = BY_PRECISION(26, 36); k > 0; --k)
    series = minus(widen(1), times(times(square, over(widen(2 * k - 1), widen(k * (2 * k + 1)))), series));
  return times(times(widen(2 * x), ONE_OVER_ROOT_PI), series);
}

typedef struct {
  wide fraction;
  double exponent;
} with_own_exponent;

// DLMF 7.9.2. Only the last two steps need all digits.
static with_own_exponent erfc_far_out(double a) {
  a = at_most(a, 30);
  wide square = product(a, a);
  double rest = 0;
#pragma nounroll
  for (int k = BY_PRECISION(14, 40); k > 1; --k)
    rest = k * (k - 0.5) / (square.head + (2 * k + 0.5) - rest);
  wide divisor = minus(plus(square, widen(0.5)), over(widen(0.5), plus(square, sum(2.5, -rest))));
  factored power = exponential(scaled(square, -1));
  return (with_own_exponent){times(over(times(widen(a), ONE_OVER_ROOT_PI), divisor), fraction_of(power)),
                             power.exponent};
}

INLINE double less_erfc(double whole, with_own_exponent tail) {
  return rounded(minus(widen(whole), scaled(tail.fraction, inverse_scale(-tail.exponent))));
}

BUILTIN real reference_erf(real x) {
  if (ABS(x) > SERIES_LIMIT)
    return WITH_SIGN_OF(less_erfc(1, erfc_far_out(ABS(x))), x);
  return is_tiny(x) ? first_term(x, scaled(ONE_OVER_ROOT_PI, 2)) : rounded(erf_near_zero(x));
}

BUILTIN real reference_erfc(real x) {
  if (!(ABS(x) > SERIES_LIMIT))
    return rounded(minus(widen(1), erf_near_zero(x)));
  with_own_exponent tail = erfc_far_out(ABS(x));
  return x < 0 ? less_erfc(2, tail) : with_exponent(tail.fraction, tail.exponent);
}
