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
// CHECK: own_vectors: width {{8|16}},
kernel void own_vectors(global float8 *data) {
  float8 v = data[get_global_id(0)];
#pragma unroll
  for (int i = 0; i < 100; i++)
    v = v * v + 0.25f;
  data[get_global_id(0)] = v;
}

// Each load waits for the last, so one work-item alone would leave the core idle.
// CHECK: descend: width {{16|32}},
kernel void descend(global int *out, global const int2 *children, global const float *limits, global const float *x) {
  int node = 0;
  while (children[node].x > 0)
    node = x[get_global_id(0)] < limits[node] ? children[node].x : children[node].y;
  out[get_global_id(0)] = node;
}

// CHECK: long_state: width 4,
kernel void long_state(global ulong *out, int rounds) {
  ulong state[20];
  for (int i = 0; i < 20; i++)
    state[i] = get_global_id(0) + i;
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < 20; i++)
      state[i] = rotate(state[i], 7ul) ^ (state[(i + 1) % 20] & ~state[(i + 2) % 20]);
  out[get_global_id(0)] = state[0];
}

// A vector would run every case, each with its gathers and scatters.
// CHECK: interpret: width 1,
kernel void interpret(global float *out, global const uchar *code, int length) {
  float stack[16] = {0};
  int top = 0;
  for (int at = 0; at < length; at++)
    switch (code[get_global_id(0) * length + at]) {
    case 0: stack[++top] = at; break;
    case 1: stack[top - 1] += stack[top], top--; break;
    case 2: stack[top - 1] *= stack[top], top--; break;
    case 3: stack[top] = -stack[top]; break;
    case 4: stack[top + 1] = stack[top], top++; break;
    }
  out[get_global_id(0)] = stack[top];
}

// Each round needs what the last has stored, so only lanes can overlap the divisions.
// CHECK: recurrence: width {{8|16}},
kernel void recurrence(global float *x, global const float *pivots) {
  for (int i = get_global_id(0) * 500 + 1, end = i + 499; i < end; ++i)
    x[i] = (x[i] - x[i - 1]) / pivots[i];
}
