// Nothing proves that the whole group takes these branches together. Even so, no region holds the later ones' code.
// RUN: %avx2 --emit ir | grep -c 'fmul' | FileCheck %s
// CHECK: {{^[12][0-9]$}}
#define STEP(N)                                                                                                        \
  if (limits[get_local_id(0)] > N)                                                                                     \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                                     \
  data[get_global_id(0) + 4096 * N] *= 3.0f;
#define FOUR(N) STEP(N) STEP((N + 1)) STEP((N + 2)) STEP((N + 3))
kernel void k(global float *data, global const int *limits) { FOUR(0) FOUR(4) FOUR(8) }
