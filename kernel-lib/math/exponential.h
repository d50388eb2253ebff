// Exponentials. Each splits its result into a power of two and a factor near 1, which a polynomial gives.
#pragma once

#include "polynomials.h"

// The heads are short enough that a product with any exponent is exact.
#define LN2_HEAD BY_PRECISION(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_TAIL BY_PRECISION(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define LOG10_2_HEAD BY_PRECISION(0x1.344p-2f, 0x1.34413509f78p-2)
#define LOG10_2_TAIL BY_PRECISION(0x1.3509f8p-18f, 0x1.fef311f12b358p-46)

// 2 to the power of plus or minus this overflows or is zero, even after halving, but its square root is normal.
#define EXPONENT_LIMIT (EXPONENT_BIAS + 2 * FRACTION_BITS)

// An argument as n log(2) + rest. The low bits of `exponent` are n plus the bias that was asked for.
typedef struct {
  real_bits exponent;
  real rest;
} exponent_split;

INLINE exponent_split split_exponent(real x, real log2_head, real log2_tail, int bias) {
  real rounded = multiply_add(x, 1 / (log2_head + log2_tail), ROUNDER + bias);
  real n = rounded - (ROUNDER + bias);
  return (exponent_split){bits_of(rounded), multiply_add(n, -log2_tail, multiply_add(n, -log2_head, x))};
}

INLINE real within_exponent_limit(real x, real log2) {
  return within(x, -EXPONENT_LIMIT * log2, EXPONENT_LIMIT * log2);
}

// (1 + rest * polynomial) 2^n, where the exponent holds twice the bias. Scaling in two steps reaches the denormals and
// infinity with no branch.
INLINE real scaled_exponential(exponent_split split, real polynomial) {
  real_bits first = split.exponent >> 1, second = split.exponent - first;
  return multiply_add(polynomial, split.rest, 1) * from_bits(first << FRACTION_BITS) *
         from_bits(second << FRACTION_BITS);
}

// exp(x) 2^n, for n near 0.
INLINE real scaled_exp(real x, int n) {
  exponent_split split = split_exponent(within_exponent_limit(x, LN2_HEAD), LN2_HEAD, LN2_TAIL, 2 * EXPONENT_BIAS + n);
  return scaled_exponential(split, exp_polynomial(split.rest));
}

BUILTIN real exp(real x) {
  RETURN_IF_RELAXED(native_exp(x));
  return scaled_exp(x, 0);
}
FORMS_1(LARGE, exp, real)

BUILTIN real exp2(real x) {
  RETURN_IF_RELAXED(native_exp2(x));
  x = within_exponent_limit(x, 1);
  const real rounder = ROUNDER + 2 * EXPONENT_BIAS;
  exponent_split split = {bits_of(x + rounder), x - (x + rounder - rounder)};
  return scaled_exponential(split, exp2_polynomial(split.rest));
}
FORMS_1(LARGE, exp2, real)

BUILTIN real exp10(real x) {
  RETURN_IF_RELAXED(native_exp10(x));
  x = within_exponent_limit(x, LOG10_2_HEAD);
  exponent_split split = split_exponent(x, LOG10_2_HEAD, LOG10_2_TAIL, 2 * EXPONENT_BIAS);
  return scaled_exponential(split, exp10_polynomial(split.rest));
}
FORMS_1(LARGE, exp10, real)

// expm1(x) 2^n, where exp(x) 2^n is normal. A zero may lose its sign.
INLINE real scaled_expm1(real x, int n) {
  exponent_split split = split_exponent(x, LN2_HEAD, LN2_TAIL, EXPONENT_BIAS + n);
  real near_zero = multiply_add(split.rest * split.rest, expm1_polynomial(split.rest), split.rest);
  real scale = from_bits(split.exponent << FRACTION_BITS);
  return multiply_add(near_zero, scale, scale - power_of_two(n));
}

BUILTIN real expm1(real x) {
  real result = 2 * scaled_expm1(within(x, -40, BY_PRECISION(89, 710)), -1);
  return magnitude(x) < REAL_EPSILON / 4 ? x : result;
}
FORMS_1(LARGE, expm1, real)
