#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(float);
  next += 32;
  PUT(atomic_fetch_add((global atomic_float *)out + WORD(0) % 3, spread(WORD(1))));
}
