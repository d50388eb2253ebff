// The line that may wait is named.
// RUN: %avx2 --explain -cl-std=CL3.0 | FileCheck %s --implicit-check-not='may wait'

kernel void by_data(volatile global int *flag) {
  // CHECK: :[[@LINE+1]]:{{.*}} may wait here
  while (flag[get_global_id(0)] == 0) {
  }
}

kernel void by_control(volatile global int *ready, global int *out) {
  int next = 0;
  while (next < 100)
    // CHECK: :[[@LINE+1]]:{{.*}} may wait here
    if (ready[next])
      out[get_global_id(0) + next++] = 1;
}

kernel void through_memory(global int *flag) {
  local int seen;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
      // CHECK: :[[@LINE+1]]:{{.*}} may wait here
      seen = atomic_or(flag, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (!seen);
}

// It goes round without any exchange, too.
kernel void looks_before_it_locks(global int *lock) {
  int old;
  // CHECK: may wait here
  while ((old = atomic_or(lock, 0)) != 0 || atomic_cmpxchg(lock, old, 1) != old) {
  }
}

// It does not expect what it has read.
kernel void sets_a_bit_once_it_is_clear(volatile global int *word) {
  int old;
  do
    old = *word & ~1;
  // CHECK: may wait here
  while (atomic_cmpxchg(word, old, old | 1) != old);
}

kernel void past_a_fence(global int *flag, int patience) {
  // CHECK: [[@LINE+1]]:{{[0-9]+}}: may wait
  for (int tries = 0; *flag == 0 && tries < patience; ++tries)
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

typedef struct {
  int words[20];
} Status;

kernel void by_a_copy(volatile global Status *status, int which) {
  Status seen;
  do
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: may wait
    seen = *status;
  while (seen.words[which] == 0);
}
