#include "inputs.h"

kernel void k(BUFFERS) {
  local atomic_float partial;
  global atomic_float *floats = (global atomic_float *)out;
  atomic_fetch_add(&partial, spread(WORD(0)));
  atomic_fetch_min(floats + ID % 16, any_float(WORD(1)));
  atomic_fetch_sub(floats + 16 + ID % 512, any_float(WORD(2)));
  atomic_fetch_add((global atomic_double *)out + 512, (double)spread(WORD(3)) / 3);
  atomic_fetch_add((global atomic_half *)(out + 1030), (half)unit(WORD(4)));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    atomic_fetch_add(floats + 1031, atomic_load(&partial));
}
