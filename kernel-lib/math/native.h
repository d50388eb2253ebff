// The native_ and half_ functions, on float. They may flush denormals, but keep zeros, infinities and NaNs right.
#pragma once

#include "estimates.h"
#include "logarithm.h"

// The ends of the range give the exponents of zero and infinity.
BUILTIN float native_exp2(float x) {
  x = within(x, -EXPONENT_BIAS, EXPONENT_BIAS + 1);
  float n = __builtin_elementwise_floor(x), rest = x - n;
  float scale = from_bits(bits_of(n + (ROUNDER + EXPONENT_BIAS)) << FRACTION_BITS);
  return multiply_add(native_exp2_polynomial(rest), rest, 1) * scale;
}

BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * (float)(M_LN10 / M_LN2)); }

#define DEFINE_LOGARITHMS(PREFIX)                                                                                      \
  BUILTIN float PREFIX##_log2(float x) {                                                                               \
    factored parts = factor(x);                                                                                        \
    return multiply_add(PREFIX##_log2_polynomial(parts.excess), parts.excess, parts.exponent);                         \
  }                                                                                                                    \
  BUILTIN float PREFIX##_log(float x) { return PREFIX##_log2(x) * M_LN2_F; }                                           \
  BUILTIN float PREFIX##_log10(float x) { return PREFIX##_log2(x) * (float)(M_LN2 / M_LN10); }
DEFINE_LOGARITHMS(native)
DEFINE_LOGARITHMS(half)

BUILTIN float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }

// The sine of `rest` half turns, from -1/2 to 1/2, plus `whole` more.
INLINE float native_sine(float rest, float whole) {
  return negated_if_odd(rest * native_sinpi_polynomial(rest * rest), bits_of(whole + ROUNDER));
}

BUILTIN float native_sin(float x) {
  float turns = x * M_1_PI_F, whole = nearest_whole(turns);
  return native_sine(turns - whole, whole);
}

BUILTIN float native_cos(float x) {
  float turns = x * M_1_PI_F, whole = nearest_whole(turns);
  return native_sine(0.5f - magnitude(turns - whole), whole);
}

BUILTIN float native_tan(float x) { return native_sin(x) / native_cos(x); }

BUILTIN float native_rsqrt(float x) { return refined_rsqrt(x, rsqrt_estimate(x)); }
BUILTIN float native_recip(float x) { return refined_reciprocal(x, reciprocal_estimate(x)); }
BUILTIN float native_divide(float x, float y) { return x * native_recip(y); }

// Programs expect nearly full accuracy of this, as GPUs give it, and refining an estimate that far gains nothing.
BUILTIN float native_sqrt(float x) { return square_root(x); }

// Zero and infinity, whose estimates are each other, are their own roots. A denormal counts as zero.
BUILTIN float half_sqrt(float x) {
  float estimate = rsqrt_estimate(x), root = x * estimate;
  return estimate + estimate == estimate ? from_bits(bits_of(x) & ~FRACTION_MASK) : root;
}

// Its bound holds even where the reciprocal would underflow.
BUILTIN float half_divide(float x, float y) { return x / y; }

BUILTIN float half_powr(float x, float y) { return native_powr(x, y); }
BUILTIN float half_recip(float x) { return reciprocal_estimate(x); }
BUILTIN float half_rsqrt(float x) { return rsqrt_estimate(x); }

#define SAME_AS(NAME, OTHER)                                                                                           \
  BUILTIN float NAME(float x) { return OTHER(x); }
SAME_AS(half_exp, native_exp)
SAME_AS(half_exp2, native_exp2)
SAME_AS(half_exp10, native_exp10)
// Their bound is on the relative error, which near a zero takes the full reduction.
SAME_AS(half_sin, sin)
SAME_AS(half_cos, cos)
SAME_AS(half_tan, tan)

#define REDUCED_FORMS(PREFIX)                                                                                          \
  FORMS_1(LARGE, PREFIX##_cos, float)                                                                                  \
  FORMS_1(LARGE, PREFIX##_exp, float)                                                                                  \
  FORMS_1(LARGE, PREFIX##_exp2, float)                                                                                 \
  FORMS_1(LARGE, PREFIX##_exp10, float)                                                                                \
  FORMS_1(LARGE, PREFIX##_log, float)                                                                                  \
  FORMS_1(LARGE, PREFIX##_log2, float)                                                                                 \
  FORMS_1(LARGE, PREFIX##_log10, float)                                                                                \
  FORMS_1(SMALL, PREFIX##_recip, float)                                                                                \
  FORMS_1(SMALL, PREFIX##_rsqrt, float)                                                                                \
  FORMS_1(LARGE, PREFIX##_sin, float)                                                                                  \
  FORMS_1(SMALL, PREFIX##_sqrt, float)                                                                                 \
  FORMS_1(LARGE, PREFIX##_tan, float)                                                                                  \
  FORMS_2(SMALL, PREFIX##_divide, float, float)                                                                        \
  FORMS_2(LARGE, PREFIX##_powr, float, float)
REDUCED_FORMS(native)
REDUCED_FORMS(half)
