// The bounds may be known only at run time. What is left is dense.
// RUN: %avx2 --hot --disjoint --explain | FileCheck %s
// RUN: %avx2 --hot --disjoint --schedule=partition=0 --explain | FileCheck %s --check-prefix=WHOLE
// WHOLE-NOT: near an edge
kernel void k(global const float *in, global float *out, int width) {
  const int x = get_global_id(0);
  // CHECK: .cl:[[@LINE+1]]:{{.*}} only work-items near an edge test this
  const int left = max(x - 1, 0);
  // CHECK: .cl:[[@LINE+1]]:{{.*}} only work-items near an edge test this
  const int right = min(x + 1, width - 1);
  // CHECK: .cl:[[@LINE+1]]:{{.*}} dense load
  out[x] = in[left] + in[right];
}
