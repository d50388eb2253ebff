// convert_half, convert_float and convert_double.
#include "rounding.h"

#define MAGNITUDE __builtin_elementwise_abs

// Exact conversions.
FOR_ROUNDINGS(FOR_SIZES, PLAIN_CAST, half, half)
FOR_ROUNDINGS(FOR_SIZES, PLAIN_CAST, float, half)
FOR_ROUNDINGS(FOR_SIZES, PLAIN_CAST, float, float)
FOR_ROUNDINGS(FOR_SIZES, PLAIN_CAST, double, half)
FOR_ROUNDINGS(FOR_SIZES, PLAIN_CAST, double, float)
FOR_ROUNDINGS(FOR_SIZES, PLAIN_CAST, double, double)

#define NARROWING(TO, FROM, MODE, N)                                                                                   \
  CONVERSION(TO, FROM, MODE, N) {                                                                                      \
    TO##N nearest = CONVERT(TO##N, N, x);                                                                              \
    FROM##N back = MAGNITUDE(CONVERT(FROM##N, N, nearest));                                                            \
    return DIRECTED(MODE, TO, N, nearest, back > MAGNITUDE(x), back < MAGNITUDE(x));                                   \
  }
#define ALL_NARROWINGS(TO, FROM)                                                                                       \
  FOR_NEAREST_ROUNDINGS(FOR_SIZES, PLAIN_CAST, TO, FROM) FOR_DIRECTED_ROUNDINGS(FOR_SIZES, NARROWING, TO, FROM)
ALL_NARROWINGS(half, float)
ALL_NARROWINGS(float, double)

// No CPU converts double to half directly. A float that is truncated, with an odd last bit if that lost something,
// rounds as the double would.
#define THROUGH_ODD_FLOAT(FROM, MODE, N)                                                                               \
  CONVERSION(half, FROM, MODE, N) {                                                                                    \
    float##N truncated = convert_float##N##_rtz(x);                                                                    \
    int##N inexact = ONE_WHERE(float, N, CONVERT(FROM##N, N, truncated) != x);                                         \
    return convert_half##N##MODE(AS(float##N, AS(int##N, truncated) | inexact));                                       \
  }
FOR_ROUNDINGS(FOR_SIZES, THROUGH_ODD_FLOAT, double)

// An integer that float cannot hold is far beyond the range of half.
#define HALF_FROM_INTEGER(FROM, MODE, N)                                                                               \
  CONVERSION(half, FROM, MODE, N) { return convert_half##N##MODE(CONVERT(float##N, N, x)); }
FOR_INTEGER_TYPES(FOR_ROUNDINGS, FOR_SIZES, HALF_FROM_INTEGER)

// The nearest number may be the one above the integer type, which converts back to its greatest value.
#define FROM_INTEGER(TO, FROM, MODE, N)                                                                                \
  CONVERSION(TO, FROM, MODE, N) {                                                                                      \
    TO##N nearest = CONVERT(TO##N, N, x);                                                                              \
    if (BITS(FROM) <= DIGITS(TO))                                                                                      \
      return nearest;                                                                                                  \
    UNSIGNED(FROM, N) back = abs(convert_##FROM##N##_sat(nearest));                                                    \
    SIGNED(FROM, N) beyond = ONE_WHERE(FROM, N, nearest == (TO)ABOVE_GREATEST(FROM));                                  \
    return DIRECTED(MODE, TO, N, nearest, back > abs(x) || beyond, back < abs(x));                                     \
  }
#define ALL_FROM_INTEGER(TO, FROM)                                                                                     \
  FOR_NEAREST_ROUNDINGS(FOR_SIZES, PLAIN_CAST, TO, FROM) FOR_DIRECTED_ROUNDINGS(FOR_SIZES, FROM_INTEGER, TO, FROM)
FOR_INTEGER_TYPES(ALL_FROM_INTEGER, float)
FOR_INTEGER_TYPES(ALL_FROM_INTEGER, double)
