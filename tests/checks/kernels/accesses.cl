#include "prelude.h"

KERNEL(read_only_memory) {
  in[G] = 7;          // read-only
  atomic_inc(in + G); // read-only
}

KERNEL(misaligned) {
  if (G < 60) {
    out[G] = vload4(G, in + 1).w + ((global int4 *)in)[G].x;
    out[G] += (*(global int4 *)(in + 4 * G + 1)).w;   // alignment
    out[G] += *(global int *)((global char *)in + G); // alignment
  }
}

KERNEL(division) {
  out[G] = in[G] != 0 ? 1000 / in[G] : 1.0f / in[G] > 0;
  out[G] += 1000 % in[G];                      // division
  out[G] += ((long2)9 / (long2)(1, G - 77)).x; // division
}
