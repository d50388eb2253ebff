// Intel's block reads and writes of buffers. Component I of all lanes lies in the I-th run of a sub-group's size, so
// each is one dense access.
#include "overloads.h"

#define DEFINE_SCALAR_BLOCK(SUFFIX, T)                                                                                 \
  BUILTIN T intel_sub_group_block_read##SUFFIX(const global T *p) { return p[weft_lane_id()]; }                        \
  BUILTIN void intel_sub_group_block_write##SUFFIX(global T *p, T data) { p[weft_lane_id()] = data; }

#define DEFINE_VECTOR_BLOCK(SUFFIX, T, N, HALF)                                                                        \
  BUILTIN T##N intel_sub_group_block_read##SUFFIX##N(const global T *p) {                                              \
    return (T##N)(intel_sub_group_block_read##SUFFIX##HALF(p),                                                         \
                  intel_sub_group_block_read##SUFFIX##HALF(p + N / 2 * weft_lane_count()));                            \
  }                                                                                                                    \
  BUILTIN void intel_sub_group_block_write##SUFFIX##N(global T *p, T##N data) {                                        \
    intel_sub_group_block_write##SUFFIX##HALF(p, data.lo);                                                             \
    intel_sub_group_block_write##SUFFIX##HALF(p + N / 2 * weft_lane_count(), data.hi);                                 \
  }

#define DEFINE_BLOCKS(SUFFIX, T)                                                                                       \
  DEFINE_SCALAR_BLOCK(SUFFIX, T)                                                                                       \
  DEFINE_VECTOR_BLOCK(SUFFIX, T, 2, )                                                                                  \
  DEFINE_VECTOR_BLOCK(SUFFIX, T, 4, 2)                                                                                 \
  DEFINE_VECTOR_BLOCK(SUFFIX, T, 8, 4)
DEFINE_BLOCKS(, uint)
DEFINE_BLOCKS(_uc, uchar)
DEFINE_BLOCKS(_us, ushort)
DEFINE_BLOCKS(_ui, uint)
DEFINE_BLOCKS(_ul, ulong)
DEFINE_VECTOR_BLOCK(_uc, uchar, 16, 8)
DEFINE_VECTOR_BLOCK(_us, ushort, 16, 8)
