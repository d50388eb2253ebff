// Scaled dot-product attention with a running softmax. A work-item keeps one query in registers, and its group passes
// the keys and values through local memory a block at a time.
#define FEATURES 32
#define BLOCK 64

__kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void attend(__global const float *queries,
                                                                        __global const float *keys,
                                                                        __global const float *values,
                                                                        __global float *output, int tokens) {
  __local float key_block[BLOCK * FEATURES], value_block[BLOCK * FEATURES];
  const int head = get_global_id(1) * tokens * FEATURES;
  const int own = head + get_global_id(0) * FEATURES;
  float query[FEATURES], mixed[FEATURES];
  for (int f = 0; f < FEATURES; f++) {
    query[f] = queries[own + f] * rsqrt((float)FEATURES);
    mixed[f] = 0;
  }
  float highest = -INFINITY, total = 0;
  for (int first = 0; first < tokens; first += BLOCK) {
    for (int i = get_local_id(0); i < BLOCK * FEATURES; i += BLOCK) {
      key_block[i] = keys[head + first * FEATURES + i];
      value_block[i] = values[head + first * FEATURES + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int token = 0; token < BLOCK; token++) {
      float score = 0;
      for (int f = 0; f < FEATURES; f++)
        score += query[f] * key_block[token * FEATURES + f];
      const float raised = fmax(highest, score);
      const float shrink = exp(highest - raised), share = exp(score - raised);
      total = total * shrink + share;
      for (int f = 0; f < FEATURES; f++)
        mixed[f] = mixed[f] * shrink + share * value_block[token * FEATURES + f];
      highest = raised;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int f = 0; f < FEATURES; f++)
    output[own + f] = mixed[f] / total;
}
