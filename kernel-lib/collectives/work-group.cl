// Work-group collectives, with those of cl_khr_work_group_uniform_arithmetic.
#include "operations.h"

#define FOR_WIDE_INTEGER_TYPES(M, ...)                                                                                 \
  M(__VA_ARGS__, int) M(__VA_ARGS__, uint) M(__VA_ARGS__, long) M(__VA_ARGS__, ulong)

FOR_WIDE_INTEGER_TYPES(DEFINE_ARITHMETIC, work_group, group)
FOR_FLOAT_TYPES(DEFINE_ARITHMETIC, work_group, group)
FOR_WIDE_INTEGER_TYPES(DEFINE_BITWISE, work_group, group)
DEFINE_LOGICAL(work_group, group)

BUILTIN int work_group_all(int predicate) { return work_group_reduce_logical_and(predicate); }

BUILTIN int work_group_any(int predicate) { return work_group_reduce_logical_or(predicate); }

#define DEFINE_BROADCAST(NAME, T)                                                                                      \
  BUILTIN T NAME(T value, size_t x) { return weft_group_broadcast(value, x); }                                         \
  BUILTIN T NAME(T value, size_t x, size_t y) { return NAME(value, y * weft_local_size_0() + x); }                     \
  BUILTIN T NAME(T value, size_t x, size_t y, size_t z) { return NAME(value, x, z * weft_local_size_1() + y); }
FOR_WIDE_INTEGER_TYPES(DEFINE_BROADCAST, work_group_broadcast)
FOR_FLOAT_TYPES(DEFINE_BROADCAST, work_group_broadcast)
