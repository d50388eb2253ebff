#include "inputs.h"

// Any fused step would soon change every digit.
kernel void k(BUFFERS) {
  RESULTS(float);
  float x = fabs(unit(WORD(0)));
  for (uint step = 0; step < 100 + WORD(1) % 100; ++step)
    x = 3.9f * x - 3.9f * x * x;
  PUT(x), PUT(x * 0x1p-140f * 0.7f);
}
