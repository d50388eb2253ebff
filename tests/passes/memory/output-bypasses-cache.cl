// Only a large buffer that is never read gets streaming stores, and a fence after them.
// RUN: %avx2 --emit=asm --hot --disjoint --exceeds-cache | FileCheck %s
// RUN: %avx2 --emit=asm --hot --disjoint | FileCheck %s --check-prefix=CACHED
// RUN: %avx2 --emit=asm --hot --disjoint --exceeds-cache -DREAD | FileCheck %s --check-prefix=CACHED
// CHECK-DAG: vmovntps
// CHECK-DAG: {{mfence|lock}}
// CACHED-NOT: vmovnt
kernel void k(global float *out, global const float *in) {
  float v = 2 * in[get_global_id(0)];
#ifdef READ
  v += out[get_global_id(0)];
#endif
  out[get_global_id(0)] = v;
}
