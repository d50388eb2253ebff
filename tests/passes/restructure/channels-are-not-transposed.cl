// What does the same to each channel needs no shuffle. What mixes them gains nothing by that.
// RUN: %avx2 --hot --disjoint --explain | FileCheck %s
kernel void k(global const float *a, global const float *b, global float *out, global float *grey) {
  const int at = 3 * get_global_id(0);
  for (int channel = 0; channel < 3; channel++)
    // CHECK: .cl:[[@LINE+1]]:{{.*}} neighbours are used as they lie in memory
    out[at + channel] = a[at + channel] * 2;
  // CHECK: .cl:[[@LINE+1]]:{{.*}} interleaved load, stride 3
  grey[get_global_id(0)] = b[at] + b[at + 1] + b[at + 2];
}
