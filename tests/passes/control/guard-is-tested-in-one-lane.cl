// A vector that is all within the bound needs no mask to find that out.
// RUN: %avx2 --hot --emit=ir | FileCheck %s
// CHECK: call i32 @llvm.sadd.sat.i32(i32 %n, i32 -15)
// CHECK: icmp s{{lt|gt}} i{{32|64}}
// CHECK: store <16 x i32>
kernel void k(global int *x, int n) {
  const int i = get_global_id(0);
  if (i < n)
    x[i] += 1;
}
