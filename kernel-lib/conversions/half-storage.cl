// vload_half, vstore_half and their aligned forms, which keep float and double in memory as half.
#include "rounding.h"

// The unaligned forms ask only for the alignment of one half.
#define DECLARE_UNALIGNED(N) typedef ushort##N unaligned_ushort##N __attribute__((aligned(2)));
DECLARE_UNALIGNED()
FOR_POWER_OF_TWO_SIZES(DECLARE_UNALIGNED)

#define FOR_WHOLE_SIZES(M, ...) M(__VA_ARGS__, ) FOR_POWER_OF_TWO_SIZES(M, __VA_ARGS__)

#define LOAD(NAME, SPACE, N)                                                                                           \
  BUILTIN float##N NAME##N(size_t offset, const SPACE half *p) {                                                       \
    return CONVERT(float##N, N, AS(half##N, ((const SPACE unaligned_ushort##N *)p)[offset]));                          \
  }
#define STORE(NAME, T, SPACE, MODE, N)                                                                                 \
  BUILTIN void NAME##N##MODE(T##N value, size_t offset, SPACE half *p) {                                               \
    ((SPACE unaligned_ushort##N *)p)[offset] = AS(ushort##N, convert_half##N##MODE(value));                            \
  }

// Three components go one by one, as the fourth may belong to someone else.
#define LOAD_3(NAME, STRIDE, SPACE)                                                                                    \
  BUILTIN float3 NAME##3(size_t offset, const SPACE half *p) {                                                         \
    p += offset * STRIDE;                                                                                              \
    return (float3)(p[0], p[1], p[2]);                                                                                 \
  }
#define STORE_3(NAME, STRIDE, T, SPACE, MODE)                                                                          \
  BUILTIN void NAME##3##MODE(T##3 value, size_t offset, SPACE half *p) {                                               \
    half3 rounded = convert_half3##MODE(value);                                                                        \
    p += offset * STRIDE;                                                                                              \
    p[0] = rounded.x, p[1] = rounded.y, p[2] = rounded.z;                                                              \
  }

#define STORES(NAME, STRIDE_OF_3, T)                                                                                   \
  FOR_WRITABLE_SPACES(FOR_ROUNDINGS, FOR_WHOLE_SIZES, STORE, NAME, T)                                                  \
  FOR_WRITABLE_SPACES(FOR_ROUNDINGS, STORE_3, NAME, STRIDE_OF_3, T)
#define LOADS_AND_STORES(INFIX, STRIDE_OF_3)                                                                           \
  FOR_READABLE_SPACES(FOR_WHOLE_SIZES, LOAD, vload##INFIX)                                                             \
  FOR_READABLE_SPACES(LOAD_3, vload##INFIX, STRIDE_OF_3)                                                               \
  STORES(vstore##INFIX, STRIDE_OF_3, float)                                                                            \
  STORES(vstore##INFIX, STRIDE_OF_3, double)
LOADS_AND_STORES(_half, 3)
LOADS_AND_STORES(a_half, 4)
