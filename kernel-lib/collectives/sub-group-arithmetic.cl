// Reductions and scans across a sub-group. The compiler combines the active lanes, so one form serves whether or not
// all work-items arrive.
#include "operations.h"

FOR_TYPES(DEFINE_SUM_AND_BOUNDS, sub_group, lane)

FOR_TYPES(DEFINE_ARITHMETIC, sub_group_non_uniform, lane)
FOR_INTEGER_TYPES(DEFINE_BITWISE, sub_group_non_uniform, lane)
DEFINE_LOGICAL(sub_group_non_uniform, lane)

DEFINE_SUM_AND_BOUNDS(intel_sub_group, lane, char)
DEFINE_SUM_AND_BOUNDS(intel_sub_group, lane, uchar)
DEFINE_SUM_AND_BOUNDS(intel_sub_group, lane, short)
DEFINE_SUM_AND_BOUNDS(intel_sub_group, lane, ushort)

#define DEFINE_CLUSTERED(OP, T)                                                                                        \
  BUILTIN T sub_group_clustered_reduce_##OP(T x, uint size) { return weft_lane_cluster_##OP(x, size); }
FOR_TYPES(DEFINE_CLUSTERED, add)
FOR_TYPES(DEFINE_CLUSTERED, mul)
FOR_TYPES(DEFINE_CLUSTERED, min)
FOR_TYPES(DEFINE_CLUSTERED, max)

#define DEFINE_CLUSTERED_BITWISE(OP)                                                                                   \
  FOR_INTEGER_TYPES(DEFINE_CLUSTERED, OP)                                                                              \
  BUILTIN int sub_group_clustered_reduce_logical_##OP(int predicate, uint size) {                                      \
    return weft_lane_cluster_##OP(predicate != 0, size);                                                               \
  }
DEFINE_CLUSTERED_BITWISE(and)
DEFINE_CLUSTERED_BITWISE(or)
DEFINE_CLUSTERED_BITWISE(xor)
