// Sub-groups fix the width and the dimension, and a loop with a barrier stays in lanes.
// RUN: %avx2 --schedule=width=4,dimension=1,loops=alone/alone --schedules | FileCheck %s
// CHECK: k: chosen {{.*}} width=16,dimension=0,{{.*}},loops=lanes/alone
kernel void k(global int *data, int rounds) {
  int x = data[get_global_id(0)] + get_global_id(1);
  for (int i = 0; i < rounds; i++) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    while (x > 5)
      x = data[x];
  }
  data[get_global_id(0)] = sub_group_reduce_add(x);
}
