// A work-item may wait for any other of its group.
// RUN: each-width run-kernels %s 3/1 67/30 256/128 12x6/4x3
// RUN: env WEFT_SPECIALIZE=always run-kernels %s 256/128
// RUN: env WEFT_REFERENCE=1 run-kernels %s 67/30
// RUN: env WEFT_SHUFFLE=4 run-kernels %s 67/30
#include "../expect.h"

#define LAST (GROUP_ITEMS - 1)

static volatile local int *cleared_flags(local int *shared) {
  shared[LOCAL_ID] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared;
}

static int await(volatile local int *flag) {
  int seen;
  while ((seen = *flag) == 0) {
  }
  return seen;
}

TEST(each_for_the_next) {
  volatile local int *flags = cleared_flags(shared);
  flags[LOCAL_ID] = LOCAL_ID == LAST ? 1 : await(flags + LOCAL_ID + 1) + 1;
  EXPECT(flags[LOCAL_ID], GROUP_ITEMS - LOCAL_ID);
}

TEST(for_news_that_arrives_by_a_branch) {
  volatile local int *flags = cleared_flags(shared);
  int sum = 0;
  for (int other = LAST; other > LOCAL_ID;)
    if (flags[other] != 0)
      sum += other--;
  flags[LOCAL_ID] = 1;
  EXPECT(sum, (LAST * GROUP_ITEMS - LOCAL_ID * (LOCAL_ID + 1)) / 2);
}

TEST(on_a_plain_read) {
  local int *flags = (local int *)cleared_flags(shared);
  while (LOCAL_ID != LAST && flags[LAST] == 0)
    mem_fence(CLK_LOCAL_MEM_FENCE);
  if (LOCAL_ID == LAST)
    flags[LAST] = 7;
  EXPECT(flags[LAST], 7);
}

TEST(back_and_forth) {
  volatile local int *ball = cleared_flags(shared);
  int hits = 0;
  for (int stroke = LOCAL_ID == 0 ? 1 : 0; stroke < 200 && LAST != 0 && LOCAL_ID % LAST == 0; stroke += 2, ++hits) {
    while (*ball != stroke) {
    }
    *ball = stroke + 1;
  }
  EXPECT(hits, LAST != 0 && LOCAL_ID % LAST == 0 ? 100 : 0);
}

TEST(with_a_private_array) {
  volatile local int *flags = cleared_flags(shared);
  int kept[9];
  for (int index = 0; index < 9; ++index)
    kept[(index + id) % 9] = index * id;
  if (LOCAL_ID != LAST)
    await(flags + LAST);
  flags[LOCAL_ID] = 1;
  EXPECT(kept[(counting[4] + id) % 9], 4 * id);
}

// The lanes that do not wait must not run ahead to the sub-group's function of this round, or of the next.
TEST(sub_groups_stay_whole) {
  volatile local int *flags = cleared_flags(shared);
  const bool is_in_last = get_sub_group_id() == get_num_sub_groups() - 1;
  for (int round = 1; round <= counting[3]; ++round) {
    EXPECT(sub_group_reduce_add(round), round * get_sub_group_size());
    if (LOCAL_ID == LAST)
      flags[0] = round;
    if (!is_in_last && get_sub_group_local_id() == round)
      while (flags[0] < round) {
      }
  }
  EXPECT(sub_group_scan_exclusive_add(1), get_sub_group_local_id());
}

TEST(between_barriers_in_a_loop) {
  volatile local int *flags = cleared_flags(shared);
  int sum = 0;
  for (int round = 1; round <= counting[4]; ++round) {
    while (LOCAL_ID != LAST && flags[LOCAL_ID + 1] != round) {
    }
    flags[LOCAL_ID] = round;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += flags[0];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  EXPECT(sum, 10);
}

TEST(on_one_word_that_changes_many_times) {
  volatile local int *turn = cleared_flags(shared);
  while (*turn != LAST - LOCAL_ID) {
  }
  EXPECT(atomic_inc(turn), LAST - LOCAL_ID);
}
