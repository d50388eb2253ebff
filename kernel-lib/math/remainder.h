// fmod, remainder and remquo, by long division with many bits a step. All of it is exact.
#pragma once

#include "arithmetic.h"
#include "flushing.h"
#include "fma.h"

// A quotient below this is off by at most one after a rounded division.
#define QUOTIENT_LIMIT (REAL(0.25) / REAL_EPSILON)
// remquo gives the quotient modulo this.
#define QUOTIENT_MODULUS 128

typedef struct {
  real quotient, rest;
} division;

INLINE division divide_once(real a, real b) {
  real quotient = trunc(a / b);
  real rest = quotient == 0 ? a : fma(-quotient, b, a);
  // Only a negative rest that was flushed gives -0.
  if (weft_flushes_denormals() && UNLIKELY(bits_of(rest) == SIGN_MASK))
    return (division){quotient - 1, fma(1 - quotient, b, a)};
  return (division){quotient - (rest < 0 ? 1 : 0), rest + (rest < 0 ? b : 0)};
}

// Takes no negative numbers. Only the quotient's value modulo QUOTIENT_MODULUS is right.
static division divide_whole(real a, real b) {
  if (UNLIKELY(a >= b * QUOTIENT_LIMIT)) {
    int exponent;
    real step = frexp(b, &exponent) * (4 / QUOTIENT_LIMIT);
    while (a > b * QUOTIENT_MODULUS && b > 0 && is_finite(a))
      a = divide_once(a, at_least(step * from_bits(bits_of(a) & EXPONENT_MASK), b * QUOTIENT_MODULUS)).rest;
  }
  return divide_once(a, b);
}

BUILTIN real fmod(real x, real y) { return with_sign_of(divide_whole(magnitude(x), magnitude(y)).rest, x); }
FORMS_2(LARGE, fmod, real, real)

BUILTIN real remquo(real x, real y, private int *quotient) {
  real divisor = magnitude(y);
  division down = divide_whole(magnitude(x), divisor);
  real_bits count = bits_of(down.quotient + ROUNDER);
  real shortfall = divisor - down.rest;
  bool up = down.rest > shortfall || (down.rest == shortfall && count & 1);
  int low_bits = down.rest != down.rest ? 0 : (count + up) % QUOTIENT_MODULUS;
  *quotient = (bits_of(x) ^ bits_of(y)) & SIGN_MASK ? -low_bits : low_bits;
  return times_sign_of(up ? -shortfall : down.rest, x);
}
FORMS_2_OUT(LARGE, remquo, real, int)

BUILTIN real remainder(real x, real y) {
  int quotient;
  return remquo(x, y, &quotient);
}
FORMS_2(LARGE, remainder, real, real)
