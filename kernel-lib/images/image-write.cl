// write_imagef, write_imageh, write_imagei and write_imageui: OpenCL C, "Conversion Rules".
#include "pixels.h"
#include "srgb.h"

// Rounds to the nearest level and saturates. A NaN gives 0.
HELPER uint4 quantize(uint format, float4 values) {
  const float4 high = CONVERT(float4, 4, channel_limits(format));
  const float4 low = is_signed(format) ? -high - 1 : 0;
  float4 levels = values * high;
  if (is_signed(format))
    levels = levels == levels ? levels : 0;
  levels = levels > low ? levels : low;
  levels = levels < high ? levels : high;
  return AS(uint4, CONVERT(int4, 4, __builtin_elementwise_roundeven(levels)));
}

HELPER uint4 to_channels(uint format, float4 color) {
  const float4 values = AS(float4, to_stored_order(format, AS(uint4, color)));
  if (channel_type(format) == CLK_FLOAT)
    return AS(uint4, values);
  if (channel_type(format) == CLK_HALF_FLOAT)
    return CONVERT(uint4, 4, AS(ushort4, CONVERT(half4, 4, values)));
  if (is_srgb(format))
    return quantize(format, (float4)(linear_to_srgb(values.xyz > 1 ? 1 : values.xyz), values.w));
  return quantize(format, values);
}

HELPER uint4 to_channels(uint format, half4 color) { return to_channels(format, CONVERT(float4, 4, color)); }

HELPER uint4 to_channels(uint format, float depth) { return to_channels(format, (float4)depth); }

HELPER uint4 to_channels(uint format, uint4 color) {
  return MIN(to_stored_order(format, color), channel_limits(format));
}

// SPIR-V has no signed types, so its writes of unsigned colours arrive here too.
HELPER uint4 to_channels(uint format, int4 color) {
  if (!is_signed(format))
    return to_channels(format, AS(uint4, color));
  const int4 limits = AS(int4, channel_limits(format));
  return AS(uint4, MAX(MIN(AS(int4, to_stored_order(format, AS(uint4, color))), limits), ~limits));
}

// A write outside the image is undefined, but common where the range is rounded up to whole groups. GPUs drop it.
HELPER void write_pixel(descriptor image, uint format, int shape, int x, int y, int z, uint4 channels) {
  bool inside = is_below(x, image->Width);
  if (dimensions(shape) >= 2)
    inside &= is_below(y, image->Height);
  if (has_slices(shape))
    inside &= is_below(z, slice_count(image, shape));
  if (inside)
    store_words(pixel_address(image, format, x, y, z), pixel_bytes(format), pack_channels(format, channels));
}

#define DEFINE_WRITE(NAME, COLOR, ACCESS, TYPE, SHAPE, N, POSITION)                                                    \
  BUILTIN void NAME(ACCESS TYPE image, int##N at, COLOR color) {                                                       \
    const uint format = weft_image_format(DESCRIPTOR(image));                                                          \
    write_pixel(DESCRIPTOR(image), format, SHAPE, POSITION(at), to_channels(format, color));                           \
  }
FOR_WRITE_ACCESSES(FOR_COLOR_IMAGES, DEFINE_WRITE, write_imagef, float4)
FOR_WRITE_ACCESSES(FOR_COLOR_IMAGES, DEFINE_WRITE, write_imageh, half4)
FOR_WRITE_ACCESSES(FOR_COLOR_IMAGES, DEFINE_WRITE, write_imagei, int4)
FOR_WRITE_ACCESSES(FOR_COLOR_IMAGES, DEFINE_WRITE, write_imageui, uint4)
FOR_WRITE_ACCESSES(FOR_DEPTH_IMAGES, DEFINE_WRITE, write_imagef, float)
