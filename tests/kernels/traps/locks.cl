// A work-item that holds a lock must get to release it, though its neighbours still wait for it.
// RUN: each-width run-kernels %s 3/1 67/30 256/64
#include "../expect.h"

#define AROUND(LOCKED_INCREMENT)                                                                                       \
  local int *const lock = shared, *const total = shared + 1;                                                           \
  if (LOCAL_ID == 0)                                                                                                   \
    *lock = *total = 0;                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                                        \
  LOCKED_INCREMENT;                                                                                                    \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                                        \
  EXPECT(*total, GROUP_ITEMS)

TEST(release_after_the_loop) {
  AROUND({
    while (atomic_cmpxchg(lock, 0, 1) != 0) {
    }
    ++*total;
    atomic_xchg(lock, 0);
  });
}

// The form that is safe on GPUs, until an optimiser turns it into the other.
TEST(release_within_the_loop) {
  AROUND(for (bool done = false; !done;) if (atomic_xchg(lock, 1) == 0) {
    ++*total;
    atomic_xchg(lock, 0);
    done = true;
  });
}
