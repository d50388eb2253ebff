// In a small buffer, any mix of int, uint and size_t gives a dense access. In a huge one, that needs a test.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not=gather
// RUN: %avx2 --explain --large | FileCheck %s --check-prefix=LARGE
kernel void k(global float *out, global const float *in, uint first, int row) {
  uint u = first + get_global_id(0);
  int i = row * 1000 + get_global_id(0);
  // CHECK: .cl:[[@LINE+2]]:{{.*}} dense load
  // LARGE: .cl:[[@LINE+1]]:{{.*}} gather, or dense where a test allows
  float v = in[u];
  // CHECK: .cl:[[@LINE+1]]:{{.*}} dense store
  out[i] = v;
}
