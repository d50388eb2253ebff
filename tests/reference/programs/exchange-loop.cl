#include "inputs.h"

// How OpenCL 1.2 adds floats.
kernel void k(BUFFERS) {
  for (uint term = 0; term < WORD(0) % 4; ++term) {
    volatile global uint *sum = out + WORD(term) % 2;
    uint seen;
    do
      seen = *sum;
    while (atomic_cmpxchg(sum, seen, as_uint(as_float(seen) + spread(WORD(term + 1)))) != seen);
  }
}
