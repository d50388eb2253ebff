// AVX-512 has a gather and a scatter worth using; SSE4.2 has neither.
// RUN: %avx512 --tuning=intel --emit=asm --vector-width=16 | FileCheck %s
// RUN: %sse42 --emit=asm --vector-width=4 | FileCheck %s --check-prefix=SSE
// CHECK: vgatherdps {{.*}}zmm
// CHECK: vscatterdps %zmm
// SSE-NOT: gather
kernel void k(global float *out, global const float *in, global const int *order) {
  int far = order[get_global_id(0)];
  out[far] = 2 * in[far];
}
