// Conversions to an integer type, with and without saturation.
#pragma once

#include "rounding.h"

// Between integers, the rounding mode changes nothing.
#define SATURATED_INTEGER(TO, FROM, MODE, N)                                                                           \
  CONVERSION(TO, FROM, _sat##MODE, N) {                                                                                \
    if ((long)LEAST(FROM) < (long)LEAST(TO))                                                                           \
      x = __builtin_elementwise_max(x, (FROM##N)(FROM)LEAST(TO));                                                      \
    if ((ulong)GREATEST(FROM) > (ulong)GREATEST(TO))                                                                   \
      x = __builtin_elementwise_min(x, (FROM##N)(FROM)GREATEST(TO));                                                   \
    return CONVERT(TO##N, N, x);                                                                                       \
  }

// The cast that follows truncates.
#define WHOLE(X) (X)
#define WHOLE_rtz(X) (X)
#define WHOLE_rte __builtin_elementwise_roundeven
#define WHOLE_rtp __builtin_elementwise_ceil
#define WHOLE_rtn __builtin_elementwise_floor

#define ROUNDED(TO, FROM, MODE, N)                                                                                     \
  CONVERSION(TO, FROM, MODE, N) { return CONVERT(TO##N, N, WHOLE##MODE(x)); }

// The number just below the type's end truncates to its greatest value, unless it has too few digits.
#define SATURATED_ROUNDED(TO, FROM, MODE, N)                                                                           \
  CONVERSION(TO, FROM, _sat##MODE, N) {                                                                                \
    const FROM end = ABOVE_GREATEST(TO), last = end - end / (1ul << DIGITS(FROM)), first = LEAST(TO);                  \
    FROM##N whole = WHOLE##MODE(x);                                                                                    \
    if (IS_SIGNED(TO))                                                                                                 \
      whole = whole == whole ? whole : (FROM)0;                                                                        \
    FROM##N raised = whole > first ? whole : first;                                                                    \
    TO##N result = CONVERT(TO##N, N, raised < last ? raised : last);                                                   \
    if (BITS(TO) <= DIGITS(FROM))                                                                                      \
      return result;                                                                                                   \
    return CONVERT(SIGNED(TO, N), N, whole >= end) ? (TO##N)GREATEST(TO) : result;                                     \
  }

#define THROUGH_FLOAT(TO, SUFFIX, N)                                                                                   \
  CONVERSION(TO, half, SUFFIX, N) { return convert_##TO##N##SUFFIX(CONVERT(float##N, N, x)); }
#define FROM_HALF(TO, MODE, N) THROUGH_FLOAT(TO, MODE, N) THROUGH_FLOAT(TO, _sat##MODE, N)
#define FROM_REAL(TO, FROM, MODE, N) ROUNDED(TO, FROM, MODE, N) SATURATED_ROUNDED(TO, FROM, MODE, N)
#define FROM_INTEGER(TO, FROM, MODE, N) PLAIN_CAST(TO, FROM, MODE, N) SATURATED_INTEGER(TO, FROM, MODE, N)

#define CONVERSIONS_TO(TO)                                                                                             \
  FOR_INTEGER_TYPES(FOR_ROUNDINGS, FOR_SIZES, FROM_INTEGER, TO)                                                        \
  FOR_ROUNDINGS(FOR_SIZES, FROM_REAL, TO, float)                                                                       \
  FOR_ROUNDINGS(FOR_SIZES, FROM_REAL, TO, double)                                                                      \
  FOR_ROUNDINGS(FOR_SIZES, FROM_HALF, TO)
