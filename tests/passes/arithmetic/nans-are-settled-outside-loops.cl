// A NaN's bits matter only where they are stored, so a loop that sums under a condition, around another that calls a
// math function, has no test for one.
// RUN: %avx2 --emit=ir | FileCheck %s
// CHECK-NOT: fcmp uno
// CHECK: llvm.fma
// CHECK: fcmp uno
// CHECK-NOT: fcmp uno
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void k(global const float *in, global float *out, int n) {
  float sum = 0, x = in[get_global_id(0)];
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j)
      x = exp(x * in[j]);
    if (x > in[i])
      sum += x;
  }
  if (get_local_id(0) == 0)
    *out = sum;
}
