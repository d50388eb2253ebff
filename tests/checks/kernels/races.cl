#include "prelude.h"

KERNEL(missing_barrier, local int *tile) {
  tile[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[L] = G;           // races
  out[G] = tile[63 - L]; // races
}

KERNEL(overwritten_while_others_read, local int *tile) {
  tile[L] = G;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = tile[0]; // races
  if (L == 63)
    tile[0] = 5; // races
}

KERNEL(lock_step_and_fences_order_nothing, volatile local int *tile) {
  tile[L] = G;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 2; step > 0; step /= 2) {
    if (L < step)
      tile[L] += tile[L + step]; // races
    mem_fence(CLK_LOCAL_MEM_FENCE);
  }
}

KERNEL(wrong_fence) {
  out[G] = G; // races
  barrier(CLK_LOCAL_MEM_FENCE);
  int other = out[G ^ 1]; // races
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[G] = other;
}

KERNEL(barriers_do_not_order_groups) {
  out[G] = G; // races
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (G == 200 && out[3] == 1000) // races
    out[G] = 0;
}

KERNEL(one_buffer_twice, const global int *again) {
  out[G] = again[G ^ 1] + 1; // races
}

KERNEL(to_the_byte) {
  global uchar *bytes = (global uchar *)out;
  bytes[G] = G;
  ((global ushort *)out)[128 + G] = G; // races
  if (G == 9)
    bytes[257] = 1; // races
}

KERNEL(same_values, local int *tile) {
  out[0] = 7;
  vstore4((int4)(1, 2, 3, 4), 1, out);
  tile[0] = G / 64;
  out[1] = G / 64; // races
  tile[1] = L & 1; // races
}

KERNEL(atomics) {
  if (G == 0)
    out[0] = 5; // races
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(out);                // races
  atomic_inc(out + 1);            // races
  if (G == 100 && out[1] == 1000) // races
    out[9] = 1;
  int guess, seen = out[2];
  do
    guess = seen;
  while ((seen = atomic_cmpxchg(out + 2, guess, guess + 1)) != guess);
}

KERNEL(the_last_group_sums_up) {
  local int is_last;
  out[G] += G != 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  static global int done;
  if (L == 0) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    is_last = atomic_inc(&done) == 3;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (is_last)
    out[L] += out[L + 64] + out[L + 128] + out[L + 192];
  if (is_last && L == 0)
    done = 0;
}

KERNEL(a_fence_is_no_barrier) {
  local int next;
  if (L == 0)
    next = 0; // races
  mem_fence(CLK_LOCAL_MEM_FENCE);
  out[G] = atomic_inc(&next); // races
}

KERNEL(a_lock_guards_only_what_is_inside) {
  global atomic_int *lock = (global atomic_int *)out;
  while (atomic_exchange_explicit(lock, 1, memory_order_acquire))
    ;
  out[1] += G;
  atomic_store_explicit(lock, 0, memory_order_release);
  out[2] += G; // races
}

KERNEL(sub_group_barriers, local int *tile) {
  tile[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[L] = G; // races
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = tile[L ^ 1];
  out[G] += tile[L ^ 32]; // races
}

KERNEL(a_copy_that_is_not_waited_for, local int *tile) {
  event_t copied = async_work_group_copy(tile, in, 64, 0); // races
  out[G] = tile[L];                                        // races
  wait_group_events(1, &copied);
  out[G] += tile[63 - L];
}

KERNEL(pixels, write_only image2d_t image) {
  write_imagei(image, (int2)(G % 8, 0), (int4)G); // races
}

KERNEL(a_tree_reduction, local int *tile) {
  tile[L] = in[G];
  for (int step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L < step)
      tile[L] += tile[L + step];
  }
  if (L == 0)
    atomic_add(out, tile[0]);
}
