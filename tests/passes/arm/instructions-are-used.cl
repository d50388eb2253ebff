// RUN: %neon-dot --hot --disjoint --emit asm --kernel bytes | FileCheck %s --check-prefix=DOT
// RUN: %neon --hot --disjoint --emit asm --kernel bytes | FileCheck %s --check-prefix=PLAIN
// DOT-DAG: sdot v{{[0-9]+}}.4s
// DOT-DAG: udot v{{[0-9]+}}.4s
// PLAIN-NOT: {{[su]dot}}
// PLAIN: mla v{{[0-9]+}}.4s
kernel void bytes(global const uint *a, global const uint *b, global int *sum) {
  const size_t i = get_global_id(0);
  sum[i] += dot_4x8packed_ss_int(a[i], b[i]) ^ dot(as_uchar4(a[i]), as_uchar4(b[i]));
}

// RUN: %neon-dot --hot --disjoint --emit asm --kernel halves | FileCheck %s --check-prefix=HALF
// HALF: fmul v{{[0-9]+}}.{{[48]}}h
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halves(global half *x, global const half *y) { x[get_global_id(0)] *= y[get_global_id(0)]; }

// RUN: %neon --hot --disjoint --emit asm --kernel triples | FileCheck %s --check-prefix=THREE
// THREE: ld3 {
kernel void triples(global const float *xyz, global float *out) {
  const size_t i = get_global_id(0);
  out[i] = xyz[3 * i] * xyz[3 * i + 1] + xyz[3 * i + 2];
}

// RUN: %sve256 --hot --disjoint --emit asm --kernel lookup | FileCheck %s --check-prefix=SVE
// SVE: ld1w { z{{[0-9]+}}.s }, p{{[0-9]+}}/z, [x{{[0-9]+}}, z{{[0-9]+}}.s
kernel void lookup(global const float *table, global const int *at, global float *out) {
  out[get_global_id(0)] = table[at[get_global_id(0)]];
}
