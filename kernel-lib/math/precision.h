// The type `real`, which is float or double by PRECISION, and what the math builtins need to know about it.
#pragma once

#include "forms.h"

#if PRECISION == 32
#define real float
#define BY_PRECISION(FLOAT, DOUBLE) FLOAT
// The table of relaxed accuracies in the specification is for float alone.
#define RETURN_IF_RELAXED(RESULT)                                                                                      \
  if (weft_relaxed_math())                                                                                             \
  return RESULT
#else
#define real double
#define BY_PRECISION(FLOAT, DOUBLE) DOUBLE
#define RETURN_IF_RELAXED(RESULT)
#endif

typedef BY_PRECISION(uint, ulong) real_bits;
typedef BY_PRECISION(int, long) signed_bits;

#define INLINE static inline __attribute__((always_inline, unused))
#define REAL(X) ((real)(X))

#define FRACTION_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SIGN_MASK ((real_bits)1 << (PRECISION - 1))
#define FRACTION_MASK (((real_bits)1 << FRACTION_BITS) - 1)
#define EXPONENT_MASK (~SIGN_MASK & ~FRACTION_MASK)
#define REAL_MIN BY_PRECISION(FLT_MIN, DBL_MIN)
#define REAL_MAX BY_PRECISION(FLT_MAX, DBL_MAX)
#define REAL_EPSILON BY_PRECISION(FLT_EPSILON, DBL_EPSILON)
#define REAL_INFINITY REAL(INFINITY)
#define REAL_NAN REAL(NAN)

// Adding this rounds to a whole number, which is then in the low bits of the sum.
#define ROUNDER (REAL(1.5) / REAL_EPSILON)

// Declares slow_NAME as SLEEF's function of that name and accuracy.
#define DECLARE_SLOW(NAME, ACCURACY, ...)                                                                              \
  PURE real slow_##NAME(__VA_ARGS__) __asm__("weft.sleef." #NAME BY_PRECISION("f_", "_") #ACCURACY);

INLINE real_bits bits_of(real x) { return AS(real_bits, x); }
INLINE real from_bits(real_bits bits) { return AS(real, bits); }
INLINE real magnitude(real x) { return __builtin_elementwise_abs(x); }
INLINE real with_sign_of(real x, real sign) { return __builtin_elementwise_copysign(x, sign); }
INLINE real nearest_whole(real x) { return __builtin_elementwise_roundeven(x); }
INLINE real square_root(real x) { return __builtin_elementwise_sqrt(x); }
INLINE real times_sign_of(real x, real sign) { return from_bits(bits_of(x) ^ (bits_of(sign) & SIGN_MASK)); }
INLINE real negated_if_odd(real x, real_bits n) { return from_bits(bits_of(x) ^ n << (PRECISION - 1)); }
INLINE bool is_finite(real x) { return magnitude(x) < REAL_INFINITY; }
INLINE bool is_positive_normal(real x) { return bits_of(x) - bits_of(REAL_MIN) < EXPONENT_MASK - bits_of(REAL_MIN); }

// Takes n from 1 - EXPONENT_BIAS to EXPONENT_BIAS.
INLINE real power_of_two(int n) { return from_bits((real_bits)(n + EXPONENT_BIAS) << FRACTION_BITS); }

// These keep a NaN in x, and each is one instruction.
INLINE real at_most(real x, real limit) { return limit < x ? limit : x; }
INLINE real at_least(real x, real limit) { return limit > x ? limit : x; }
INLINE real within(real x, real low, real high) { return at_most(at_least(x, low), high); }

// Rounds once or twice, whichever is faster.
INLINE real multiply_add(real a, real b, real c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

// Rounds once. Only for use under weft_has_fma().
INLINE real fused(real a, real b, real c) { return __builtin_elementwise_fma(a, b, c); }
