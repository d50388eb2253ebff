// Only the data can show that refilling pays, so it is a rival and not the first guess.
// RUN: %avx2 --hot --schedules | FileCheck %s --check-prefix=PLAN
// RUN: %avx2 --hot --schedule=width=16,refill=6 --explain | FileCheck %s
// PLAN: k: chosen {{.*}},refill=0
// PLAN-NEXT: k: rival {{.*}},refill=6
kernel void k(global uint *x) {
  uint n = x[get_global_id(0)], steps = 0;
  // CHECK: with fewer than 12 lanes here, work-items wait to be regrouped
  for (; n > 1; steps++)
    n = n & 1 ? 3 * n + 1 : n / 2;
  x[get_global_id(0)] = steps;
}
