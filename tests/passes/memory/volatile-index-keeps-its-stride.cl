// RUN: %avx2 --explain | FileCheck %s
// CHECK-LABEL: index: width
// CHECK-NOT: lane by lane
// CHECK: dense store
kernel void index(global float *out) {
  volatile int id = get_global_id(0);
  out[id] = 1;
}

// A loop that is meant to take time must not vanish.
// CHECK-LABEL: delay: width
// CHECK: load
kernel void delay(int rounds) {
  for (volatile int round = get_global_id(0); round < rounds; round++) {
  }
}
