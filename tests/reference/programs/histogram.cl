#include "inputs.h"

kernel void k(BUFFERS) {
  local uint bins[64];
  for (uint shift = 0; shift < 24; shift += 6)
    atomic_inc(&bins[WORD(0) >> shift & 63]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[get_local_id(0)], bins[get_local_id(0)]);
}
