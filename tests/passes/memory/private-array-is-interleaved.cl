// With the lanes of each element side by side, a uniform index is a dense access.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not=gather --implicit-check-not=strided
// CHECK: private array interleaved by lane
kernel void k(global float *data, int count, int pick) {
  float history[100];
  for (int i = 0; i < count; i++)
    history[i] = data[get_global_id(0)] * i;
  data[get_global_id(0)] = history[pick];
}
