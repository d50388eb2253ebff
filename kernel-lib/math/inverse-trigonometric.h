// Inverse sines, cosines and tangents. Each is written once for any unit of angle: `half_turn` is pi or 1.
#pragma once

#include "polynomials.h"

INLINE real from_radians(real angle, real half_turn) { return half_turn == 1 ? angle * REAL(M_1_PI) : angle; }

// asin(|x|) near 0, and else acos(|x|) / 2.
INLINE real reduced_arcsine(real x, bool near_zero, real half_turn) {
  real square = near_zero ? x * x : multiply_add(magnitude(x), REAL(-0.5), REAL(0.5));
  real root = square_root(square), sine = near_zero ? magnitude(x) : root;
  return from_radians(multiply_add(sine * square, asin_polynomial(square), sine), half_turn);
}

INLINE real arcsine(real x, real half_turn) {
  bool near_zero = magnitude(x) <= REAL(0.5);
  real angle = reduced_arcsine(x, near_zero, half_turn);
  return with_sign_of(near_zero ? angle : multiply_add(angle, -2, half_turn / 2), x);
}

INLINE real arccosine(real x, real half_turn) {
  bool near_zero = magnitude(x) <= REAL(0.5);
  real angle = times_sign_of(reduced_arcsine(x, near_zero, half_turn), x);
  return multiply_add(angle, near_zero ? -1 : 2, near_zero ? half_turn / 2 : x < 0 ? half_turn : 0);
}

// The angle of the point (x, y), for a y that is not negative.
INLINE real arctangent(real y, real x, real half_turn) {
  real run = magnitude(x);
  bool steep = y > run;
  real slope = at_most(y, run) / at_least(run, y), square = slope * slope;
  real angle = from_radians(multiply_add(slope * square, atan_polynomial(square), slope), half_turn);
  if (UNLIKELY(y == run))
    angle = y == 0 ? 0 : half_turn / 4;
  angle = steep ? half_turn / 2 - angle : angle;
  return AS(signed_bits, x) < 0 ? half_turn - angle : angle;
}

#define DEFINE_INVERSES(SUFFIX, HALF_TURN)                                                                             \
  BUILTIN real asin##SUFFIX(real x) { return arcsine(x, HALF_TURN); }                                                  \
  BUILTIN real acos##SUFFIX(real x) { return arccosine(x, HALF_TURN); }                                                \
  BUILTIN real atan##SUFFIX(real y) { return with_sign_of(arctangent(magnitude(y), 1, HALF_TURN), y); }                \
  BUILTIN real atan2##SUFFIX(real y, real x) { return with_sign_of(arctangent(magnitude(y), x, HALF_TURN), y); }       \
  FORMS_1(LARGE, asin##SUFFIX, real)                                                                                   \
  FORMS_1(LARGE, acos##SUFFIX, real)                                                                                   \
  FORMS_1(LARGE, atan##SUFFIX, real)                                                                                   \
  FORMS_2(LARGE, atan2##SUFFIX, real, real)
DEFINE_INVERSES(, REAL(M_PI))
DEFINE_INVERSES(pi, 1)
