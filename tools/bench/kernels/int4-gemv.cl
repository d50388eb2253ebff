// A language model's matrix-vector product on 4-bit weights. A group takes a row; a block of 32 weights shares a scale.
#define ITEMS 64

__kernel void multiply(__global const uint *weights, __global const half *scales, __global const float *input,
                       __global float *output, int columns) {
  __local float partial[ITEMS];
  const int row = get_group_id(0), item = get_local_id(0), words = columns / 8;
  float sum = 0;
  for (int word = item; word < words; word += ITEMS) {
    const uint nibbles = weights[row * words + word];
    float block = 0;
    for (int i = 0; i < 8; i++)
      block += ((int)(nibbles >> 4 * i & 15) - 8) * input[word * 8 + i];
    sum += block * vload_half((row * words + word) / 4, scales);
  }
  partial[item] = sum;
  for (int stride = ITEMS / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < stride)
      partial[item] += partial[item + stride];
  }
  if (item == 0)
    output[row] = partial[0];
}
