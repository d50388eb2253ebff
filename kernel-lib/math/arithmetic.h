// Rounding, signs and choices between two values: functions whose results are exact.
#pragma once

#include "precision.h"

FOR_SIZES(OPERATION_1, ceil, ceil, real)
FOR_SIZES(OPERATION_1, floor, floor, real)
FOR_SIZES(OPERATION_1, rint, roundeven, real)
FOR_SIZES(OPERATION_1, trunc, trunc, real)
FOR_SIZES(OPERATION_1, fabs, abs, real)
FOR_SIZES(OPERATION_2, copysign, copysign, real)
FOR_SIZES(OPERATION_2, fmax, maxnum, real)
FOR_SIZES(OPERATION_2, fmin, minnum, real)
FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, fmax, real, real)
FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, fmin, real, real)

// Adding a whole half would carry the largest number below a half up to 1.
BUILTIN real round(real x) { return trunc(x + with_sign_of(REAL(0.5) - REAL_EPSILON / 4, x)); }
FORMS_1(SMALL, round, real)

BUILTIN real fdim(real x, real y) { return x <= y ? 0 : x - y; }
FORMS_2(SMALL, fdim, real, real)

BUILTIN real maxmag(real x, real y) {
  real tie = fmax(x, y);
  return magnitude(x) > magnitude(y) ? x : magnitude(y) > magnitude(x) ? y : tie;
}
FORMS_2(SMALL, maxmag, real, real)

BUILTIN real minmag(real x, real y) {
  real tie = fmin(x, y);
  return magnitude(x) < magnitude(y) ? x : magnitude(y) < magnitude(x) ? y : tie;
}
FORMS_2(SMALL, minmag, real, real)

BUILTIN real modf(real x, private real *whole) {
  real truncated = trunc(x);
  *whole = truncated;
  return with_sign_of(x == truncated ? 0 : x - truncated, x);
}
FORMS_1_OUT(SMALL, modf, real, real)

BUILTIN real fract(real x, private real *whole) {
  real below = floor(x);
  *whole = below;
  real fraction = at_most(x - below, 1 - REAL_EPSILON / 2);
  real zero = with_sign_of(0, x);
  return x == 0 || magnitude(x) == REAL_INFINITY ? zero : fraction;
}
FORMS_1_OUT(SMALL, fract, real, real)
