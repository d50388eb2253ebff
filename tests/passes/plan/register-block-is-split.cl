// Sixteen sums do not fit AVX2's registers beside their operands, but do fit AVX-512's.
// RUN: %avx2 --explain | FileCheck %s
// RUN: %avx512 --explain | FileCheck %s --check-prefix=ROOMY
// CHECK: loop split in 2
// ROOMY-NOT: loop split
kernel void k(global float *out, local const float *left, local const float *right, int depth) {
  float sums[16] = {0};
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < 16; i++)
      sums[i] += left[4 * k + i / 4] * right[256 * k + 64 * (i % 4) + get_local_id(0)];
  for (int i = 0; i < 16; i++)
    out[64 * i + get_local_id(0)] = sums[i];
}
