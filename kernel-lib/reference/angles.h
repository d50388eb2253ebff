// Inverse sines, cosines and tangents, all as the angle of a point.
#pragma once

#include "wide.h"

// The angle of (run, rise), or with `leftward` of (-run, rise), in radians or in half turns. Neither is negative, and
// the larger lies between 2^-100 and 2^1022.
static double angle_of(wide rise, wide run, bool leftward, bool in_half_turns) {
  // An angle that would underflow is in proportion to its rise.
  const bool flat = PRECISION == 64 && rise.head < run.head * 0x1p-400 && !leftward;
  rise = scaled(rise, flat ? 0x1p300 : 1);
  const bool steep = rise.head > run.head;
  wide low = either(steep, run, rise), high = either(steep, rise, run);

  // Turning back by the angle of a slope of 0, 1/2 or 1 leaves a slope below 0.24.
  const double known = low.head > 0.72 * high.head ? 1 : low.head > 0.236 * high.head ? 0.5 : 0;
  wide back = either(known == 0.5, pair(0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56), scaled(PI, known / 4));
  wide slope = over(minus(low, scaled(high, known)), plus(high, scaled(low, known)));
  double z = slope.head * slope.head, p = 1.0 / 13;
#if PRECISION == 64
  p -= z *
       (1.0 / 15 - z * (1.0 / 17 - z * (1.0 / 19 - z * (1.0 / 21 - z * (1.0 / 23 - z * (1.0 / 25 - z * (1.0 / 27)))))));
#endif
  p = 1.0 / 3 - z * (1.0 / 5 - z * (1.0 / 7 - z * (1.0 / 9 - z * (1.0 / 11 - z * p))));
  wide angle = plus(back, minus(slope, widen(slope.head * z * p)));

  angle = plus(scaled(PI, steep ? 0.5 : leftward ? 1 : 0), scaled(angle, steep != leftward ? -1 : 1));
  return rounded(in_half_turns ? times(angle, ONE_OVER_PI) : angle) * (flat ? 0x1p-300 : 1);
}

INLINE double arctangent(double y, double x, bool in_half_turns) {
  double rise = ABS(y), run = ABS(x), larger = at_least(rise, run);
  const double scale = PRECISION == 32 ? 1 : larger < 1 ? 0x1p1000 : larger > 0x1p1000 ? 0.25 : 1;
  // Only the direction matters, and zero times a NaN keeps that.
  const bool is_corner = larger == INFINITY || larger == 0;
  rise = !is_corner ? rise * scale : rise == INFINITY ? 1 : 0 * rise;
  run = !is_corner ? run * scale : run == INFINITY || run == larger ? 1 : 0 * run;
  return WITH_SIGN_OF(angle_of(widen(rise), widen(run), has_sign(x), in_half_turns), y);
}

// sqrt(1 - x^2).
INLINE wide other_side(double x) { return root(times(sum(1, -x), sum(1, x))); }

#define DEFINE_INVERSES(SUFFIX, IN_HALF_TURNS)                                                                         \
  BUILTIN real reference_asin##SUFFIX(real x) {                                                                        \
    return WITH_SIGN_OF(angle_of(widen(ABS(x)), other_side(x), false, IN_HALF_TURNS), x);                              \
  }                                                                                                                    \
  BUILTIN real reference_acos##SUFFIX(real x) { return angle_of(other_side(x), widen(ABS(x)), x < 0, IN_HALF_TURNS); } \
  BUILTIN real reference_atan##SUFFIX(real y) { return arctangent(y, 1, IN_HALF_TURNS); }                              \
  BUILTIN real reference_atan2##SUFFIX(real y, real x) { return arctangent(y, x, IN_HALF_TURNS); }
DEFINE_INVERSES(, false)
DEFINE_INVERSES(pi, true)
