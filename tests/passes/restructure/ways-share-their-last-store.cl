// RUN: %avx2 --hot --schedule=width=8 --explain | FileCheck %s
// CHECK-COUNT-1: scatter
// CHECK-NOT: scatter
kernel void k(global const int *in, global const int *table, global int *out) {
  const int x = in[get_global_id(0)];
  switch (x & 7) {
  case 0: out[x >> 3] = table[x >> 9]; break;
  case 1: out[x >> 3] = x * x; break;
  case 2: out[x >> 3] = 100 / x; break;
  }
}
