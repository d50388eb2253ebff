// No function of the result is large, so that build time grows linearly.
// RUN: %avx2 --explain --emit ir | FileCheck %s
// RUN: %avx2 --explain --emit ir --disable outline | FileCheck %s --check-prefix=WHOLE
// CHECK: the code is cut into {{[0-9]+}} functions
// CHECK: define {{.*}} @k.kernel.2(
// WHOLE-NOT: k.kernel.{{[0-9]}}
#define TEN(X) X X X X X X X X X X
kernel void k(global uint *data) {
  uint x = data[get_global_id(0)];
  TEN(TEN(TEN(x = x * x + (x >> 7);)))
  data[get_global_id(0)] = x;
}
