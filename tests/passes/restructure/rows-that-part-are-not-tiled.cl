// Rows of a tile share their branches, so each row's own count of rounds rules one out.
// RUN: %avx2 --hot --disjoint --schedule=dimension=0,register-rows=4 --explain | FileCheck %s --implicit-check-not='rows run at once'
// CHECK: k: groups are dissolved
kernel void k(global const float *b, global const int *lengths, global float *c) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int i = 0; i < lengths[y]; i++)
    sum += b[i * 256 + x];
  c[y * 256 + x] = sum;
}
