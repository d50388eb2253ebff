#include "inputs.h"

kernel void k(BUFFERS) {
  local uint count, start;
  const bool kept = WORD(0) % 3 == 0;
  const uint place = kept ? atomic_inc(&count) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_linear_id() == 0)
    start = atomic_add(out, count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (kept)
    out[1 + start + place] = ID;
}
