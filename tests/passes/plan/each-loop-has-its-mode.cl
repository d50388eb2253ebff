// A ragged loop of lookups does not make the long loop after it scalar, and a sum over a slice fills vectors itself.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not='runs this loop' --implicit-check-not='run this loop'
// RUN: %avx2 --schedule=width=8,loops=alone/lanes/alone --schedules | FileCheck %s --check-prefix=FORCED
// CHECK: k: width {{16|32}}
// FORCED: k: chosen {{.*}} width=8,{{.*}},loops=alone/lanes/alone
kernel void k(global float *out, global const int *starts, global const int *links, global const float *in,
              global const int *counts) {
  const int id = get_global_id(0);
  float sum = 0;
  // CHECK: .cl:[[@LINE+1]]:{{.*}} work-items run this loop one after another
  for (int i = starts[id]; i < starts[id + 1]; i++)
    sum += in[links[i]];
  for (int i = 0; i < 100000; i++)
    sum = sum * sum + 0.25f;
  int total = 0;
  // CHECK: .cl:[[@LINE+1]]:{{.*}} each work-item runs this loop with its rounds in vectors
  for (int i = 0; i < 512; i++)
    total += counts[id * 512 + i];
  out[id] = sum + total;
}
