// Softmax and layer normalisation. A group takes a row, strides over it, and reduces through local memory.
#define ITEMS 128

float reduce(float value, __local float *scratch, bool take_maximum) {
  const int item = get_local_id(0);
  scratch[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int half_way = ITEMS / 2; half_way > 0; half_way >>= 1) {
    if (item < half_way)
      scratch[item] =
          take_maximum ? fmax(scratch[item], scratch[item + half_way]) : scratch[item] + scratch[item + half_way];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float result = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

__kernel void softmax(__global const float *input, __global float *output, int columns) {
  __local float scratch[ITEMS];
  input += get_group_id(0) * columns;
  output += get_group_id(0) * columns;
  float highest = -INFINITY;
  for (int i = get_local_id(0); i < columns; i += ITEMS)
    highest = fmax(highest, input[i]);
  highest = reduce(highest, scratch, true);
  float sum = 0;
  for (int i = get_local_id(0); i < columns; i += ITEMS)
    sum += output[i] = exp(input[i] - highest);
  const float scale = 1 / reduce(sum, scratch, false);
  for (int i = get_local_id(0); i < columns; i += ITEMS)
    output[i] *= scale;
}

__kernel void layer_norm(__global const float *input, __global float *output, __global const float *gains,
                         __global const float *biases, int columns) {
  __local float scratch[ITEMS];
  const int row = get_group_id(0) * columns;
  float sum = 0;
  for (int i = get_local_id(0); i < columns; i += get_local_size(0))
    sum += input[row + i];
  const float mean = reduce(sum, scratch, false) / columns;
  float squares = 0;
  for (int i = get_local_id(0); i < columns; i += get_local_size(0))
    squares += (input[row + i] - mean) * (input[row + i] - mean);
  const float scale = rsqrt(reduce(squares, scratch, false) / columns + 1e-5f);
  for (int i = get_local_id(0); i < columns; i += get_local_size(0))
    output[row + i] = (input[row + i] - mean) * scale * gains[i] + biases[i];
}
