// Functions on the exponent and the fraction of a number.
#pragma once

#include "neighbours.h"
#include "precision.h"

DEFINE_NEXTAFTER(real)
FOR_SIZES(DEFINE_NAN, real, BY_PRECISION(uint, ulong), (EXPONENT_MASK | EXPONENT_MASK >> 1))

BUILTIN real frexp(real x, private int *exponent) {
  bool denormal = magnitude(x) < REAL_MIN;
  real_bits bits = bits_of(x * (denormal ? 1 / REAL_EPSILON : 1));
  int biased = (int)((bits & EXPONENT_MASK) >> FRACTION_BITS) - (denormal ? FRACTION_BITS : 0);
  real fraction = from_bits((bits & ~EXPONENT_MASK) | bits_of(REAL(0.5)));
  bool ordinary = x != 0 && is_finite(x);
  *exponent = ordinary ? biased - (EXPONENT_BIAS - 1) : 0;
  return ordinary ? fraction : x;
}
FORMS_1_OUT(SMALL, frexp, real, int)

INLINE int exponent_of(real x) {
  int exponent;
  frexp(x, &exponent);
  return exponent - 1;
}

BUILTIN int ilogb(real x) {
  int exponent = exponent_of(x);
  return x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : is_finite(x) ? exponent : INT_MAX;
}
FOR_VECTOR_SIZES(VECTOR_FORM_1, SMALL, ilogb, int, real)

BUILTIN real logb(real x) {
  real exponent = exponent_of(x);
  return x == 0 ? -REAL_INFINITY : is_finite(x) ? exponent : x * x;
}
FORMS_1(SMALL, logb, real)

INLINE int nearest_exponent(int n) {
  return __builtin_elementwise_min(__builtin_elementwise_max(n, 1 - EXPONENT_BIAS), EXPONENT_BIAS);
}

// The largest step comes last, so an earlier one rounds only where the result is zero anyway.
BUILTIN real ldexp(real x, int n) {
  int last = nearest_exponent(n);
  int middle = nearest_exponent(n - last);
  int first = nearest_exponent(n - last - middle);
  return x * power_of_two(first) * power_of_two(middle) * power_of_two(last);
}
FORMS_2(SMALL, ldexp, real, int)
FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, ldexp, real, int)
