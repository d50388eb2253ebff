// A sub-group is a vector, whatever the CPU or the setting.
// RUN: %sse42 --explain --vector-width=4 | FileCheck %s
// RUN: %sse42 --explain --ragged | FileCheck %s --check-prefix=RAGGED
// CHECK: k: width 32, dimension 0
// RAGGED: k: width 32, along the linear local id
__attribute__((intel_reqd_sub_group_size(32))) kernel void k(global int *data) {
  data[get_global_id(0)] = sub_group_reduce_add(data[get_global_id(0)]);
}
