#include "prelude.h"

KERNEL(within_a_warp, volatile local int *tile) {
  tile[L] = G;           // lock-step
  out[G] = tile[L ^ 31]; // lock-step
}

KERNEL(between_warps, volatile local int *tile) {
  tile[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[L] = G;           // races
  out[G] = tile[L ^ 32]; // races
}

KERNEL(in_one_instruction, volatile local int *tile) {
  tile[L / 32] = G; // races
}
