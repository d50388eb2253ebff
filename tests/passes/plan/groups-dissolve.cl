// A kernel that only rebuilds its global id cannot tell its groups apart.
// RUN: %avx2 -cl-uniform-work-group-size --explain | FileCheck %s
// CHECK: blind: groups are dissolved
kernel void blind(global int *out) { out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1; }

// CHECK: aware: width
// CHECK-NOT: dissolved
kernel void aware(global int *out) { out[get_global_id(0)] = get_local_id(0); }
