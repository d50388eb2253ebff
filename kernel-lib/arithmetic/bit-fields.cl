// cl_khr_extended_bit_ops. OpenCL C takes a shift's count modulo the width, so an empty field is a case of its own.
#include "overloads.h"

// Moves the field to the top of X, then down again with the sign of X's type.
#define EXTRACT(T, N, X)                                                                                               \
  (count == 0 ? (T##N)0 : (T##N)(X << (T##N)(BITS(T) - offset - count)) >> (T##N)(BITS(T) - count))

#define DEFINE_BIT_FIELDS(SIGNED_T, UNSIGNED_T, T, N)                                                                  \
  BUILTIN T##N bitfield_insert(T##N base, T##N insert, uint offset, uint count) {                                      \
    const T##N field = (T)(count == 0 ? 0 : ULONG_MAX >> (64 - count) << offset);                                      \
    return (base & ~field) | (insert << (T##N)offset & field);                                                         \
  }                                                                                                                    \
  BUILTIN SIGNED_T##N bitfield_extract_signed(T##N base, uint offset, uint count) {                                    \
    return EXTRACT(SIGNED_T, N, AS(SIGNED_T##N, base));                                                                \
  }                                                                                                                    \
  BUILTIN UNSIGNED_T##N bitfield_extract_unsigned(T##N base, uint offset, uint count) {                                \
    return EXTRACT(UNSIGNED_T, N, AS(UNSIGNED_T##N, base));                                                            \
  }                                                                                                                    \
  BUILTIN T##N bit_reverse(T##N base) { return __builtin_elementwise_bitreverse(base); }

#define DEFINE_FOR_BOTH_SIGNS(T, N) DEFINE_BIT_FIELDS(T, u##T, T, N) DEFINE_BIT_FIELDS(T, u##T, u##T, N)
FOR_SIGNED_TYPES(FOR_SIZES, DEFINE_FOR_BOTH_SIGNS)
