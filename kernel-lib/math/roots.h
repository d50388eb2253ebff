// Square and cube roots.
#pragma once

#include "precision.h"

FOR_SIZES(OPERATION_1, sqrt, sqrt, real)

BUILTIN real rsqrt(real x) {
#if PRECISION == 32
  if (weft_has_fma()) {
    // Two terms of the series for 1 / sqrt(1 - error). One is not enough for 2 ULP.
    float estimate = weft_rsqrt_estimate(x);
    float error = fused(x * estimate, -estimate, 1);
    float correction = error * fused(error, 0.375f, 0.5f), result = fused(estimate, correction, estimate);
    // Where x is not positive and normal, the correction is infinite or NaN.
    return UNLIKELY(!(correction < 1)) ? 1 / square_root(x) : result;
  }
#endif
  return 1 / square_root(x);
}
FORMS_1(SMALL, rsqrt, real)

DECLARE_SLOW(cbrt, u10, real)
BUILTIN real cbrt(real x) { return slow_cbrt(x); }
FORMS_1(LARGE, cbrt, real)

INLINE real sum_of_squares(real x, real y) { return multiply_add(x, x, y * y); }

BUILTIN real hypot(real x, real y) {
  real sum = sum_of_squares(x, y), unscale = 1;
  if (UNLIKELY(!is_positive_normal(sum * REAL_EPSILON))) {
    const real large = BY_PRECISION(0x1p90f, 0x1p700);
    real scale = sum < 1 ? large : 1 / large;
    unscale = sum < 1 ? 1 / large : large;
    bool infinite = magnitude(x) == REAL_INFINITY || magnitude(y) == REAL_INFINITY;
    sum = infinite ? REAL_INFINITY : sum_of_squares(x * scale, y * scale);
  }
  return square_root(sum) * unscale;
}
FORMS_2(LARGE, hypot, real, real)
