// RUN: each-width run-kernels %s 3/1 34/17 67/30 128/64 10x7/5x3
#include "neighbours.h"

TEST(tree_reduction) {
  shared[LOCAL_ID] = LOCAL_ID + 1;
  for (int half_size = 32; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LOCAL_ID < half_size && LOCAL_ID + half_size < GROUP_ITEMS)
      shared[LOCAL_ID] += shared[LOCAL_ID + half_size];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(shared[0], GROUP_ITEMS * (GROUP_ITEMS + 1) / 2);
}

// Trip counts differ between groups, and may be zero.
TEST(nested) {
  const int rounds = get_group_id(0);
  int value = LOCAL_ID;
  for (int i = 0; i < rounds; ++i)
    for (int j = 0; j <= i; ++j)
      value = pass_on(shared, value);
  EXPECT(value, AHEAD(rounds * (rounds + 1) / 2));
}

TEST(several_exits) {
  int value = LOCAL_ID, round = 0;
  for (;; ++round) {
    if (round == counting[5])
      break;
    if (round == 1)
      continue;
    value = pass_on(shared, value);
    if (round == get_group_id(0) * 2) {
      EXPECT(value, AHEAD(max(round, 1)));
      return;
    }
  }
  EXPECT(value, AHEAD(4));
}

// Each work-item has its own copy of the counter, and a private array that lives across the barriers.
TEST(private_state) {
  int history[4];
  int value = LOCAL_ID;
  for (int i = counting[id]; i < id + 4; ++i) {
    value = pass_on(shared, value);
    history[i % 4] = value;
  }
  EXPECT(history[(id + 2) % 4], AHEAD(3));
}

TEST(entered_in_the_middle) {
  int value = LOCAL_ID, steps = 0;
  if (get_group_id(0) % 2)
    goto middle;
  do {
    value = pass_on(shared, value);
  middle:
    value = pass_on(shared, value);
  } while (++steps < counting[2]);
  EXPECT(value, AHEAD(4 - get_group_id(0) % 2));
}
