// 257 bytes add up to 65,535 at most, and 258 may not.
// RUN: %avx2 --hot --fix n=257 --schedule=width=16,loops=lanes --explain | FileCheck %s
// RUN: %avx2 --hot --fix n=258 --schedule=width=16,loops=lanes --explain | FileCheck %s --check-prefix=WIDE
// WIDE-NOT: .cl:[[@LINE+6]]:{{.*}} computed in 16 bits
kernel void k(global const uchar *in, global uint *out, int n) {
  uint sum = 0;
  for (int i = 0; i < n; i++) {
    const uint term = in[get_global_id(0) + i];
    // CHECK: .cl:[[@LINE+1]]:{{.*}} computed in 16 bits
    sum += term;
  }
  out[get_global_id(0)] = sum;
}
