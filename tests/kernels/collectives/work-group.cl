// RUN: each-width run-kernels %s 3/1 74/37 67/30 10x6/5x3 5x4x3/3x2x2
#include "../expect.h"

TEST(votes) {
  const bool last = LOCAL_ID == GROUP_ITEMS - 1;
  EXPECT_TRUE(work_group_any(last ? 4 : 0));
  EXPECT_TRUE(!work_group_any(counting[id] < 0));
  EXPECT_TRUE(work_group_all(1 << counting[id] % 8));
  EXPECT_TRUE(!work_group_all(!last));
}

#define CHECK_BROADCAST(T) EXPECT(work_group_broadcast((T)(LOCAL_ID - 5), x, y, z), (z * height + y) * width + x - 5);
TEST(broadcasts) {
  const int width = get_local_size(0), height = get_local_size(1);
  const int x = width * 2 / 3, y = height - 1, z = get_local_size(2) / 2;
  FOR_WIDE_INTEGER_TYPES(CHECK_BROADCAST)
  FOR_FLOAT_TYPES(CHECK_BROADCAST)
  if (get_work_dim() == 1)
    EXPECT(work_group_broadcast(id, x), id - LOCAL_ID + x);
  else if (get_work_dim() == 2)
    EXPECT(work_group_broadcast(LOCAL_ID, x, y), y * width + x);
}

// The trip count comes from a collective, and each round starts from the last one's result.
TEST(in_a_loop) {
  int rounds = 0, left = LOCAL_ID;
  while (work_group_any(left > 0)) {
    const int most = work_group_reduce_max(left);
    left = left == most ? 0 : left;
    ++rounds;
  }
  EXPECT(rounds, GROUP_ITEMS - 1);
}
