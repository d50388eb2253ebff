// Integer functions.
#include "overloads.h"

// Signed overflow is undefined in C, so arithmetic that may wrap is done on these.
#define BITS_OF(T, N, X) AS(UNSIGNED(T, N), (T##N)(X))

// No type is wider than 64 bits, and x86 multiplies 32-bit halves in vectors.
HELPER ulong high_product(ulong x, ulong y) {
  const ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
  const ulong first = x_high * y_low + (x_low * y_low >> 32);
  const ulong second = x_low * y_high + (uint)first;
  return x_high * y_high + (first >> 32) + (second >> 32);
}

HELPER long high_product(long x, long y) { return high_product((ulong)x, (ulong)y) - (x >> 63 & y) - (y >> 63 & x); }

HELPER ulong saturated_product_sum(ulong x, ulong y, ulong z) {
  return high_product(x, y) != 0 ? ULONG_MAX : __builtin_elementwise_add_sat(x * y, z);
}

HELPER long saturated_product_sum(long x, long y, long z) {
  const ulong low = (ulong)x * (ulong)y + (ulong)z;
  const long high = high_product(x, y) + (z >> 63) + (low < (ulong)z);
  return high == (long)low >> 63 ? (long)low : high >> 63 ^ LONG_MAX;
}

#define DEFINE_BY_WIDENING(T, MIN, MAX)                                                                                \
  HELPER T high_product(T x, T y) { return (WIDE(T, ))x * y >> BITS(T); }                                              \
  HELPER T saturated_product_sum(T x, T y, T z) {                                                                      \
    const WIDE(T, ) exact = (WIDE(T, ))x * y + z, least = MIN, most = MAX;                                             \
    return __builtin_elementwise_min(__builtin_elementwise_max(exact, least), most);                                   \
  }
DEFINE_BY_WIDENING(char, CHAR_MIN, CHAR_MAX)
DEFINE_BY_WIDENING(uchar, 0, UCHAR_MAX)
DEFINE_BY_WIDENING(short, SHRT_MIN, SHRT_MAX)
DEFINE_BY_WIDENING(ushort, 0, USHRT_MAX)
DEFINE_BY_WIDENING(int, INT_MIN, INT_MAX)
DEFINE_BY_WIDENING(uint, 0, UINT_MAX)

#define DEFINE_PRODUCTS(T)                                                                                             \
  BUILTIN T mul_hi(T x, T y) { return high_product(x, y); }                                                            \
  BUILTIN T mad_hi(T x, T y, T z) { return BITS_OF(T, , high_product(x, y)) + BITS_OF(T, , z); }                       \
  BUILTIN T mad_sat(T x, T y, T z) { return saturated_product_sum(x, y, z); }                                          \
  VECTOR_FORMS_2(mul_hi, T)                                                                                            \
  VECTOR_FORMS_3(mad_hi, T)                                                                                            \
  VECTOR_FORMS_3(mad_sat, T)
FOR_INTEGER_TYPES(DEFINE_PRODUCTS)

#define DEFINE_ELEMENTWISE(T, N)                                                                                       \
  BUILTIN T##N min(T##N x, T##N y) { return __builtin_elementwise_min(x, y); }                                         \
  BUILTIN T##N max(T##N x, T##N y) { return __builtin_elementwise_max(x, y); }                                         \
  BUILTIN T##N clamp(T##N x, T##N least, T##N most) {                                                                  \
    return __builtin_elementwise_min(__builtin_elementwise_max(x, least), most);                                       \
  }                                                                                                                    \
  BUILTIN UNSIGNED(T, N) abs_diff(T##N x, T##N y) {                                                                    \
    return BITS_OF(T, N, __builtin_elementwise_max(x, y)) - BITS_OF(T, N, __builtin_elementwise_min(x, y));            \
  }                                                                                                                    \
  BUILTIN T##N add_sat(T##N x, T##N y) { return __builtin_elementwise_add_sat(x, y); }                                 \
  BUILTIN T##N sub_sat(T##N x, T##N y) { return __builtin_elementwise_sub_sat(x, y); }                                 \
  BUILTIN T##N hadd(T##N x, T##N y) { return (x & y) + ((x ^ y) >> 1); }                                               \
  BUILTIN T##N rhadd(T##N x, T##N y) { return (x | y) - ((x ^ y) >> 1); }                                              \
  BUILTIN T##N clz(T##N x) { return __builtin_elementwise_clzg(x, (T##N)BITS(T)); }                                    \
  BUILTIN T##N ctz(T##N x) { return __builtin_elementwise_ctzg(x, (T##N)BITS(T)); }                                    \
  BUILTIN T##N popcount(T##N x) { return __builtin_elementwise_popcount(x); }                                          \
  BUILTIN T##N rotate(T##N x, T##N count) { return __builtin_elementwise_fshl(x, x, count); }
FOR_INTEGER_TYPES(FOR_SIZES, DEFINE_ELEMENTWISE)

#define DEFINE_SCALAR_BOUNDS(T, N)                                                                                     \
  WITH_SCALAR_SECOND(min, T, T, N)                                                                                     \
  WITH_SCALAR_SECOND(max, T, T, N)                                                                                     \
  BUILTIN T##N clamp(T##N x, T least, T most) { return clamp(x, (T##N)least, (T##N)most); }
FOR_INTEGER_TYPES(FOR_VECTOR_SIZES, DEFINE_SCALAR_BOUNDS)

#define DEFINE_ABS(T, N)                                                                                               \
  BUILTIN UNSIGNED(T, N) abs(T##N x) { return BITS_OF(T, N, __builtin_elementwise_abs(x)); }                           \
  BUILTIN UNSIGNED(T, N) abs(UNSIGNED(T, N) x) { return x; }
FOR_SIGNED_TYPES(FOR_SIZES, DEFINE_ABS)

#define DEFINE_UPSAMPLE(T, N)                                                                                          \
  BUILTIN WIDE(T, N) upsample(T##N high, UNSIGNED(T, N) low) {                                                         \
    return CONVERT(WIDE(T, N), N, high) << BITS(T) | CONVERT(WIDE(T, N), N, low);                                      \
  }
FOR_SIZES(DEFINE_UPSAMPLE, char)
FOR_SIZES(DEFINE_UPSAMPLE, uchar)
FOR_SIZES(DEFINE_UPSAMPLE, short)
FOR_SIZES(DEFINE_UPSAMPLE, ushort)
FOR_SIZES(DEFINE_UPSAMPLE, int)
FOR_SIZES(DEFINE_UPSAMPLE, uint)

// The result for operands past 24 bits is ours to define: it is the whole product's low half.
#define DEFINE_24_BIT(T, N)                                                                                            \
  BUILTIN T##N mul24(T##N x, T##N y) { return AS(T##N, BITS_OF(T, N, x) * BITS_OF(T, N, y)); }                         \
  BUILTIN T##N mad24(T##N x, T##N y, T##N z) {                                                                         \
    return AS(T##N, BITS_OF(T, N, x) * BITS_OF(T, N, y) + BITS_OF(T, N, z));                                           \
  }
FOR_SIZES(DEFINE_24_BIT, int)
FOR_SIZES(DEFINE_24_BIT, uint)
