// Sines, cosines and tangents. A multiple of pi is taken off, and one polynomial serves for the rest.
#pragma once

#include "polynomials.h"

// Beyond this, three parts of pi are too few, or the multiple is chosen too coarsely.
#define REDUCTION_LIMIT BY_PRECISION(0x1p16f, 0x1p30)

DECLARE_SLOW(sin, u10, real)
DECLARE_SLOW(cos, u10, real)
DECLARE_SLOW(tan, u10, real)

// x - n unit pi. Needs fma. All parts of pi are positive, which keeps the sign of a zero.
INLINE real less_multiple_of_pi(real x, real n, real unit) {
  x = fused(n, -unit * BY_PRECISION(0x1.921fb4p+1f, 0x1.921fb54442d18p+1), x);
  x = fused(n, -unit * BY_PRECISION(0x1.4442dp-23f, 0x1.1a62633145c06p-53), x);
  return fused(n, -unit * BY_PRECISION(0x1.84698ap-47f, 0x1.c1cd129024e09p-106), x);
}

#define IS_HUGE(X) UNLIKELY(magnitude(X) > REDUCTION_LIMIT)

// (-1)^k sin(x - n pi), where `rounded` is k + ROUNDER. Adding 0 keeps the sign of a zero.
INLINE real reduced_sine(real x, real n, real rounded) {
  real rest = less_multiple_of_pi(x, n, 1), square = rest * rest;
  real sine = fused(fused(square, sin_polynomial(square), 0), rest, rest);
  // A rounding error must not carry a sine past 1. The polynomial for float is fitted so that none does.
  return negated_if_odd(BY_PRECISION(sine, within(sine, -1, 1)), bits_of(rounded));
}

BUILTIN real sin(real x) {
  RETURN_IF_RELAXED(native_sin(x));
  if (!weft_has_fma())
    return slow_sin(x);
  real rounded = fused(x, REAL(M_1_PI), ROUNDER);
  real result = reduced_sine(x, rounded - ROUNDER, rounded);
  return IS_HUGE(x) ? slow_sin(x) : result;
}
FORMS_1(LARGE, sin, real)

BUILTIN real cos(real x) {
  RETURN_IF_RELAXED(native_cos(x));
  if (!weft_has_fma())
    return slow_cos(x);
  real rounded = fused(x, REAL(M_1_PI), REAL(0.5)) + ROUNDER;
  real result = reduced_sine(x, rounded - ROUNDER - REAL(0.5), rounded);
  return IS_HUGE(x) ? slow_cos(x) : result;
}
FORMS_1(LARGE, cos, real)

BUILTIN real sincos(real x, private real *cosine) {
  *cosine = cos(x);
  return sin(x);
}
FORMS_1_OUT(LARGE, sincos, real, real)

BUILTIN real tan(real x) {
  RETURN_IF_RELAXED(native_tan(x));
  // SLEEF halves its argument, which loses the last bit of a denormal.
  if (!weft_has_fma())
    return magnitude(x) < REAL_EPSILON ? x : slow_tan(x);
  real rounded = fused(x, REAL(M_2_PI), ROUNDER);
  real rest = less_multiple_of_pi(x, rounded - ROUNDER, REAL(0.5)), square = rest * rest;
  real tangent = fused(rest * square, tan_polynomial(square), rest), cotangent = -1 / tangent;
  real result = bits_of(rounded) & 1 ? cotangent : tangent;
  return IS_HUGE(x) ? slow_tan(x) : result;
}
FORMS_1(LARGE, tan, real)

// x less the nearest even number, from -1 to 1. This is exact.
INLINE real within_one_turn(real x) { return multiply_add(nearest_whole(x * REAL(0.5)), -2, x); }

INLINE real reduced_sinpi(real x) { return within(x * sinpi_polynomial(x * x), -1, 1); }

BUILTIN real sinpi(real x) {
  real turn = within_one_turn(x), rest = at_most(magnitude(turn), 1 - magnitude(turn));
  return with_sign_of(reduced_sinpi(rest), rest == 0 ? x : turn);
}
FORMS_1(LARGE, sinpi, real)

BUILTIN real cospi(real x) { return reduced_sinpi(REAL(0.5) - magnitude(within_one_turn(x))); }
FORMS_1(LARGE, cospi, real)

// The signs of the zeros of sinpi and cospi give those of the zeros and poles here.
BUILTIN real tanpi(real x) { return sinpi(x) / cospi(x); }
FORMS_1(LARGE, tanpi, real)
