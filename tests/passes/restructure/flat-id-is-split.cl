// A quotient that finds an address is a dimension of its own. One that is only data is not.
// RUN: %avx2 --hot --fix columns=100 --explain | FileCheck %s --implicit-check-not=gather --implicit-check-not='is split'
kernel void k(global const float *rows, global const float *bias, global float *out, int columns) {
  const int id = get_global_id(0);
  // CHECK: .cl:[[@LINE+1]]:{{.*}} the id is split into rows of 100
  out[id] = rows[id / columns] + bias[id % columns] + id % 9;
}
