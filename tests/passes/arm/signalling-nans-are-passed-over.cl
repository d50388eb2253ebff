// FMAXNM would give a NaN for a signalling one. After arithmetic there is none.
// RUN: %neon --hot --emit asm --kernel loaded | FileCheck %s --implicit-check-not fmax
// CHECK: fcmgt v
kernel void loaded(global float *x) {
  const float own = x[get_global_id(0)];
  x[get_global_id(0)] = own > 2 ? own : 2;
}
