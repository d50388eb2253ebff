// Clang describes C++ for OpenCL as it does an optimised SYCL program, and mangles the names of `local` variables.
// RUN: %avx2 -g --emit ir | FileCheck %s
// RUN: %avx2 -g --emit ir -cl-std=CLC++2021 | FileCheck %s
// CHECK-DAG: DILocalVariable(name: "work_item"
// CHECK-DAG: DILocalVariable(name: "tile"
kernel void mirror(global int *out) {
  local int tile[16];
  tile[get_local_id(0)] = out[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[15 - get_local_id(0)];
}
