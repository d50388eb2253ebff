// Rows share the operand that lies along the lanes, and a column that a row walks down is packed too.
// RUN: %avx2 --hot --disjoint --fix n=256 --explain | FileCheck %s
// RUN: %avx2 --hot --fix n=256 --explain | FileCheck %s --check-prefix=WHOLE
// RUN: env WEFT_DISABLE=register-tiles %avx2 --hot --disjoint --fix n=256 --explain | FileCheck %s --check-prefix=WHOLE
// CHECK: k: {{[248]}} rows run at once
// WHOLE-NOT: {{rows run at once|panel}}
kernel void k(global const float *a, global const float *b, global float *c, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int i = 0; i < n; i++) {
    // CHECK: .cl:[[@LINE+1]]:{{.*}} computed once for a tile
    const float left = a[i * n + y];
    // CHECK: .cl:[[@LINE+1]]:{{.*}} computed once for a tile
    sum += left * b[i * n + x];
  }
  c[y * n + x] = sum;
}
