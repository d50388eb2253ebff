// Generates a builtin's overloads from one definition.
//
// FOR_X(M, ...) calls M(..., Item) for each item of the list X, so different lists nest from left to right:
//
//   #define DEFINE_MIN(T, N) BUILTIN T##N min(T##N x, T##N y) { return y < x ? y : x; }
//   FOR_INTEGER_TYPES(FOR_SIZES, DEFINE_MIN)
//
// T is always a scalar type and N a vector size, which is empty for a scalar: so FOR_SIZES is never the outermost.
#pragma once

#include "intrinsics.h"

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, unused))
#define UNUSED __attribute__((unused))
#define UNLIKELY(CONDITION) __builtin_expect(!!(CONDITION), 0)

#define JOIN(A, B) JOIN_EXPANDED(A, B)
#define JOIN_EXPANDED(A, B) A##B

// clang-format off
#define FOR_SIGNED_TYPES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) char) M(__VA_OPT__(__VA_ARGS__,) short) \
  M(__VA_OPT__(__VA_ARGS__,) int)  M(__VA_OPT__(__VA_ARGS__,) long)
#define FOR_UNSIGNED_TYPES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) uchar) M(__VA_OPT__(__VA_ARGS__,) ushort) \
  M(__VA_OPT__(__VA_ARGS__,) uint)  M(__VA_OPT__(__VA_ARGS__,) ulong)
#define FOR_FLOAT_TYPES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) half) M(__VA_OPT__(__VA_ARGS__,) float) M(__VA_OPT__(__VA_ARGS__,) double)
#define FOR_INTEGER_TYPES(...) FOR_SIGNED_TYPES(__VA_ARGS__) FOR_UNSIGNED_TYPES(__VA_ARGS__)
#define FOR_TYPES(...) FOR_INTEGER_TYPES(__VA_ARGS__) FOR_FLOAT_TYPES(__VA_ARGS__)

#define FOR_POWER_OF_TWO_SIZES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) 2) M(__VA_OPT__(__VA_ARGS__,) 4) \
  M(__VA_OPT__(__VA_ARGS__,) 8) M(__VA_OPT__(__VA_ARGS__,) 16)
#define FOR_VECTOR_SIZES(M, ...) M(__VA_OPT__(__VA_ARGS__,) 3) FOR_POWER_OF_TWO_SIZES(M, __VA_ARGS__)
#define FOR_SIZES(M, ...) M(__VA_OPT__(__VA_ARGS__,)) FOR_VECTOR_SIZES(M, __VA_ARGS__)

// Which of these a call names depends on the kernel's language version, so the library has them all.
#define FOR_SHARED_SPACES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) global) M(__VA_OPT__(__VA_ARGS__,) local) M(__VA_OPT__(__VA_ARGS__,) generic)
#define FOR_WRITABLE_SPACES(M, ...) M(__VA_OPT__(__VA_ARGS__,) private) FOR_SHARED_SPACES(M, __VA_ARGS__)
#define FOR_READABLE_SPACES(M, ...) M(__VA_OPT__(__VA_ARGS__,) constant) FOR_WRITABLE_SPACES(M, __VA_ARGS__)

// A row for each type: the signed and the unsigned integer of its size, and the type of twice its size.
#define RELATIVES_char   char,  uchar,  short
#define RELATIVES_uchar  char,  uchar,  ushort
#define RELATIVES_short  short, ushort, int
#define RELATIVES_ushort short, ushort, uint
#define RELATIVES_int    int,   uint,   long
#define RELATIVES_uint   int,   uint,   ulong
#define RELATIVES_long   long,  ulong,
#define RELATIVES_ulong  long,  ulong,
#define RELATIVES_half   short, ushort, float
#define RELATIVES_float  int,   uint,   double
#define RELATIVES_double long,  ulong,

// M(..., S), separated by commas, for the selector S of each component of a vector.
#define COMPONENTS_2(M, ...) M(__VA_ARGS__, s0), M(__VA_ARGS__, s1)
#define COMPONENTS_3(M, ...) COMPONENTS_2(M, __VA_ARGS__), M(__VA_ARGS__, s2)
#define COMPONENTS_4(M, ...) COMPONENTS_3(M, __VA_ARGS__), M(__VA_ARGS__, s3)
#define COMPONENTS_8(M, ...) COMPONENTS_4(M, __VA_ARGS__), \
  M(__VA_ARGS__, s4), M(__VA_ARGS__, s5), M(__VA_ARGS__, s6), M(__VA_ARGS__, s7)
