// A pointer may lie far outside its object, as long as it is not followed. Its value must be exact all the same.
// RUN: each-width run-kernels %s 67/30
#include "../expect.h"

#define FAR (counting[1] * 0x140000000L)

TEST(end_means_no_limit) {
  const global int *p = counting + id, *end = id % 2 ? p + counting[1] * INT_MAX : p + 2;
  int steps = 0;
  for (; p < end && *p != id + 5; ++p)
    ++steps;
  EXPECT(steps, id % 2 ? 5 : 2);
}

TEST(walks_far_without_reading) {
  const global int *p = counting + id;
  for (int round = 0; round < counting[id % 4]; ++round)
    p += FAR;
  EXPECT(p - counting, id + id % 4 * 0x140000000L);
  EXPECT((ulong)p - (ulong)counting, 4 * (id + id % 4 * 0x140000000L));
  EXPECT(p == counting + id, id % 4 == 0);
}

TEST(far_pointer_passes_through_two_merges) {
  const global int *p = counting;
  if (counting[id] % 2) {
    output[id] = 1;
    p += FAR;
  }
  for (int round = 0; round < counting[id % 3]; ++round)
    p += counting[round + 1];
  EXPECT(p > counting + 10, id % 2);
}

TEST(far_pointer_is_stored) {
  const global int *volatile kept = id % 2 ? counting + FAR : counting + id;
  EXPECT(kept - counting, id % 2 ? 0x140000000L : id);
}

TEST(far_pointer_crosses_a_barrier) {
  local int *p = shared + get_local_id(0);
  for (int round = 0; round < counting[3]; ++round, p -= FAR)
    barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(shared - p, 3 * 0x140000000L - get_local_id(0));
}

TEST(far_pointer_comes_back) {
  const global int *p = id % 2 ? counting + FAR : counting + 1;
  EXPECT(p[id % 2 ? id - FAR : id], id % 2 ? id : id + 1);
}

TEST(last_step_of_a_walk_leads_far) {
  const global int *p = counting + id;
  int sum = 0;
  for (int round = 0; round < counting[3]; ++round) {
    sum += *p;
    p += round == 2 ? FAR : 1;
  }
  EXPECT(sum, 3 * id + 3);
  EXPECT(p - counting, id + 2 + 0x140000000L);
}
