// A dependent chain gets several registers to a value, and a ragged loop of gathers gets none.
// RUN: %avx2 --explain | FileCheck %s
// CHECK: chain: width 32
kernel void chain(global float *data, int rounds) {
  float v = data[get_global_id(0)];
  for (int i = 0; i < rounds; i++)
    v = v * v + 0.25f;
  data[get_global_id(0)] = v;
}

// CHECK: ragged: width 1,
kernel void ragged(global float *out, global const int *starts, global const int *links, global const float *in) {
  float sum = 0;
  for (int i = starts[get_global_id(0)]; i < starts[get_global_id(0) + 1]; i++)
    sum += in[links[i]];
  out[get_global_id(0)] = sum;
}

// One work-item's own vector would be a single chain.
// CHECK: own_vectors: width 8,
kernel void own_vectors(global float8 *data) {
  float8 v = data[get_global_id(0)];
#pragma unroll
  for (int i = 0; i < 100; i++)
    v = v * v + 0.25f;
  data[get_global_id(0)] = v;
}
