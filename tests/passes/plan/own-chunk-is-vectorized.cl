// Code for CPUs gives each work-item a run of its own. Vectors then lie along the loop, not across work-items.
// RUN: %avx2 --hot --disjoint --emit=ir | FileCheck %s
// CHECK: load <8 x float>
// CHECK: store <8 x float>
kernel void k(global float *out, global const float *in, int length) {
  const int first = get_global_id(0) * length;
  for (int i = first; i < first + length; i++)
    out[i] = in[i] * 3;
}
