// Conversions to floating-point types in each rounding mode, for scalars and whole vectors alike.
//
// The CPU rounds to nearest. A directed mode converts back to see on which side that fell, and steps to the neighbour
// if it was the wrong one.
#pragma once

#include "overloads.h"

// M(..., SUFFIX) for the suffix of each rounding mode, the default one too.
#define FOR_NEAREST_ROUNDINGS(M, ...) M(__VA_ARGS__, ) M(__VA_ARGS__, _rte)
#define FOR_DIRECTED_ROUNDINGS(M, ...) M(__VA_ARGS__, _rtz) M(__VA_ARGS__, _rtp) M(__VA_ARGS__, _rtn)
#define FOR_ROUNDINGS(...) FOR_NEAREST_ROUNDINGS(__VA_ARGS__) FOR_DIRECTED_ROUNDINGS(__VA_ARGS__)

// The greatest and the least value of an integer type, and the power of two just above it as a double.
#define GREATEST(T) ((T)(~0ul >> (64 - BITS(T) + IS_SIGNED(T))))
#define LEAST(T) ((T)~GREATEST(T))
#define ABOVE_GREATEST(T) (2.0 * (GREATEST(T) / 2 + 1))

#define DIGITS(T) (sizeof(T) == 2 ? HALF_MANT_DIG : sizeof(T) == 4 ? FLT_MANT_DIG : DBL_MANT_DIG)

// A comparison as a number that is 1 where it holds, in the integer type of the size of T.
#define ONE_WHERE(T, N, CONDITION) (CONVERT(SIGNED(T, N), N, CONDITION) & (SIGNED(T, ))1)

// Corrects NEAREST, given whether its magnitude is OVER or UNDER that of the exact value. The bits of a floating-point
// number count its magnitude, from zero through the denormals to infinity.
#define STEP_rtz(NEGATIVE, OVER, UNDER) (-OVER)
#define STEP_rtp(NEGATIVE, OVER, UNDER) (NEGATIVE ? -OVER : UNDER)
#define STEP_rtn(NEGATIVE, OVER, UNDER) (NEGATIVE ? UNDER : -OVER)
#define DIRECTED(MODE, T, N, NEAREST, OVER, UNDER)                                                                     \
  AS(T##N, (SIGNED(T, N))(AS(SIGNED(T, N), NEAREST) + STEP##MODE(AS(SIGNED(T, N), NEAREST) < (SIGNED(T, ))0,           \
                                                                 ONE_WHERE(T, N, OVER), ONE_WHERE(T, N, UNDER))))

#define CONVERSION(TO, FROM, SUFFIX, N) BUILTIN TO##N convert_##TO##N##SUFFIX(FROM##N x)

#define PLAIN_CAST(TO, FROM, SUFFIX, N)                                                                                \
  CONVERSION(TO, FROM, SUFFIX, N) { return CONVERT(TO##N, N, x); }
