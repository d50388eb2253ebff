// A gather by scalar loads takes its indices out of the vector 64 bits at a time.
// RUN: %sse42 --emit=asm | FileCheck %s --implicit-check-not=pextrd
// CHECK: pextrq
kernel void k(global float *out, global const float *table, global const int *keys) {
  out[get_global_id(0)] = table[keys[get_global_id(0)] * 3 >> 1];
}
