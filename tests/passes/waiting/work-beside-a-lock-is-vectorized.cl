// A short loop that waits or tries again mostly runs once, so it does not outweigh the kernel's real work.
// RUN: %avx2 --explain | FileCheck %s
// CHECK: width 8, dimension 0
// CHECK: may wait
static void add(volatile global float *to, float amount) {
  while ((amount = atomic_xchg(to, atomic_xchg(to, 0.0f) + amount)) != 0) {
  }
}

kernel void k(global const float *x, global float *out, int n) {
  const int i = get_global_id(0);
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += exp(x[i] * x[j]);
  add(out + i, sum);
  add(out + (i ^ 1), sum);
}
