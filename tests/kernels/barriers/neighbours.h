#pragma once

#include "../expect.h"

#define AHEAD(STEPS) ((LOCAL_ID + (STEPS)) % GROUP_ITEMS)

// Gives each work-item the value of the next one, the last getting the first's.
static int pass_on(local int *shared, int value) {
  shared[LOCAL_ID] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int next = shared[AHEAD(1)];
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  return next;
}
