// The row's first whole vector starts where the stores reach a line, 16 floats after the one before it.
// RUN: %avx2 --emit=ir --hot --exceeds-cache --schedule width=16 | FileCheck %s
// CHECK: [[TO_LINE:%.*]] = and i32 {{.*}}, 15
// CHECK: @llvm.umin.i32(i32 [[TO_LINE]],
// CHECK: !nontemporal
kernel void k(global float *out, long offset, global const float *in) {
  out[offset + get_global_id(0)] = 2 * in[get_global_id(0)];
}
