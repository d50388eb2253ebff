// LLVM would put a mask of 48 lanes together bit by bit.
// RUN: %avx512 --emit asm | FileCheck %s --implicit-check-not=kshiftl
// CHECK: vmovdqu32 {{.*}} {%k
kernel void k(global int *out, global const int *in) { out[get_global_id(0)] = in[3 * get_global_id(0) + 2]; }
