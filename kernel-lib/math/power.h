// Powers, as exp2(y log2(x)) with a logarithm of more than the working precision.
#pragma once

#include "logarithm.h"

#define TWO_LOG2E_TAIL BY_PRECISION(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55)

// The error grows with the exponent of the result, so inlined_power stops here, for double too.
#define POWER_EXPONENT_LIMIT 125

DECLARE_SLOW(pow, u10, real, real)

INLINE real slow_power(real x, real y) {
  real result = slow_pow(x, y);
  // SLEEF's function for double overflows slightly early.
  if (PRECISION == 64 && UNLIKELY(magnitude(result) == REAL_INFINITY && magnitude(y) > REAL(0.5))) {
    real root = slow_pow(magnitude(x), y / 2);
    result = y == 1 ? x : with_sign_of(root * root, result);
  }
  return result;
}

typedef struct {
  real value;    // Right if x is normal and the exponent is within POWER_EXPONENT_LIMIT.
  real exponent; // Right if x is normal.
} power_attempt;

// Needs fma. 1 + excess = (1 + s) / (1 - s), whose logarithm is an odd series in s.
INLINE power_attempt inlined_power(real x, real y) {
  const real slope = 2 * REAL(M_LOG2E);
  factored parts = factor_normal(x);
  real inverse = 1 / (2 + parts.excess);
  real s = parts.excess * inverse, square = s * s;
  real s_tail = fused(-s, parts.excess, fused(-2, s, parts.excess)) * inverse;

  real head = fused(s, slope, parts.exponent);
  real tail = fused(s_tail, fused(square, slope, slope), fused(s, slope, parts.exponent - head));
  tail = fused(s, fused(square, log2_ratio_polynomial(square), TWO_LOG2E_TAIL), tail);

  real rounded = fused(y, head + tail, ROUNDER), n = rounded - ROUNDER;
  real rest = fused(y, tail, fused(y, head, -n));
  real near_one = fused(exp2_polynomial(rest), rest, 1);
  return (power_attempt){from_bits(bits_of(near_one) + (bits_of(rounded) << FRACTION_BITS)), n};
}

INLINE bool is_whole(real x) { return nearest_whole(x) == x; }

// x to the power y, from the magnitude of that.
INLINE real with_sign_of_power(real power, real x, real y) {
  return times_sign_of(power, is_whole(y) && !is_whole(y / 2) ? x : 0);
}

static real general_power(real x, real y) {
  if (!weft_has_fma())
    return slow_power(x, y);
  power_attempt attempt = inlined_power(magnitude(x), y);
  real result = attempt.value;
  bool in_range = magnitude(attempt.exponent) <= POWER_EXPONENT_LIMIT;
  if (UNLIKELY(!(is_positive_normal(x) && in_range))) {
    // Negative bases and results of zero are too common to leave to SLEEF.
    bool ordinary = is_positive_normal(magnitude(x)) && (x > 0 || is_whole(y));
    bool vanishes = (ordinary && attempt.exponent < -EXPONENT_LIMIT) || (x == 0 && y > 0);
    result = with_sign_of_power(vanishes ? 0 : result, x, y);
    if (UNLIKELY(!(vanishes || (ordinary && in_range))))
      result = slow_power(x, y);
  }
  return result;
}

// The exponent is nearly always a constant or uniform, so its test is free.
BUILTIN real pow(real x, real y) {
  if (y == 2)
    return x * x;
  RETURN_IF_RELAXED(y == 0 ? 1 : with_sign_of_power(native_powr(magnitude(x), y), x, y));
  return general_power(x, y);
}
FORMS_2(LARGE, pow, real, real)

BUILTIN real powr(real x, real y) {
  RETURN_IF_RELAXED(native_powr(x, y));
  real result = general_power(magnitude(x), y);
  bool zero_times_infinity = y == 0 ? x == 0 || !is_finite(x) : x == 1 && !is_finite(y);
  return x < 0 || zero_times_infinity ? REAL_NAN : result;
}
FORMS_2(LARGE, powr, real, real)

INLINE double power_by_squaring(double x, uint n) {
  double product = 1;
  for (; n != 0; n >>= 1, x *= x)
    product *= n & 1 ? x : 1;
  return product;
}

BUILTIN real pown(real x, int n) {
#if PRECISION == 32
  double power = power_by_squaring(x, n < 0 ? -(uint)n : n);
  return n < 0 ? 1 / power : power;
#else
  // Each factor adds up to half an ULP.
  return (uint)n <= 8 ? power_by_squaring(x, n) : general_power(x, n);
#endif
}
FORMS_2(LARGE, pown, real, int)

// The definitions for float hide Clang's declarations of these.
BUILTIN double exp2(double);
BUILTIN double log2(double);

BUILTIN real rootn(real x, int n) {
#if PRECISION == 32
  float root = exp2(log2((double)magnitude(x)) / n);
#else
  // Makes up for the rounding of 1 / n, which the logarithm of x would multiply.
  double inverse = 1.0 / n, correction = fma(-inverse, n, 1) * inverse * log(magnitude(x));
  double root = general_power(magnitude(x), inverse) * (is_finite(correction) ? 1 + correction : 1);
#endif
  return n & 1 ? with_sign_of(root, x) : n == 0 || x < 0 ? REAL_NAN : root;
}
FORMS_2(LARGE, rootn, real, int)
