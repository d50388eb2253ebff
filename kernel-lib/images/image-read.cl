// read_imagef, read_imageh, read_imagei and read_imageui, with and without a sampler.
#include "sampling.h"
#include "srgb.h"

// These change nothing, but mark the values that another device may have otherwise.
float filter_weight(float) __asm__("weft.filter.weight");
float filter_weight(float weight) { return weight; }
float4 normalized_channels(float4) __asm__("weft.normalized.channels");
float4 normalized_channels(float4 channels) { return channels; }
float4 blended(float4, float4, float4) __asm__("weft.blended");
float4 blended(float4 result, __attribute__((unused)) float4 low, __attribute__((unused)) float4 high) {
  return result;
}

// Levels are channels as floats, in their stored order. Those of a normalized format are not yet divided by their
// limit: filtering whole numbers first saves multiplications, and leaves an even area exactly even.
HELPER float4 to_levels(uint format, uint4 words) {
  const uint4 channels = unpack_channels(format, words);
  if (channel_type(format) == CLK_FLOAT)
    return AS(float4, channels);
  if (channel_type(format) == CLK_HALF_FLOAT)
    return CONVERT(float4, 4, AS(half4, CONVERT(ushort4, 4, channels)));
  if (is_signed(format))
    return CONVERT(float4, 4, MAX(AS(int4, channels), -AS(int4, channel_limits(format))));
  const float4 levels = CONVERT(float4, 4, AS(int4, channels));
  if (is_srgb(format))
    return (float4)(srgb_to_linear(levels.xyz), levels.w);
  return levels;
}

HELPER float4 to_color(uint format, float4 levels) {
  if (is_srgb(format))
    levels.w *= 1 / 255.0f;
  else if (!is_floating(format))
    levels = normalized_channels(levels * (1 / CONVERT(float4, 4, channel_limits(format))));
  return AS(float4, to_color_order(format, AS(uint4, levels), AS(uint, 1.0f)));
}

HELPER float4 blend(uint format, float4 low, float4 high, float weight) {
#pragma OPENCL FP_CONTRACT ON
  weight = filter_weight(weight);
  // The difference of two arbitrary floats could overflow, or swallow the smaller one.
  if (is_floating(format))
    return blended(low * (1 - weight) + high * weight, low, high);
  return blended((high - low) * weight + low, low, high);
}

// The filters take the pixel coordinate less a half, whose whole part is the first of the two pixels.
HELPER float4 filter_row(descriptor image, uint format, int shape, uint mode, float u, int y, int z) {
  const float x = FLOOR(u);
  const uint8 words = fetch_neighbours(image, format, shape, mode, (int)x, y, z);
  return blend(format, to_levels(format, words.lo), to_levels(format, words.hi), u - x);
}

HELPER float4 filter_plane(descriptor image, uint format, int shape, uint mode, float u, float v, int z) {
  const float y = FLOOR(v);
  return blend(format, filter_row(image, format, shape, mode, u, (int)y, z),
               filter_row(image, format, shape, mode, u, (int)y + 1, z), v - y);
}

HELPER float4 filter_volume(descriptor image, uint format, uint mode, float u, float v, float w) {
  const float z = FLOOR(w);
  return blend(format, filter_plane(image, format, 3, mode, u, v, (int)z),
               filter_plane(image, format, 3, mode, u, v, (int)z + 1), w - z);
}

HELPER float4 filter_linearly(descriptor image, uint format, int shape, uint sampler, float s, float t, float r) {
  const uint mode = address_mode(sampler);
  const int layer = shape & LAYERED ? nearest_layer(image, r) : 0;
  const float u = unnormalize(sampler, s, image->Width) - 0.5f;
  if (dimensions(shape) == 1)
    return filter_row(image, format, shape, mode, u, 0, layer);
  const float v = unnormalize(sampler, t, image->Height) - 0.5f;
  if (dimensions(shape) == 2)
    return filter_plane(image, format, shape, mode, u, v, layer);
  return filter_volume(image, format, mode, u, v, unnormalize(sampler, r, image->Depth) - 0.5f);
}

HELPER float4 read_floats(descriptor image, uint format, int shape, uint sampler, int x, int y, int z) {
  return to_color(format, to_levels(format, nearest_pixel(image, format, shape, sampler, x, y, z)));
}

HELPER float4 read_floats(descriptor image, uint format, int shape, uint sampler, float s, float t, float r) {
  if (sampler & CLK_FILTER_LINEAR)
    return to_color(format, filter_linearly(image, format, shape, sampler, s, t, r));
  return to_color(format, to_levels(format, nearest_pixel(image, format, shape, sampler, s, t, r)));
}

#define DEFINE_READ_INTEGERS(T)                                                                                        \
  HELPER uint4 read_integers(descriptor image, uint format, int shape, uint sampler, T x, T y, T z) {                  \
    return to_color_order(format, unpack_channels(format, nearest_pixel(image, format, shape, sampler, x, y, z)), 1);  \
  }
DEFINE_READ_INTEGERS(int)
DEFINE_READ_INTEGERS(float)

// PARAMETERS and ARGUMENTS are lists in parentheses.
#define COLOR_READS(PARAMETERS, ARGUMENTS)                                                                             \
  BUILTIN float4 read_imagef PARAMETERS { return read_floats ARGUMENTS; }                                              \
  BUILTIN half4 read_imageh PARAMETERS { return CONVERT(half4, 4, read_floats ARGUMENTS); }                            \
  BUILTIN int4 read_imagei PARAMETERS { return AS(int4, read_integers ARGUMENTS); }                                    \
  BUILTIN uint4 read_imageui PARAMETERS { return read_integers ARGUMENTS; }
#define DEPTH_READS(PARAMETERS, ARGUMENTS)                                                                             \
  BUILTIN float read_imagef PARAMETERS { return read_floats ARGUMENTS.x; }

#define THREE_OF(T, POSITION) THREE_OF_EXPANDED(T, POSITION)
#define THREE_OF_EXPANDED(T, X, Y, Z) (T) X, (T)Y, (T)Z

#define DEFINE_SAMPLED(READS, T, TYPE, SHAPE, N, POSITION)                                                             \
  READS((read_only TYPE image, sampler_t sampler, T##N at),                                                            \
        (DESCRIPTOR_AND_FORMAT(image), SHAPE, weft_bits_of(sampler), THREE_OF(T, POSITION(at))))
FOR_SAMPLED_IMAGES(DEFINE_SAMPLED, COLOR_READS, int)
FOR_SAMPLED_IMAGES(DEFINE_SAMPLED, COLOR_READS, float)
FOR_DEPTH_IMAGES(DEFINE_SAMPLED, DEPTH_READS, int)
FOR_DEPTH_IMAGES(DEFINE_SAMPLED, DEPTH_READS, float)

#define DEFINE_SAMPLERLESS(READS, ACCESS, TYPE, SHAPE, N, POSITION)                                                    \
  READS((ACCESS TYPE image, int##N at), (DESCRIPTOR_AND_FORMAT(image), SHAPE, CLK_ADDRESS_NONE, POSITION(at)))
FOR_READ_ACCESSES(FOR_COLOR_IMAGES, DEFINE_SAMPLERLESS, COLOR_READS)
FOR_READ_ACCESSES(FOR_DEPTH_IMAGES, DEFINE_SAMPLERLESS, DEPTH_READS)
