#include "inputs.h"

kernel void k(BUFFERS) {
  local float left[8][8], right[8][8];
  const uint x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (uint start = 0; start < 64; start += 8) {
    left[y][x] = spread(in[get_global_id(1) * 64 + start + x]);
    right[y][x] = unit(in[(start + y) * 64 + get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < 8; ++i)
      sum += left[y][i] * right[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[ID] = as_uint(sum);
}
