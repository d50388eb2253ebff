// The bound is uniform in each vector, but a later vector may pass where an earlier one failed.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not="only work-items that can pass"
// CHECK: dense store
kernel void k(global int *out) {
  const int lid = get_local_id(0);
  if (lid < lid / 64 * 70)
    out[lid] = lid;
}
