// Logarithms. Each splits its argument into a power of two and a factor near 1.
#pragma once

#include "exponential.h"

#define LOG10_E_TAIL BY_PRECISION(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)

// 2^exponent (1 + excess), where the second factor lies between sqrt(1/2) and sqrt(2).
typedef struct {
  real exponent, excess;
} factored;

INLINE factored factor_normal(real x) {
  real_bits least = bits_of(REAL(M_SQRT1_2)), above = bits_of(x) - least;
#if PRECISION == 32
  float exponent = (int)above >> FRACTION_BITS;
#else
  // Before AVX-512, vectors of long have neither a conversion nor a signed shift.
  double exponent = from_bits((above + bits_of(1)) >> FRACTION_BITS | bits_of(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
#endif
  return (factored){exponent, from_bits((above & FRACTION_MASK) + least) - 1};
}

// The logarithm of zero, a negative number, infinity or NaN.
INLINE real special_logarithm(real x) { return x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : x; }

// Where x has no finite logarithm, the exponent is that logarithm.
INLINE factored factor(real x) {
  factored parts = factor_normal(x);
  if (UNLIKELY(!is_positive_normal(x))) {
    real normal = x / REAL_EPSILON;
    parts = factor_normal(normal);
    parts.exponent = is_positive_normal(normal) ? parts.exponent - FRACTION_BITS : special_logarithm(x);
  }
  return parts;
}

// log1p(x) - x, for the excess of a factored number.
INLINE real log1p_tail(real x) {
#if PRECISION == 32
  return x * x * log1p_polynomial(x);
#else
  // A division is cheaper than twelve more terms: 1 + x = (1 + s) / (1 - s), and 2 s = x - s x.
  double s = x / (2 + x);
  return s * multiply_add(s * s, log_ratio_polynomial(s * s), -x);
#endif
}

BUILTIN real log(real x) {
  factored parts = factor(x);
  return multiply_add(parts.exponent, REAL(M_LN2), parts.excess + log1p_tail(parts.excess));
}
FORMS_1(LARGE, log, real)

BUILTIN real log2(real x) {
  factored parts = factor(x);
  return parts.exponent + multiply_add(parts.excess, REAL(M_LOG2E), log1p_tail(parts.excess) * REAL(M_LOG2E));
}
FORMS_1(LARGE, log2, real)

// Sums from the smallest term up, which makes the result exact for powers of ten.
BUILTIN real log10(real x) {
  factored parts = factor(x);
  real sum = multiply_add(parts.exponent, LOG10_2_TAIL, parts.excess * LOG10_E_TAIL);
  sum = multiply_add(log1p_tail(parts.excess), REAL(M_LOG10E), sum);
  sum = multiply_add(parts.excess, REAL(M_LOG10E), sum);
  return multiply_add(parts.exponent, LOG10_2_HEAD, sum);
}
FORMS_1(LARGE, log10, real)

BUILTIN real log1p(real x) {
  real sum = 1 + x;
  factored parts = factor_normal(sum);
  // Near 0, x itself is the excess. Elsewhere, what the sum lost is a term of its own.
  real excess = parts.exponent == 0 ? x : parts.excess;
  real lost = (parts.exponent == 0 ? 0 : x - (sum - 1)) / sum;
  real small = multiply_add(parts.exponent, LN2_TAIL, lost) + log1p_tail(excess);
  real result = with_sign_of(multiply_add(parts.exponent, LN2_HEAD, excess + small), x);
  return UNLIKELY(!is_positive_normal(sum)) ? special_logarithm(sum) : result;
}
FORMS_1(LARGE, log1p, real)
