#include "prelude.h"

KERNEL(early_return) {
  if (G > 250)
    return;
  barrier(CLK_LOCAL_MEM_FENCE); // barriers
  out[G] = 1;
}

KERNEL(two_barriers) {
  if (L & 1)
    barrier(CLK_LOCAL_MEM_FENCE); // barriers
  else
    barrier(CLK_LOCAL_MEM_FENCE); // barriers
}

KERNEL(different_counts) {
  for (int i = 0; i < in[G] % 3; ++i)
    barrier(CLK_GLOBAL_MEM_FENCE); // barriers
  barrier(CLK_LOCAL_MEM_FENCE);    // barriers
  out[G] = 1;
}

KERNEL(collectives) {
  if (L % 16 < 5)
    out[G] = sub_group_reduce_add(G); // barriers
  if (L < 60)
    out[G] = work_group_reduce_add(G); // barriers
}

KERNEL(copies, local int *tile) {
  if (L == 0)
    async_work_group_copy(tile, in, 64, 0); // barriers
}

KERNEL(tests_that_only_seem_to_vary) {
  if (in[G] / 64 == 1)
    barrier(CLK_LOCAL_MEM_FENCE);
  if (in[G] / 16 == 3)
    out[G] = sub_group_reduce_add(G);
  if (L & 1)
    out[G] = sub_group_non_uniform_reduce_add(G);
}
