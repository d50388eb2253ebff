// RUN: %avx2 --verify --dump-after=promote,widen | FileCheck %s
// RUN: %avx2 --time-passes | FileCheck %s --check-prefix=TIME
// RUN: not %avx2 --dump-after=nothing 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// CHECK: ; after promote
// CHECK: store i32 1
// CHECK: ; after widen
// CHECK: store <{{[0-9]+}} x i32>
// TIME: k: lower {{.*}} ms
// TIME: k: plan {{.*}} ms {{ *[0-9]+}} instructions
// TIME: k: machine-code
// UNKNOWN: there is no pass 'nothing'
// UNKNOWN: bind-calls
kernel void k(global int *out) { out[get_global_id(0)] = 1; }
