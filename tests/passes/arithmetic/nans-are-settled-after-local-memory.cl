// Only sums reach the array, so the steps of the tree have no test for a NaN, and its result has one.
// RUN: %avx2 --emit=lowered | FileCheck %s
// CHECK-NOT: call float @llvm.canonicalize
// CHECK: load float, ptr addrspace(3) %sums
// CHECK-NEXT: call float @llvm.canonicalize
// CHECK-NOT: call float @llvm.canonicalize
kernel void k(global const float *in, global float *out, local float *sums) {
  const int i = get_local_id(0);
  sums[i] = in[i] + in[i + 64];
  for (int step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < step)
      sums[i] += sums[i + step];
  }
  if (i == 0)
    *out = *sums;
}
