// A work-item that holds a lock must get to release it, though its neighbours still wait for it.
// RUN: each-width run-kernels %s 3/1 67/30 256/64 12x6/4x3
// RUN: env WEFT_SPECIALIZE=always run-kernels %s 256/64
// RUN: env WEFT_REFERENCE=1 run-kernels %s 67/30
#include "../expect.h"

#define IN_GROUP(LOCKED_INCREMENT)                                                                                     \
  local int *const lock = shared, *const total = shared + 1;                                                           \
  if (LOCAL_ID == 0)                                                                                                   \
    *lock = *total = 0;                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                                        \
  LOCKED_INCREMENT;                                                                                                    \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                                        \
  EXPECT(*total, GROUP_ITEMS)

#define TAKE(LOCK)                                                                                                     \
  while (atomic_cmpxchg(LOCK, 0, 1) != 0) {                                                                            \
  }

// Holds only if no two work-items have the same ticket.
#define EXPECT_OWN(TICKET) EXPECT(atomic_inc(output + 8 + (TICKET)), 0)

TEST(release_after_the_loop) {
  IN_GROUP({
    TAKE(lock);
    ++*total;
    atomic_xchg(lock, 0);
  });
}

// The form that is safe on GPUs, until an optimiser turns it into the other.
TEST(release_within_the_loop) {
  IN_GROUP(for (bool done = false; !done;) if (atomic_xchg(lock, 1) == 0) {
    ++*total;
    atomic_xchg(lock, 0);
    done = true;
  });
}

TEST(release_by_a_plain_store) {
  TAKE(output);
  const int ticket = output[1]++;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *output = 0;
  EXPECT_OWN(ticket);
}

TEST(value_read_under_a_lock_survives_a_barrier) {
  TAKE(output);
  const int ticket = output[1]++;
  atomic_xchg(output, 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  EXPECT_OWN(ticket);
}

TEST(what_is_made_of_that_value_survives_another) {
  int ticket = 0;
  for (int round = 0; round < 3; ++round) {
    TAKE(output + round);
    const int seen = output[4 + round]++;
    atomic_xchg(output + round, 0);
    ticket = round == 1 ? seen : ticket;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  EXPECT_OWN(ticket);
}

// Lanes that stayed in step would each take one lock and let it go, for ever.
TEST(two_in_either_order_with_backing_off) {
  for (;;) {
    TAKE(output + id % 2);
    if (atomic_xchg(output + 1 - id % 2, 1) == 0)
      break;
    atomic_xchg(output + id % 2, 0);
  }
  const int ticket = output[2]++;
  atomic_xchg(output, 0);
  atomic_xchg(output + 1, 0);
  EXPECT_OWN(ticket);
}

TEST(beside_collectives) {
  TAKE(output);
  const int ticket = output[1]++;
  atomic_xchg(output, 0);
  EXPECT(sub_group_reduce_add(1.0f), get_sub_group_size());
  EXPECT(work_group_scan_inclusive_add(1.0f), LOCAL_ID + 1);
  EXPECT_OWN(ticket);
}

TEST(in_turn_by_tickets_with_a_pause) {
  const int turn = atomic_inc(output);
  for (int pause = 1; *(volatile global int *)(output + 1) != turn; pause = min(2 * pause, 64))
    for (volatile int left = pause; left > 0; --left) {
    }
  EXPECT(output[2]++, turn);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(output + 1);
}

TEST(any_of_several_in_each_round) {
  for (int round = 0; round < 3; ++round) {
    int which = id % 2;
    while (atomic_flag_test_and_set((volatile global atomic_flag *)(output + which)))
      which ^= 1;
    const int ticket = output[2 + which]++;
    atomic_flag_clear((volatile global atomic_flag *)(output + which));
    EXPECT_OWN(2 * ticket + which);
  }
}

TEST(one_within_another) {
  TAKE(output + id % 3);
  TAKE(output + 3);
  const int ticket = output[4]++;
  atomic_xchg(output + 3, 0);
  atomic_xchg(output + id % 3, 0);
  EXPECT_OWN(ticket);
}

TEST(written_with_gotos) {
  if (id & 1)
    goto attempt;
look:
  if (atomic_or(output, 0) != 0)
    goto look;
attempt:
  if (atomic_xchg(output, 1) != 0)
    goto look;
  const int ticket = output[1]++;
  atomic_xchg(output, 0);
  EXPECT_OWN(ticket);
}
