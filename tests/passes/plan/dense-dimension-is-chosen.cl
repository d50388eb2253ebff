// Lanes follow the dimension that makes accesses dense.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not=gather
// CHECK: k: width {{8|16}}, dimension 1
kernel void k(global float *out, global const float *in, int columns) {
  int at = get_global_id(0) * columns + get_global_id(1);
  out[at] = in[at];
}
