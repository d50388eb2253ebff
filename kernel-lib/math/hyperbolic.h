// Hyperbolic functions and their inverses, from exponentials and logarithms.
#pragma once

#include "logarithm.h"

BUILTIN real cosh(real x) {
  real half_exp = scaled_exp(magnitude(x), -1);
  return half_exp + REAL(0.25) / half_exp;
}
FORMS_1(LARGE, cosh, real)

BUILTIN real sinh(real x) {
  real a = magnitude(x), half_exp = scaled_exp(a, -1);
  real near_zero = multiply_add(a * (a * a), sinh_polynomial(a * a), a), far = half_exp - REAL(0.25) / half_exp;
  return with_sign_of(a < 2 ? near_zero : far, x);
}
FORMS_1(LARGE, sinh, real)

BUILTIN real tanh(real x) {
  real excess = scaled_expm1(2 * at_most(magnitude(x), 20), 0);
  return with_sign_of(excess / (excess + 2), x);
}
FORMS_1(LARGE, tanh, real)

// Above this, asinh(x) and acosh(x) are log(x) + log(2), which does not overflow.
#define HYPERBOLA_IS_STRAIGHT (1 / REAL_EPSILON)

BUILTIN real asinh(real x) {
  real a = magnitude(x), excess = a + a * a / (1 + square_root(multiply_add(a, a, 1)));
  bool straight = a > HYPERBOLA_IS_STRAIGHT;
  return with_sign_of(log1p(straight ? a : excess) + (straight ? REAL(M_LN2) : 0), x);
}
FORMS_1(LARGE, asinh, real)

BUILTIN real acosh(real x) {
  real above = x < 1 ? REAL_NAN : x - 1, excess = above + square_root(multiply_add(above, above, 2 * above));
  bool straight = x > HYPERBOLA_IS_STRAIGHT;
  return log1p(straight ? above : excess) + (straight ? REAL(M_LN2) : 0);
}
FORMS_1(LARGE, acosh, real)

BUILTIN real atanh(real x) {
  real a = magnitude(x);
  return with_sign_of(REAL(0.5) * log1p(2 * (a / (1 - a))), x);
}
FORMS_1(LARGE, atanh, real)
