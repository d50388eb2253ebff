// RUN: each-width run-kernels %s 3/1 34/17 67/30 128/64 10x7/5x3
#include "neighbours.h"

TEST(one_in_each_branch) {
  int value = LOCAL_ID;
  switch (get_group_id(0) % 3) {
  case 0: value = pass_on(shared, value * 2); break;
  case 1: value = pass_on(shared, pass_on(shared, value)); break;
  }
  EXPECT(value, get_group_id(0) % 3 == 0 ? AHEAD(1) * 2 : get_group_id(0) % 3 == 1 ? AHEAD(2) : LOCAL_ID);
}

// Every work-item arrives, but by different ways.
TEST(varying_way_there) {
  int value = -1;
  if (counting[id] % 2 || counting[id + 1] % 2)
    value = pass_on(shared, LOCAL_ID);
  EXPECT(value, AHEAD(1));
}

// Undefined, but common: those that are left go on without the others.
TEST(early_return) {
  EXPECT(counting[id], id);
  if (LOCAL_ID % 3 == 1)
    return;
  output[id] += 1;
  shared[LOCAL_ID] = LOCAL_ID + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(shared[LOCAL_ID / 3 * 3], LOCAL_ID / 3 * 3 + 1);
  EXPECT(output[id], 1);
}

TEST(global_memory) {
  global int *slots = output + 64 * (get_group_id(1) * get_num_groups(0) + get_group_id(0));
  slots[LOCAL_ID] = LOCAL_ID;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  EXPECT(slots[AHEAD(1)], AHEAD(1));
}