#define COMPONENTS_16(M, ...) COMPONENTS_8(M, __VA_ARGS__), \
  M(__VA_ARGS__, s8), M(__VA_ARGS__, s9), M(__VA_ARGS__, sa), M(__VA_ARGS__, sb), \
  M(__VA_ARGS__, sc), M(__VA_ARGS__, sd), M(__VA_ARGS__, se), M(__VA_ARGS__, sf)
// clang-format on

#define SIGNED_COLUMN(SIGNED, UNSIGNED, WIDE) SIGNED
#define UNSIGNED_COLUMN(SIGNED, UNSIGNED, WIDE) UNSIGNED
#define WIDE_COLUMN(SIGNED, UNSIGNED, WIDE) WIDE
#define RELATIVE(COLUMN, ROW) COLUMN(ROW)

// Types related to T: SIGNED(float, 4) is int4, and WIDE(uchar, ) is ushort.
#define SIGNED(T, N) JOIN(RELATIVE(SIGNED_COLUMN, RELATIVES_##T), N)
#define UNSIGNED(T, N) JOIN(RELATIVE(UNSIGNED_COLUMN, RELATIVES_##T), N)
#define WIDE(T, N) JOIN(RELATIVE(WIDE_COLUMN, RELATIVES_##T), N)
#define BITS(T) ((int)sizeof(T) * 8)
#define IS_SIGNED(T) ((T) - 1 < (T)0)

// Chooses the code for a scalar or for a vector.
#define IF_SCALAR(N, SCALAR, VECTOR) JOIN(CHOOSE_FOR_SIZE_, N)(SCALAR, VECTOR)
#define CHOOSE_FOR_SIZE_(SCALAR, VECTOR) SCALAR
#define CHOOSE_FOR_SIZE_2(SCALAR, VECTOR) VECTOR
#define CHOOSE_FOR_SIZE_3(SCALAR, VECTOR) VECTOR
#define CHOOSE_FOR_SIZE_4(SCALAR, VECTOR) VECTOR
#define CHOOSE_FOR_SIZE_8(SCALAR, VECTOR) VECTOR
#define CHOOSE_FOR_SIZE_16(SCALAR, VECTOR) VECTOR

// The bits of X as another type, and its components converted as by a cast. TYPE is the whole type, of size N.
#define AS(TYPE, X) __builtin_astype((X), TYPE)
#define CONVERT(TYPE, N, X) IF_SCALAR(N, ((TYPE)(X)), __builtin_convertvector((X), TYPE))

// The vector forms of a function, from its scalar form. R is the scalar type of the result; A, B and C are those of the
// arguments: FOR_VECTOR_SIZES(BY_COMPONENT_2, ldexp, float, float, int).
#define COMPONENT_CALL_1(NAME, S) NAME(a.S)
#define COMPONENT_CALL_2(NAME, S) NAME(a.S, b.S)
#define COMPONENT_CALL_3(NAME, S) NAME(a.S, b.S, c.S)
#define BY_COMPONENT_1(NAME, R, A, N)                                                                                  \
  BUILTIN R##N NAME(A##N a) { return (R##N)(COMPONENTS_##N(COMPONENT_CALL_1, NAME)); }
#define BY_COMPONENT_2(NAME, R, A, B, N)                                                                               \
  BUILTIN R##N NAME(A##N a, B##N b) { return (R##N)(COMPONENTS_##N(COMPONENT_CALL_2, NAME)); }
#define BY_COMPONENT_3(NAME, R, A, B, C, N)                                                                            \
  BUILTIN R##N NAME(A##N a, B##N b, C##N c) { return (R##N)(COMPONENTS_##N(COMPONENT_CALL_3, NAME)); }

// The same where every type is T: FOR_FLOAT_TYPES(VECTOR_FORMS_1, sin).
#define VECTOR_FORMS_1(NAME, T) FOR_VECTOR_SIZES(BY_COMPONENT_1, NAME, T, T)
#define VECTOR_FORMS_2(NAME, T) FOR_VECTOR_SIZES(BY_COMPONENT_2, NAME, T, T, T)
#define VECTOR_FORMS_3(NAME, T) FOR_VECTOR_SIZES(BY_COMPONENT_3, NAME, T, T, T, T)

// The form with a scalar of type B for all components, from the vector form:
// FOR_VECTOR_SIZES(WITH_SCALAR_SECOND, fmin, float, float).
#define WITH_SCALAR_SECOND(NAME, T, B, N)                                                                              \
  BUILTIN T##N NAME(T##N a, B b) { return NAME(a, (B##N)b); }
