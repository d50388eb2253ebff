// From coordinates to raw pixels: OpenCL C, "Addressing and Filter Modes".
//
// No coordinate, not even a NaN, leads outside the image: CLK_ADDRESS_NONE clamps to the edge. The border is a pixel
// of zero bits, which every format reads as just the border colour that the specification gives it.
#pragma once

#include "pixels.h"

#define FLOOR __builtin_elementwise_floor
#define RINT __builtin_elementwise_roundeven

#define ADDRESS_BITS 0xe

// The two repeating modes are defined only for normalized coordinates.
FOLDED uint address_mode(uint sampler) {
  const uint mode = sampler & ADDRESS_BITS;
  return mode == CLK_ADDRESS_CLAMP || sampler & CLK_NORMALIZED_COORDS_TRUE ? mode : CLK_ADDRESS_CLAMP_TO_EDGE;
}

// Spelled as x86's minimum and maximum instructions work: a NaN gives the bound.
FOLDED float at_least(float value, float bound) { return value > bound ? value : bound; }
FOLDED float at_most(float value, float bound) { return value < bound ? value : bound; }

// The coordinate in pixels, within [-1, size + 1], and within [0, size] in the repeating modes.
HELPER float unnormalize(uint sampler, float s, int size) {
  switch (address_mode(sampler)) {
  case CLK_ADDRESS_REPEAT: return at_least((s - FLOOR(s)) * size, 0);
  case CLK_ADDRESS_MIRRORED_REPEAT: return at_least(__builtin_fabsf(s - 2 * RINT(0.5f * s)) * size, 0);
  default: return at_most(at_least(sampler & CLK_NORMALIZED_COORDS_TRUE ? s * size : s, -1), size + 1);
  }
}

HELPER int nearest_index(uint sampler, float s, int size) { return (int)FLOOR(unnormalize(sampler, s, size)); }

HELPER int nearest_layer(descriptor image, float layer) {
  return (int)RINT(at_most(at_least(layer, 0), image->Layers - 1));
}

// Under CLK_ADDRESS_REPEAT the index is at most one image away.
HELPER int wrap_index(uint mode, int index, int size) {
  if (mode != CLK_ADDRESS_REPEAT)
    return clamp_index(index, size);
  const int raised = index + (size & index >> 31);
  return MIN((uint)raised, (uint)(raised - size));
}

// The address for a column that is inside the image, and for a row and slice that may not be.
HELPER const global uchar *wrapped_address(descriptor image, uint format, int shape, uint mode, int x, int y, int z) {
  if (dimensions(shape) >= 2)
    y = wrap_index(mode, y, image->Height);
  if (dimensions(shape) == 3)
    z = wrap_index(mode, z, image->Depth);
  return pixel_address(image, format, x, y, z);
}

HELPER uint4 apply_border(descriptor image, int shape, uint mode, int x, int y, int z, uint4 words) {
  if (mode != CLK_ADDRESS_CLAMP)
    return words;
  bool inside = is_below(x, image->Width);
  if (dimensions(shape) >= 2)
    inside &= is_below(y, image->Height);
  if (dimensions(shape) == 3)
    inside &= is_below(z, image->Depth);
  return inside ? words : 0;
}

// An array's layer must exist.
HELPER uint4 fetch_pixel(descriptor image, uint format, int shape, uint mode, int x, int y, int z) {
  const global uchar *address = wrapped_address(image, format, shape, mode, wrap_index(mode, x, image->Width), y, z);
  return apply_border(image, shape, mode, x, y, z, load_words(address, pixel_bytes(format)));
}

// The pixels of columns x and x + 1. Scattered loads are most of the cost of filtering, so small pixels come in one.
HELPER uint8 fetch_neighbours(descriptor image, uint format, int shape, uint mode, int x, int y, int z) {
  const int bytes = pixel_bytes(format);
  if (bytes > 4 || mode == CLK_ADDRESS_REPEAT || format & ImageHasOneColumn)
    return (uint8)(fetch_pixel(image, format, shape, mode, x, y, z),
                   fetch_pixel(image, format, shape, mode, x + 1, y, z));
  const int last_pair = image->Width - 2;
  const uint4 pair =
      load_words(wrapped_address(image, format, shape, mode, MAX(MIN(x, last_pair), 0), y, z), 2 * bytes);
  const uint first = pair.x;
  const uint second = bytes == 4 ? pair.y : pair.x >> 8 * bytes;
  const uint left = x > last_pair ? second : first;
  const uint right = x < 0 ? first : second;
  return (uint8)(apply_border(image, shape, mode, x, y, z, (uint4)(left, 0, 0, 0)),
                 apply_border(image, shape, mode, x + 1, y, z, (uint4)(right, 0, 0, 0)));
}

// Integer coordinates are defined only with samplers that neither normalize nor filter.
HELPER uint4 nearest_pixel(descriptor image, uint format, int shape, uint sampler, int x, int y, int z) {
  if (shape & LAYERED)
    z = clamp_index(z, image->Layers);
  return fetch_pixel(image, format, shape, address_mode(sampler & ADDRESS_BITS), x, y, z);
}

HELPER uint4 nearest_pixel(descriptor image, uint format, int shape, uint sampler, float s, float t, float r) {
  const int x = nearest_index(sampler, s, image->Width);
  const int y = dimensions(shape) >= 2 ? nearest_index(sampler, t, image->Height) : 0;
  const int z = shape & LAYERED ? nearest_layer(image, r) : shape == 3 ? nearest_index(sampler, r, image->Depth) : 0;
  return fetch_pixel(image, format, shape, address_mode(sampler), x, y, z);
}
