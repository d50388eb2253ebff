// A pointer that moves from one barrier to the next keeps its object and its stride.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not=gather
// CHECK: dense load
kernel void k(global const float *in, local float *tile, int step, int rounds) {
  in += get_global_id(0);
  for (int round = 0; round < rounds; round++, in += step) {
    tile[get_local_id(0)] += *in;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
