// Tomography: each pixel sums what the detector saw along its ray at every angle, interpolated by the sampler.
__constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

__kernel void backproject(__read_only image2d_t sinogram, __constant float2 *directions, __global float *slice) {
  const int x = get_global_id(0), y = get_global_id(1), size = get_global_size(0);
  const float2 offset = (float2)(x, y) - 0.5f * size;
  const float centre = 0.5f * get_image_width(sinogram);
  float sum = 0;
  for (int angle = 0; angle < get_image_height(sinogram); angle++)
    sum += read_imagef(sinogram, linear, (float2)(centre + dot(offset, directions[angle]), angle + 0.5f)).x;
  slice[y * size + x] = sum;
}
