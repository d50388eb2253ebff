// RUN: each-width run-kernels %s --print=12 7/1 61/30+5 7x5/3x2+9x0 5x4x3/2x3x2+1x2x3 | FileCheck %s
// RUN: run-kernels %s 40/16+4294967290 3x9/2x4+2147483646x8589934592
#include "../expect.h"

// The last work-item's sizes, local sizes, numbers of groups and ids.
// CHECK: 7/1: 7 1 1 1 1 1 7 1 1 6 0 0
// CHECK: 61/30+5: 61 1 1 1 1 1 3 1 1 65 0 0
// CHECK: 7x5/3x2+9x0: 7 5 1 1 1 1 3 3 1 15 4 0
// CHECK: 5x4x3/2x3x2+1x2x3: 5 4 3 1 1 1 3 2 2 5 5 5
#define CHECK_DIMENSION(D)                                                                                             \
  {                                                                                                                    \
    const size_t start = get_group_id(D) * get_enqueued_local_size(D);                                                 \
    EXPECT(get_global_id(D), get_global_offset(D) + start + get_local_id(D));                                          \
    EXPECT(get_local_size(D), min(get_enqueued_local_size(D), get_global_size(D) - start));                            \
    EXPECT(get_num_groups(D), (get_global_size(D) - 1) / get_enqueued_local_size(D) + 1);                              \
    EXPECT_TRUE(get_local_id(D) < get_local_size(D));                                                                  \
  }

TEST(queries) {
  CHECK_DIMENSION(0)
  CHECK_DIMENSION(1)
  CHECK_DIMENSION(2)
  const uint varying = counting[id] % 5;
  CHECK_DIMENSION(varying)
  EXPECT(get_local_linear_id(),
         (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));

  const uint beyond = id % 2 ? get_work_dim() + varying : UINT_MAX;
  EXPECT(get_global_id(beyond) | get_local_id(beyond) | get_group_id(beyond) | get_global_offset(beyond), 0);
  EXPECT(get_global_size(beyond) * get_local_size(beyond) * get_num_groups(beyond), 1);
  EXPECT(get_enqueued_local_size(beyond), 1);

  if (id == get_global_size(0) * get_global_size(1) * get_global_size(2) - 1)
    for (uint d = 0; d < 3; ++d) {
      output[d] = get_global_size(d);
      output[3 + d] = get_local_size(d);
      output[6 + d] = get_num_groups(d);
      output[9 + d] = get_global_id(d);
    }
}
