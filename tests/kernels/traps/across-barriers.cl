// Values that must survive a barrier as they were.
// RUN: each-width run-kernels %s 3/1 67/30 3001/61
#include "../expect.h"

TEST(load_is_not_repeated) {
  shared[LOCAL_ID] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int first = shared[0], mirrored = shared[GROUP_ITEMS - 1 - LOCAL_ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[LOCAL_ID] = -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(first, id - LOCAL_ID);
  EXPECT(mirrored, first + GROUP_ITEMS - 1 - LOCAL_ID);
  EXPECT(shared[0], -1);
}

// The array's lifetime starts anew in each round, and it is stored on one side of the barrier and read on the other.
TEST(scoped_array) {
  for (int round = 0; round < counting[3]; ++round) {
    int values[5];
    for (int i = 0; i < counting[5]; ++i)
      values[i] = id + round * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    EXPECT(values[id % 5], id + round * (id % 5));
  }
}

TEST(aligned_private_memory) {
  char odd[3] = {1, 2, 3};
  __attribute__((aligned(128))) int wide[2] = {id, -id};
  odd[id % 3] = 9;
  output[id] = (size_t)wide % counting[128];
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(output[id], 0);
  EXPECT(wide[id % 2] + odd[counting[id] % 3], (id % 2 ? -id : id) + 9);
}

// Groups that run at once must each have their own.
TEST(local_variable, local int variable[2]; shared = variable) {
  for (int round = 0; round < counting[20]; ++round) {
    if (LOCAL_ID == 0)
      shared[round % 2] = get_global_id(0) + round;
    barrier(CLK_LOCAL_MEM_FENCE);
    EXPECT(shared[round % 2], id - LOCAL_ID + round);
  }
}

// The loop's varying exit lies between two barriers.
TEST(divergent_loop_between) {
  int sum = 0;
  for (int round = 0; round < counting[2]; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < LOCAL_ID; ++i)
      sum += counting[i];
  }
  EXPECT(sum, LOCAL_ID * (LOCAL_ID - 1));
}

// Local variables lie in a block of another address space, which must not make them seem apart from local pointers.
TEST(local_variable_through_unknown_pointer, local int slots[3]; shared = slots) {
  const int group = get_group_id(0) + 1;
  local int *second = (local int *)((uintptr_t)shared + counting[4]);
  shared[1] = group;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(*second, group);
}
