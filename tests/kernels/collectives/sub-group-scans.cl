// RUN: run-kernels %s -DALL_TYPES 3/1 157/67
// RUN: run-kernels %s -DSUB_GROUP_SIZE=4 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=8 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=16 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=32 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=64 3/1 157/67 128/64 10x6/5x6
#include "scans.h"

#define POSITION (int)get_sub_group_local_id()
#define COUNT (int)get_sub_group_size()

#define PREFIX(NAME) sub_group_##NAME
#define TAKES_PART(I) true
TEST(all_lanes) {
  CHECK_SUM_AND_BOUNDS(int);
  CHECK_OPERATION(float, add, 0);
}
#undef PREFIX

#ifdef ALL_TYPES
#define PREFIX(NAME) intel_sub_group_##NAME
TEST(narrow_types) {
  CHECK_SUM_AND_BOUNDS(char);
  CHECK_SUM_AND_BOUNDS(ushort);
}
#undef PREFIX
#endif
#undef TAKES_PART

#define PREFIX(NAME) sub_group_non_uniform_##NAME
#define TAKES_PART(I) ((I) % 3 != 0)
#define TEST_SOME_LANES(NAME, CHECKS)                                                                                  \
  TEST(NAME) {                                                                                                         \
    EXPECT_TRUE(POSITION < COUNT);                                                                                     \
    if (TAKES_PART(POSITION)) {                                                                                        \
      CHECKS                                                                                                           \
    }                                                                                                                  \
  }

#ifdef ALL_TYPES
#define TEST_TYPE(T) TEST_SOME_LANES(of_##T, CHECK_SUM_AND_BOUNDS(T) CHECK_PRODUCT(T))
FOR_TYPES(TEST_TYPE)
TEST_SOME_LANES(bitwise, CHECK_BITWISE(uchar) CHECK_BITWISE(long) CHECK_LOGICAL)
#else
TEST_SOME_LANES(some_lanes, CHECK_OPERATION(long, add, 0) CHECK_OPERATION(float, max, -INFINITY))
#endif

#define CHECK_CLUSTER(T, OP, IDENTITY, SIZE)                                                                           \
  {                                                                                                                    \
    T all = IDENTITY;                                                                                                  \
    for (int i = POSITION / SIZE * SIZE, end = min(i + SIZE, COUNT); i < end; ++i)                                     \
      all = TAKES_PART(i) ? COMBINE_##OP(all, VALUE_##OP(T, i)) : all;                                                 \
    EXPECT(sub_group_clustered_reduce_##OP(VALUE_##OP(T, POSITION), SIZE), all);                                       \
  }
TEST(clusters) {
  EXPECT(sub_group_clustered_reduce_max(POSITION, 2), min(POSITION | 1, COUNT - 1));
  if (!TAKES_PART(POSITION))
    return;
  CHECK_CLUSTER(int, add, 0, 4);
  CHECK_CLUSTER(double, min, INFINITY, 2);
  CHECK_CLUSTER(uchar, xor, 0, 1);
  CHECK_CLUSTER(int, logical_and, 1, 4);
}
