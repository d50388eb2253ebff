// cl_khr_integer_dot_product. Four products of bytes cannot overflow 32 bits, so only the accumulation saturates.
#include "overloads.h"

// Shifts keep each byte in a 32-bit lane; unpacking to a vector of bytes would need shuffles.
#define BYTE(T, PACKED, INDEX) (int)(T)((PACKED) >> 8 * INDEX)
#define PRODUCT(A, B, INDEX) BYTE(A, a, INDEX) * BYTE(B, b, INDEX)

#define DEFINE_DOT_PRODUCT(R, A, B, SIGNS)                                                                             \
  BUILTIN R dot_4x8packed_##SIGNS##_##R(uint a, uint b) {                                                              \
    return PRODUCT(A, B, 0) + PRODUCT(A, B, 1) + PRODUCT(A, B, 2) + PRODUCT(A, B, 3);                                  \
  }                                                                                                                    \
  BUILTIN R dot_acc_sat_4x8packed_##SIGNS##_##R(uint a, uint b, R sum) {                                               \
    return __builtin_elementwise_add_sat(dot_4x8packed_##SIGNS##_##R(a, b), sum);                                      \
  }                                                                                                                    \
  BUILTIN R dot(A##4 a, B##4 b) { return dot_4x8packed_##SIGNS##_##R(AS(uint, a), AS(uint, b)); }                      \
  BUILTIN R dot_acc_sat(A##4 a, B##4 b, R sum) { return __builtin_elementwise_add_sat(dot(a, b), sum); }
DEFINE_DOT_PRODUCT(uint, uchar, uchar, uu)
DEFINE_DOT_PRODUCT(int, char, char, ss)
DEFINE_DOT_PRODUCT(int, uchar, char, us)
DEFINE_DOT_PRODUCT(int, char, uchar, su)
