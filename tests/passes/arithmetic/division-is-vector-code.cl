// x86 divides no vectors of integers, so doubles do. A uniform divisor is inverted once.
// RUN: %avx2 --emit=asm --kernel=varying | FileCheck %s --check-prefix=VARYING --implicit-check-not=idiv
// RUN: %avx2 --emit=asm --kernel=uniform | FileCheck %s --check-prefix=UNIFORM --implicit-check-not=vdivpd
// VARYING: vdivpd
kernel void varying(global int *a, global const int *b) { a[get_global_id(0)] /= b[get_global_id(0)]; }

// UNIFORM: vmulpd
kernel void uniform(global int *a, int b) { a[get_global_id(0)] /= b; }
