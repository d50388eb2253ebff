// RUN: run-kernels %s -DALL_TYPES 3/1 74/37 67/30 10x6/5x3
// RUN: each-width run-kernels %s 3/1 74/37 67/30 128/64 5x4x3/3x2x2
#include "scans.h"

#define PREFIX(NAME) work_group_##NAME
#define POSITION LOCAL_ID
#define COUNT GROUP_ITEMS
#define TAKES_PART(I) true

#ifdef ALL_TYPES
#define TEST_TYPE(T)                                                                                                   \
  TEST(of_##T) { CHECK_SUM_AND_BOUNDS(T) CHECK_PRODUCT(T) }
FOR_WIDE_INTEGER_TYPES(TEST_TYPE)
FOR_FLOAT_TYPES(TEST_TYPE)
TEST(bitwise) {
  CHECK_BITWISE(int);
  CHECK_BITWISE(ulong);
  CHECK_LOGICAL;
}
#else
TEST(mixed) { CHECK_OPERATION(int, add, 0) CHECK_OPERATION(double, min, INFINITY) }
#endif
