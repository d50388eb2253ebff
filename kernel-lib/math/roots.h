// Square and cube roots.
#pragma once

#include "estimates.h"
#include "precision.h"

FOR_SIZES(OPERATION_1, sqrt, sqrt, real)

BUILTIN real rsqrt(real x) {
#if PRECISION == 32
  if (weft_has_fma()) {
    // Two terms of the series for 1 / sqrt(1 - error). One is not enough for 2 ULP.
    float estimate = rsqrt_estimate(x);
    float error = fused(x * estimate, -estimate, 1);
    float correction = error * fused(error, 0.375f, 0.5f), result = fused(estimate, correction, estimate);
    // Where x is not positive and normal, the correction is infinite or NaN.
    return UNLIKELY(!(correction < 1)) ? 1 / square_root(x) : result;
  }
#endif
  return 1 / square_root(x);
}
FORMS_1(SMALL, rsqrt, real)

// The bits of a number are roughly its logarithm, so this is within 4% of 1 / cbrt(x).
INLINE real inverse_cbrt_estimate(real x) {
  int upper = bits_of(x) >> (PRECISION - 32);
  int estimate = BY_PRECISION(0x54a21d2a, 0x553ee3a5) - (int)(upper * (1.0f / 3));
  return from_bits((real_bits)estimate << (PRECISION - 32));
}

// Three terms of the series for 1 / cbrt(1 - error).
INLINE real refined_inverse_cbrt(real x, real inverse) {
  real error = multiply_add(x * inverse, -inverse * inverse, 1);
  real series = multiply_add(multiply_add(error, REAL(14.0 / 81), REAL(2.0 / 9)), error, REAL(1.0 / 3));
  return multiply_add(inverse * error, series, inverse);
}

BUILTIN real cbrt(real x) {
  real a = magnitude(x), unscale = with_sign_of(1, x);
  // The last step needs room on both sides.
  if (UNLIKELY(!(a > REAL_MIN / REAL_EPSILON && a < REAL_MAX / 2))) {
    bool ordinary = a > 0 && is_finite(a);
    unscale = ordinary ? unscale * (a < 1 ? REAL(0x1p-36) : REAL(0x1p36)) : x;
    a = ordinary ? a * (a < 1 ? REAL(0x1p108) : REAL(0x1p-108)) : 1;
  }
  real inverse = refined_inverse_cbrt(a, inverse_cbrt_estimate(a));
  if (PRECISION == 64)
    inverse = refined_inverse_cbrt(a, inverse);
  real root = a * (inverse * inverse);
  return multiply_add(multiply_add(root * root, -root, a), inverse * inverse * REAL(1.0 / 3), root) * unscale;
}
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
