// A 3 x 3 convolution layer with zero padding, bias and ReLU. A work-item makes one pixel of four output channels.
__kernel void convolve(__global const float *input, __global const float *weights, __global const float *biases,
                       __global float *output, int channels, int size) {
  const int x = get_global_id(0), y = get_global_id(1), first = get_global_id(2) * 4;
  float sums[4];
  for (int o = 0; o < 4; o++)
    sums[o] = biases[first + o];
  for (int c = 0; c < channels; c++)
    for (int dy = 0; dy < 3; dy++)
      for (int dx = 0; dx < 3; dx++) {
        const int ix = x + dx - 1, iy = y + dy - 1;
        const float value = ix >= 0 && ix < size && iy >= 0 && iy < size ? input[(c * size + iy) * size + ix] : 0;
        for (int o = 0; o < 4; o++)
          sums[o] += value * weights[((first + o) * channels + c) * 9 + dy * 3 + dx];
      }
  for (int o = 0; o < 4; o++)
    output[((first + o) * size + y) * size + x] = fmax(sums[o], 0.0f);
}
