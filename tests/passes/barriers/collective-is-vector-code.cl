// A reduction adds whole vectors, and touches no memory of its own.
// RUN: %avx512 --emit=ir | FileCheck %s --implicit-check-not="addrspace(3)" --implicit-check-not="call {{.*}}@weft"
// CHECK: add <16 x i32>
kernel void k(global int *data) { data[get_global_id(0)] = work_group_reduce_add(data[get_global_id(0)]); }
