// The error and gamma functions.
#pragma once

#include "exponential.h"

DECLARE_SLOW(erf, u10, real)
DECLARE_SLOW(erfc, u15, real)
DECLARE_SLOW(lgamma, u10, real)
DECLARE_SLOW(tgamma, u10, real)

BUILTIN real erf(real x) {
#if PRECISION == 32
  float a = at_most(magnitude(x), 4);
  return with_sign_of(scaled_expm1(a * erf_polynomial(a), 0), x);
#else
  return slow_erf(x);
#endif
}
FORMS_1(LARGE, erf, real)

BUILTIN real erfc(real x) { return slow_erfc(x); }
FORMS_1(LARGE, erfc, real)

BUILTIN real tgamma(real x) { return slow_tgamma(x); }
FORMS_1(LARGE, tgamma, real)

BUILTIN real lgamma(real x) { return slow_lgamma(x); }
FORMS_1(LARGE, lgamma, real)

BUILTIN real lgamma_r(real x, private int *sign) {
  real whole = floor(x);
  *sign = x > 0 ? 1 : !(x > whole) ? 0 : floor(whole / 2) * 2 == whole ? 1 : -1;
  return lgamma(x);
}
FORMS_1_OUT(LARGE, lgamma_r, real, int)
