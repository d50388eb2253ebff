// The median of each 3 x 3 neighbourhood of an RGBA image, channel by channel.
__constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

uint4 middle(uint4 a, uint4 b, uint4 c) { return max(min(a, b), min(max(a, b), c)); }

__kernel void median(__read_only image2d_t noisy, __write_only image2d_t clean) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  uint4 highest_low = 0, lowest_high = 255, middles[3];
  for (int row = 0; row < 3; row++) {
    const uint4 a = read_imageui(noisy, clamped, at + (int2)(-1, row - 1));
    const uint4 b = read_imageui(noisy, clamped, at + (int2)(0, row - 1));
    const uint4 c = read_imageui(noisy, clamped, at + (int2)(1, row - 1));
    highest_low = max(highest_low, min(min(a, b), c));
    lowest_high = min(lowest_high, max(max(a, b), c));
    middles[row] = middle(a, b, c);
  }
  write_imageui(clean, at, middle(highest_low, middle(middles[0], middles[1], middles[2]), lowest_high));
}
