// Each pattern of addresses has its own form.
// RUN: %avx2 --explain --hot --vector-width=8 | FileCheck %s
kernel void k(global float *out, global const float *in, global const int *order, global const float4 *points, int n) {
  int i = get_global_id(0);
  // CHECK: .cl:[[@LINE+1]]:{{.*}} uniform load
  float v = in[n];
  // CHECK: .cl:[[@LINE+1]]:{{.*}} reversed load
  v += in[n - i];
  // CHECK: .cl:[[@LINE+1]]:{{.*}} interleaved load, stride 3
  v += in[3 * i];
  // CHECK: .cl:[[@LINE+1]]:{{.*}} gather, or dense where a test allows
  v += in[clamp(i - 1, 0, n)];
  int far = order[i];
  // CHECK: .cl:[[@LINE+1]]:{{.*}} gather of 4 neighbours, transposed
  float4 p = points[far];
  // CHECK: .cl:[[@LINE+1]]:{{.*}} scatter
  out[far] = v + p.x * p.y + p.z * p.w;
}
