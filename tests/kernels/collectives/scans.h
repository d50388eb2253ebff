// Checks reductions and scans against a plain loop over the same values.
#pragma once

#include "../expect.h"

#define COMBINE_add(A, B) ((A) + (B))
#define COMBINE_mul(A, B) ((A) * (B))
#define COMBINE_min(A, B) ((A) < (B) ? (A) : (B))
#define COMBINE_max(A, B) ((A) > (B) ? (A) : (B))
#define COMBINE_and(A, B) ((A) & (B))
#define COMBINE_or(A, B) ((A) | (B))
#define COMBINE_xor(A, B) ((A) ^ (B))
#define COMBINE_logical_and(A, B) ((A) && (B))
#define COMBINE_logical_or(A, B) ((A) || (B))
#define COMBINE_logical_xor(A, B) (!(A) != !(B))

// Small, so that sums and products are exact in every type and order. Negative ones tell signed from unsigned.
#define VALUE_add(T, I) (T)((I) * 5 % 7 - 3)
#define VALUE_mul(T, I) (T)((I) % 23 == 2 ? 2 : (I) % 3 ? 1 : -1)
#define VALUE_min(T, I) (T)(((I) * 37 + 70) % 101 - 20)
#define VALUE_max VALUE_min
#define VALUE_and(T, I) (T) ~(1ul << (I) * 7 % 61)
#define VALUE_or(T, I) (T)(1ul << (I) * 7 % 61)
#define VALUE_xor VALUE_min
#define VALUE_logical_and(T, I) ((I) % 13 == 9 ? 0 : 1 << (I) % 5)
#define VALUE_logical_or(T, I) ((I) % 13 == 9 ? 4 : 0)
#define VALUE_logical_xor(T, I) ((I) % 3)

// The including file defines PREFIX(NAME), POSITION, COUNT, and TAKES_PART(I) for the work-item at a position. SEED is
// the same for all that are combined.
#define CHECK_OPERATION(T, OP, IDENTITY)                                                                               \
  {                                                                                                                    \
    T all = IDENTITY, before = all;                                                                                    \
    for (int i = 0; i < COUNT; ++i) {                                                                                  \
      before = i == POSITION ? all : before;                                                                           \
      all = TAKES_PART(i) ? COMBINE_##OP(all, VALUE_##OP(T, SEED + i)) : all;                                          \
    }                                                                                                                  \
    const T x = VALUE_##OP(T, SEED + POSITION);                                                                        \
    EXPECT(PREFIX(reduce_##OP)(x), all);                                                                               \
    EXPECT(PREFIX(scan_exclusive_##OP)(x), before);                                                                    \
    EXPECT(PREFIX(scan_inclusive_##OP)(x), COMBINE_##OP(before, x));                                                   \
  }
#define SEED ((int)get_group_id(0))

#define CHECK_SUM_AND_BOUNDS(T)                                                                                        \
  CHECK_OPERATION(T, add, 0) CHECK_OPERATION(T, min, LARGEST(T)) CHECK_OPERATION(T, max, SMALLEST(T))
#define CHECK_PRODUCT(T) CHECK_OPERATION(T, mul, 1)
#define CHECK_BITWISE(T) CHECK_OPERATION(T, and, -1) CHECK_OPERATION(T, or, 0) CHECK_OPERATION(T, xor, 0)
#define CHECK_LOGICAL                                                                                                  \
  CHECK_OPERATION(int, logical_and, 1) CHECK_OPERATION(int, logical_or, 0) CHECK_OPERATION(int, logical_xor, 0)
