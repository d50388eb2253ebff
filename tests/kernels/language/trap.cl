// A trap ends its work-item, in whatever function, and no other.
// RUN: each-width run-kernels %s --print=4 4/4 | FileCheck %s
#include "../expect.h"

static void refuse_odd(int number) {
  if (number & 1)
    __builtin_trap();
}

// CHECK: trap 4/4: 7 1 7 1
KERNEL void trap(global Verdict *verdicts, MEMORY_PARAMETERS) {
  const int id = get_global_id(0);
  verdicts[id].checks = 1;
  output[id] = 1;
  refuse_odd(counting[id]);
  output[id] = 7;
}
