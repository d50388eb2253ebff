// The loop ends by each work-item's own index, and reads what the last round has stored.
// RUN: %avx2 --hot --disjoint --fix n=500 --schedule=width=8 --explain | FileCheck %s --implicit-check-not='different times'
kernel void k(global const float *in, global float *out, int n) {
  const int first = get_global_id(0) * n;
  // CHECK: .cl:[[@LINE+1]]:{{.*}} lanes walk along rows, 8 elements at a time
  for (int i = first + 1; i < first + n; i++)
    // CHECK-DAG: .cl:[[@LINE+2]]:{{.*}} strided store of 8 neighbours, transposed
    // CHECK-DAG: .cl:[[@LINE+1]]:{{.*}} strided load of 8 neighbours, transposed
    out[i] = out[i - 1] * 0.5f + in[i];
}
