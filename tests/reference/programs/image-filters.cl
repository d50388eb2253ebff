#include "inputs.h"

constant sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void k(BUFFERS, read_only image2d_t bytes, read_only image2d_t floats, read_only image2d_t srgb) {
  RESULTS(float4);
  const float2 at = (float2)(any_float(WORD(0)), unit(WORD(1)));
  PUT(read_imagef(bytes, repeating, at)), PUT(read_imagef(bytes, bordered, at * 20));
  PUT(read_imagef(floats, repeating, at)), PUT(read_imagef(srgb, repeating, at));
}
