// RUN: %sve256 --hot --disjoint --schedule width=1,loops=along --emit ir | FileCheck %s --implicit-check-not "<vscale x"
// CHECK: add <{{[0-9]+}} x i32>
kernel void sum(global const int *rows, global int *sums, int length) {
  int total = 0;
  for (int i = 0; i < length; ++i)
    total += rows[get_global_id(0) * length + i];
  sums[get_global_id(0)] = total;
}
