#include "inputs.h"

kernel void k(BUFFERS) {
  if (WORD(0) % 8 == 0)
    printf("%u: ", ID);
  if (WORD(0) % 4 == 0)
    printf("%a\n", any_float(WORD(1)) * any_float(WORD(2)));
}
