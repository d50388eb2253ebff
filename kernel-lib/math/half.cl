// The math builtins on half. Most round the result for float, which is exact or has 13 bits to spare.
#include "neighbours.h"

// The first definition of a name hides Clang's declarations of it, so each macro declares the form that it calls.
#define TO_FLOAT(N, X) CONVERT(float##N, N, X)

#define THROUGH_FLOAT_1(NAME, N)                                                                                       \
  BUILTIN float##N NAME(float##N);                                                                                     \
  BUILTIN half##N NAME(half##N x) { return CONVERT(half##N, N, NAME(TO_FLOAT(N, x))); }
#define THROUGH_FLOAT_2(NAME, N)                                                                                       \
  BUILTIN float##N NAME(float##N, float##N);                                                                           \
  BUILTIN half##N NAME(half##N x, half##N y) { return CONVERT(half##N, N, NAME(TO_FLOAT(N, x), TO_FLOAT(N, y))); }
#define THROUGH_FLOAT_WITH_INT(NAME, N)                                                                                \
  BUILTIN float##N NAME(float##N, int##N);                                                                             \
  BUILTIN half##N NAME(half##N x, int##N n) { return CONVERT(half##N, N, NAME(TO_FLOAT(N, x), n)); }
#define THROUGH_FLOAT_GIVING_INT(NAME, SPACE, N)                                                                       \
  BUILTIN float##N NAME(float##N, SPACE int##N *);                                                                     \
  BUILTIN half##N NAME(half##N x, SPACE int##N *out) { return CONVERT(half##N, N, NAME(TO_FLOAT(N, x), out)); }
#define THROUGH_FLOAT_GIVING_HALF(NAME, LIMIT, SPACE, N)                                                               \
  BUILTIN float##N NAME(float##N, private float##N *);                                                                 \
  BUILTIN half##N NAME(half##N x, SPACE half##N *out) {                                                                \
    float##N second, result = NAME(TO_FLOAT(N, x), &second);                                                           \
    *out = CONVERT(half##N, N, second);                                                                                \
    return CONVERT(half##N, N, result > LIMIT ? LIMIT : result);                                                       \
  }

// clang-format off
#define FOR_UNARY_FUNCTIONS(M, F) \
  M(F, acos)  M(F, acosh) M(F, acospi) M(F, asin)  M(F, asinh) M(F, asinpi) M(F, atan)  M(F, atanh)  M(F, atanpi) \
  M(F, cbrt)  M(F, ceil)  M(F, cos)    M(F, cosh)  M(F, cospi) M(F, erf)    M(F, erfc)  M(F, exp)    M(F, exp2)   \
  M(F, exp10) M(F, expm1) M(F, floor)  M(F, lgamma) M(F, log)  M(F, log2)   M(F, log10) M(F, log1p)  M(F, logb)   \
  M(F, rint)  M(F, round) M(F, rsqrt)  M(F, sin)   M(F, sinh)  M(F, sinpi)  M(F, sqrt)  M(F, tan)    M(F, tanh)   \
  M(F, tanpi) M(F, tgamma) M(F, trunc)
#define FOR_BINARY_FUNCTIONS(M, F) \
  M(F, atan2)  M(F, atan2pi) M(F, fdim) M(F, fmax) M(F, fmin) M(F, fmod) M(F, hypot) \
  M(F, maxmag) M(F, minmag)  M(F, pow)  M(F, powr) M(F, remainder)
// clang-format on

FOR_UNARY_FUNCTIONS(FOR_SIZES, THROUGH_FLOAT_1)
FOR_BINARY_FUNCTIONS(FOR_SIZES, THROUGH_FLOAT_2)
FOR_SIZES(THROUGH_FLOAT_WITH_INT, ldexp)
FOR_SIZES(THROUGH_FLOAT_WITH_INT, pown)
FOR_SIZES(THROUGH_FLOAT_WITH_INT, rootn)
FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, fmax, half, half)
FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, fmin, half, half)
FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, ldexp, half, int)

FOR_WRITABLE_SPACES(FOR_SIZES, THROUGH_FLOAT_GIVING_INT, frexp)
FOR_WRITABLE_SPACES(FOR_SIZES, THROUGH_FLOAT_GIVING_INT, lgamma_r)
// The result of fract must not round up to 1.
FOR_WRITABLE_SPACES(FOR_SIZES, THROUGH_FLOAT_GIVING_HALF, fract, 0x1.ffcp-1f)
FOR_WRITABLE_SPACES(FOR_SIZES, THROUGH_FLOAT_GIVING_HALF, modf, INFINITY)
FOR_WRITABLE_SPACES(FOR_SIZES, THROUGH_FLOAT_GIVING_HALF, sincos, INFINITY)

#define DEFINE_REMQUO(SPACE, N)                                                                                        \
  BUILTIN float##N remquo(float##N, float##N, SPACE int##N *);                                                         \
  BUILTIN half##N remquo(half##N x, half##N y, SPACE int##N *quotient) {                                               \
    return CONVERT(half##N, N, remquo(TO_FLOAT(N, x), TO_FLOAT(N, y), quotient));                                      \
  }
FOR_WRITABLE_SPACES(FOR_SIZES, DEFINE_REMQUO)

#define DEFINE_ILOGB(N)                                                                                                \
  BUILTIN int##N ilogb(float##N);                                                                                      \
  BUILTIN int##N ilogb(half##N x) { return ilogb(TO_FLOAT(N, x)); }
FOR_SIZES(DEFINE_ILOGB)

// In double, the sum is exact unless the product is too small to move the result.
#define TO_DOUBLE(N, X) CONVERT(double##N, N, X)
#define DEFINE_FMA(N)                                                                                                  \
  BUILTIN half##N fma(half##N a, half##N b, half##N c) {                                                               \
    return convert_half##N(TO_DOUBLE(N, TO_FLOAT(N, a) * TO_FLOAT(N, b)) + TO_DOUBLE(N, TO_FLOAT(N, c)));              \
  }                                                                                                                    \
  BUILTIN float##N mad(float##N, float##N, float##N);                                                                  \
  BUILTIN half##N mad(half##N a, half##N b, half##N c) {                                                               \
    return CONVERT(half##N, N, mad(TO_FLOAT(N, a), TO_FLOAT(N, b), TO_FLOAT(N, c)));                                   \
  }
FOR_SIZES(DEFINE_FMA)

FOR_SIZES(OPERATION_1, fabs, abs, half)
FOR_SIZES(OPERATION_2, copysign, copysign, half)
DEFINE_NEXTAFTER(half)
FOR_SIZES(DEFINE_NAN, half, ushort, 0x7e00)
