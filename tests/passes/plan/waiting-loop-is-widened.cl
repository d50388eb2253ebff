// Even where the local size is not known, a loop that mostly waits gets several registers. So does one on integers.
// RUN: %avx2 --explain | FileCheck %s
#define STEP x = x * y + y, y = x * y + x;

// CHECK: scalar: width 32
kernel void scalar(global float *out, float x, int rounds) {
  float y = get_local_id(0);
  for (int round = 0; round < rounds; round++)
    STEP out[get_global_id(0)] = y;
}

// CHECK: integers: width 8
kernel void integers(global int *out, int8 x, int rounds) {
  int8 y = get_local_id(0);
  for (int round = 0; round < rounds; round++)
    STEP const int4 half_sums = y.lo + y.hi;
  out[get_global_id(0)] = half_sums.x + half_sums.y + half_sums.z + half_sums.w;
}
