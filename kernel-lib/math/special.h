// The error and gamma functions.
#pragma once

#include "arithmetic.h"
#include "exponential.h"

DECLARE_SLOW(erfc, u15, real)
DECLARE_SLOW(lgamma, u10, real)
DECLARE_SLOW(tgamma, u10, real)

BUILTIN real erf(real x) {
  real a = at_most(magnitude(x), BY_PRECISION(4, 6));
  return with_sign_of(scaled_expm1(a * erf_polynomial(a), 0), x);
}
FORMS_1(LARGE, erf, real)

BUILTIN real erfc(real x) {
  if (!weft_has_fma())
    return slow_erfc(x);
  const real centre = BY_PRECISION(2, 4);
  real a = at_most(magnitude(x), BY_PRECISION(10.5f, 28)), square = a * a;
  real factor = erfc_polynomial((a - centre) / (a + centre)) / fused(a, 2, 1);
  // The exponential would magnify the rounding error of the square, so the factor makes up for that.
  factor = fused(factor, fused(-a, a, square), factor);
  real tail = a < REAL_EPSILON / 4 ? 1 : factor * scaled_exp(-square, 0);
  return x < 0 ? 2 - tail : tail;
}
FORMS_1(LARGE, erfc, real)

// 1 or -1, and 0 at a pole.
INLINE int sign_of_gamma(real x) {
  real whole = floor(x);
  int between_poles = floor(whole / 2) * 2 == whole ? 1 : -1;
  return x > 0 ? 1 : x > whole ? between_poles : 0;
}

// Near underflow, SLEEF loses digits and the sign of a zero. There, tgamma(x) is tgamma(x + 8) / (x (x + 1) ... (x +
// 7)).
BUILTIN real tgamma(real x) {
  real shifted = x, divisor = 1;
  if (UNLIKELY(x < BY_PRECISION(-33, -168)))
    for (int step = 0; step < 8; ++step)
      divisor *= shifted++;
  real result = slow_tgamma(shifted) / divisor, zero = with_sign_of(0, sign_of_gamma(x));
  return result == 0 ? zero : result;
}
FORMS_1(LARGE, tgamma, real)

BUILTIN real lgamma(real x) { return slow_lgamma(x); }
FORMS_1(LARGE, lgamma, real)

BUILTIN real lgamma_r(real x, private int *sign) {
  *sign = sign_of_gamma(x);
  return lgamma(x);
}
FORMS_1_OUT(LARGE, lgamma_r, real, int)
