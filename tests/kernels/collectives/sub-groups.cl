// RUN: run-kernels %s -DSUB_GROUP_SIZE=4 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=8 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=16 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=32 3/1 157/67 128/64 10x6/5x6
// RUN: run-kernels %s -DSUB_GROUP_SIZE=64 3/1 157/67 128/64 10x6/5x6
#include "../expect.h"

#define LANE ((int)get_sub_group_local_id())
#define SIZE ((int)get_sub_group_size())

static ulong lanes_below(int end) { return end >= 64 ? ULONG_MAX : (1ul << end) - 1; }
static uint4 as_ballot(ulong lanes) { return (uint4)(as_uint2(lanes), 0, 0); }

TEST(queries) {
  EXPECT(get_max_sub_group_size(), SUB_GROUP_SIZE);
  EXPECT(get_sub_group_id(), LOCAL_ID / SUB_GROUP_SIZE);
  EXPECT(LANE, LOCAL_ID % SUB_GROUP_SIZE);
  EXPECT(SIZE, sub_group_reduce_add(1));
  EXPECT(get_num_sub_groups(), (GROUP_ITEMS - 1) / SUB_GROUP_SIZE + 1);
  EXPECT(get_enqueued_num_sub_groups(),
         (get_enqueued_local_size(0) * get_enqueued_local_size(1) - 1) / SUB_GROUP_SIZE + 1);

  shared[LOCAL_ID] = LANE * 3;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(shared[LOCAL_ID - LANE + (LANE + 1) % SIZE], (LANE + 1) % SIZE * 3);
}

TEST(ballots) {
  EXPECT_TRUE(sub_group_any(LANE == SIZE - 1) && !sub_group_all(LANE != SIZE - 1) && sub_group_all(LANE + 1));
  EXPECT(get_sub_group_eq_mask(), as_ballot(1ul << LANE));
  EXPECT(get_sub_group_lt_mask(), as_ballot(lanes_below(LANE)));
  EXPECT(get_sub_group_le_mask(), as_ballot(lanes_below(LANE + 1)));
  EXPECT(get_sub_group_ge_mask(), as_ballot(lanes_below(SUB_GROUP_SIZE) - lanes_below(LANE)));
  EXPECT(get_sub_group_gt_mask(), as_ballot(lanes_below(SUB_GROUP_SIZE) - lanes_below(LANE + 1)));
  EXPECT(sub_group_ballot_bit_count((uint4)UINT_MAX), SUB_GROUP_SIZE);
  if (LANE % 2 == 0)
    return;

  const uint4 odd = sub_group_ballot(counting[id] + 1);
  EXPECT(odd, as_ballot(0xAAAAAAAAAAAAAAAA & lanes_below(SIZE)));
  EXPECT(sub_group_ballot_inclusive_scan(odd), LANE / 2 + 1);
  EXPECT(sub_group_ballot_exclusive_scan(odd), LANE / 2);
  EXPECT(sub_group_ballot_find_lsb(odd), 1);
  EXPECT(sub_group_ballot_find_msb(odd), SIZE / 2 * 2 - 1);
  EXPECT_TRUE(sub_group_inverse_ballot(odd) && !sub_group_ballot_bit_extract(odd, LANE - 1));
  EXPECT(sub_group_elect() != 0, LANE == 1);
  EXPECT(sub_group_broadcast_first(LANE * 1.5), 1.5);
  EXPECT(sub_group_non_uniform_broadcast(LANE * 3, 1), 3);
  EXPECT_TRUE(sub_group_non_uniform_all(LANE % 2) && !sub_group_non_uniform_any(LANE == 0));
  EXPECT_TRUE(sub_group_non_uniform_all_equal((half)(LANE % 2)));
  EXPECT(sub_group_non_uniform_all_equal(LANE) != 0, SIZE < 4);
}

// Lanes leave one at a time, and those that stay see only each other.
TEST(in_a_divergent_loop) {
  int turn = 0, company = 0;
  for (; company = sub_group_non_uniform_reduce_add(1), !sub_group_elect(); ++turn)
    ;
  EXPECT(turn, LANE);
  EXPECT(company, SIZE - LANE);
}

// A shuffle from a lane that does not exist may give anything.
#define EXPECT_FROM(SOURCE, ACTUAL, EXPECTED)                                                                          \
  {                                                                                                                    \
    const __auto_type actual = ACTUAL;                                                                                 \
    if ((uint)(SOURCE) < SIZE)                                                                                         \
      EXPECT(actual, EXPECTED);                                                                                        \
  }
#define CHECK_SHUFFLE(T) EXPECT(sub_group_shuffle((T)(LANE + 1), LANE * 5 % SIZE), LANE * 5 % SIZE + 1);

TEST(shuffles) {
  CHECK_SHUFFLE(char)
  CHECK_SHUFFLE(half)
  CHECK_SHUFFLE(float)
  CHECK_SHUFFLE(ulong)
  EXPECT(sub_group_broadcast((short3)(LANE, 1, -LANE), SIZE - 1), SIZE - 1, 1, 1 - SIZE);
  EXPECT_FROM(LANE ^ 3, sub_group_shuffle_xor(LANE, 3), LANE ^ 3)
  EXPECT_FROM(LANE ^ 2, intel_sub_group_shuffle_xor(LANE, 2), LANE ^ 2)
  EXPECT(intel_sub_group_broadcast((char)LANE, SIZE - 1), SIZE - 1);
  EXPECT_FROM(LANE - 2, sub_group_shuffle_up(LANE, 2), LANE - 2)
  EXPECT_FROM(LANE + 1, sub_group_shuffle_down(LANE, counting[1]), LANE + 1)
  if (SIZE < SUB_GROUP_SIZE)
    return;

  EXPECT(sub_group_rotate(LANE, -1), (LANE + SIZE - 1) % SIZE);
  EXPECT(sub_group_clustered_rotate(LANE, 3, 4), LANE / 4 * 4 + (LANE + 3) % 4);
  EXPECT(intel_sub_group_shuffle((float2)(LANE, 7), SIZE - 1 - LANE), SIZE - 1 - LANE, 7);
  EXPECT(intel_sub_group_shuffle_down(LANE, LANE + SIZE, 3), LANE + 3);
  EXPECT(intel_sub_group_shuffle_up(LANE - SIZE, LANE, LANE % 2 * 3), LANE - LANE % 2 * 3);

  const int start = (get_group_id(0) * 128 + LOCAL_ID - LANE) * 4;
  EXPECT(intel_sub_group_block_read4((const global uint *)counting + start), (uint4)(0, 1, 2, 3) * SIZE + start + LANE);
  intel_sub_group_block_write_us2((global ushort *)(output + start), (ushort2)(LANE, 100 + LANE));
  EXPECT(((global ushort *)(output + start))[SIZE + LANE], 100 + LANE);
}
