// Past a bounds test that all lanes pass, accesses are plain. AVX-512 masks the rest in its own registers.
// RUN: %avx2 --vector-width=8 --emit=ir | FileCheck %s
// RUN: %avx512 --emit=asm | FileCheck %s --check-prefix=AVX512
// RUN: %sse42 --emit=asm | FileCheck %s --check-prefix=SSE --implicit-check-not=ymm
// CHECK-DAG: store <8 x float>
// CHECK-DAG: @llvm.masked.store.v8f32
// AVX512-DAG: vfmadd{{.*}}zmm
// AVX512-DAG: vmovups %zmm{{.*}} {%k{{[1-7]}}}
// SSE: mulps
kernel void k(global float *y, global const float *x, float a, int n) {
  int i = get_global_id(0);
  if (i < n)
    y[i] = a * x[i] + y[i];
}
