// What a work-item does not execute must have no effect, however wrong it would be there.
// RUN: each-width run-kernels %s 3/1 67/30 64/64
#include "../expect.h"

// The sum overflows, and is poison, only in lanes that skip it.
TEST(poison_in_a_condition) {
  const int x = counting[id] % 2 ? INT_MAX : id;
  if (x != INT_MAX)
    if (x + 100 > 110)
      output[id] = 1;
  EXPECT(output[id], id % 2 == 0 && id > 10);
}

// The loop would never end for a lane that is outside it.
TEST(vote_on_a_loop) {
  uint steps = 0;
  if (id % 2 == 0)
    for (uint x = counting[id]; x != 0; x -= 2)
      ++steps;
  EXPECT(steps, id % 2 ? 0 : id / 2);
}

TEST(address_outside_the_buffer) {
  int before = -1, last = -1;
  if (id > 0)
    before = counting[id - 1];
  if (id < 3)
    last = counting[ELEMENTS - 3 + id];
  if (id >= 2u)
    output[id - 2u] = 1;
  if (counting[id] < 0)
    last = counting[-1];
  EXPECT(before, id - 1);
  EXPECT(last, id < 3 ? ELEMENTS - 3 + id : -1);
}

TEST(division) {
  const int divisor = counting[id] % 3 - 1;
  EXPECT(divisor > 0 ? INT_MIN / divisor : 0, id % 3 == 2 ? INT_MIN : 0);
}

TEST(unreachable_branch) {
  if (counting[id] < 0)
    __builtin_unreachable();
  shared[LOCAL_ID] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (counting[id] > ELEMENTS)
    ;
  EXPECT(shared[0], id - LOCAL_ID);
}

// The lanes that skip the branch before a collective still take part in it.
TEST(collective_after_a_branch) {
  int x = 1;
  if (LOCAL_ID % 2)
    x = counting[3];
  EXPECT(work_group_reduce_add(x), GROUP_ITEMS + GROUP_ITEMS / 2 * 2);
}
