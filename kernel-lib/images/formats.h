// Where the channels of each format lie in a pixel.
//
// A format is nearly always a constant by the time that these functions are inlined into a kernel, so they fold away.
// A pixel travels as a uint4 of its raw words, and its channels as a uint4 in the order in which they are stored.
#pragma once

#include "overloads.h"
#include "weft/abi/Image.h"

// Inlined when the library is built, so that a branch on its result folds before either arm is inlined.
#define FOLDED static inline __attribute__((always_inline, overloadable, unused))

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

FOLDED uint channel_type(uint format) { return format & 0xffff; }

FOLDED uint channel_order(uint format) { return (format & ~(ImageHasOneColumn | ImageExceeds2GiB)) >> 16; }

FOLDED bool is_srgb(uint format) { return channel_order(format) == CLK_sRGBA || channel_order(format) == CLK_sBGRA; }

FOLDED bool is_signed(uint format) {
  const uint type = channel_type(format);
  return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16 || (type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32);
}

FOLDED bool is_floating(uint format) {
  return channel_type(format) == CLK_FLOAT || channel_type(format) == CLK_HALF_FLOAT;
}

// The size of a channel or, in a packed format, of the word that holds them all.
FOLDED int element_bytes(uint format) {
  switch (channel_type(format)) {
  case CLK_SNORM_INT8:
  case CLK_UNORM_INT8:
  case CLK_SIGNED_INT8:
  case CLK_UNSIGNED_INT8: return 1;
  case CLK_SNORM_INT16:
  case CLK_UNORM_INT16:
  case CLK_SIGNED_INT16:
  case CLK_UNSIGNED_INT16:
  case CLK_HALF_FLOAT:
  case CLK_UNORM_SHORT_565:
  case CLK_UNORM_SHORT_555: return 2;
  default: return 4;
  }
}

FOLDED int element_count(uint format) {
  switch (channel_order(format)) {
  case CLK_R:
  case CLK_A:
  case CLK_INTENSITY:
  case CLK_LUMINANCE:
  case CLK_DEPTH:
  case CLK_RGB: return 1;
  case CLK_RG:
  case CLK_RA: return 2;
  default: return channel_type(format) == CLK_UNORM_INT_101010_2 ? 1 : 4;
  }
}

FOLDED int pixel_bytes(uint format) { return element_bytes(format) * element_count(format); }

// In these two, a channel that the format lacks has a harmless value.
HELPER uint4 channel_widths(uint format) {
  switch (channel_type(format)) {
  case CLK_UNORM_SHORT_565: return (uint4)(5, 6, 5, 1);
  case CLK_UNORM_SHORT_555: return (uint4)(5, 5, 5, 1);
  case CLK_UNORM_INT_101010:
  case CLK_UNORM_INT_101010_2: return (uint4)(10, 10, 10, 2);
  default: return 8 * element_bytes(format);
  }
}

HELPER uint4 channel_shifts(uint format) {
  switch (channel_type(format)) {
  case CLK_UNORM_SHORT_565: return (uint4)(11, 5, 0, 16);
  case CLK_UNORM_SHORT_555: return (uint4)(10, 5, 0, 15);
  case CLK_UNORM_INT_101010: return (uint4)(20, 10, 0, 30);
  case CLK_UNORM_INT_101010_2: return (uint4)(22, 12, 2, 0);
  default: return (uint4)(0, 8, 16, 24) * element_bytes(format) % 32;
  }
}

HELPER uint4 channel_masks(uint format) { return (uint4)UINT_MAX >> (32 - channel_widths(format)); }

// The largest integer of each channel, which in a normalized format stands for 1.
HELPER uint4 channel_limits(uint format) { return channel_masks(format) >> (is_signed(format) ? 1 : 0); }

// Signed channels are sign-extended.
HELPER uint4 unpack_channels(uint format, uint4 words) {
  const uint4 holders = pixel_bytes(format) <= 4 ? words.xxxx : element_bytes(format) == 2 ? words.xxyy : words;
  const uint4 shifts = channel_shifts(format);
  if (!is_signed(format))
    return holders >> shifts & channel_masks(format);
  const uint4 spare = 32 - channel_widths(format);
  return AS(uint4, AS(int4, holders << (spare - shifts)) >> AS(int4, spare));
}

// The channels that the format lacks must be 0.
HELPER uint4 pack_channels(uint format, uint4 channels) {
  const uint4 placed = (channels & channel_masks(format)) << channel_shifts(format);
  if (pixel_bytes(format) <= 4)
    return placed.x | placed.y | placed.z | placed.w;
  if (element_bytes(format) == 2)
    return (placed.even | placed.odd).xyxy;
  return placed;
}

// From stored channels to (r, g, b, a), on their bits. `one` is the alpha of a format that has none.
HELPER uint4 to_color_order(uint format, uint4 stored, uint one) {
  switch (channel_order(format)) {
  case CLK_R:
  case CLK_DEPTH: return (uint4)(stored.x, 0, 0, one);
  case CLK_A: return (uint4)(0, 0, 0, stored.x);
  case CLK_RG: return (uint4)(stored.xy, 0, one);
  case CLK_RA: return (uint4)(stored.x, 0, 0, stored.y);
  case CLK_RGB: return (uint4)(stored.xyz, one);
  case CLK_INTENSITY: return stored.xxxx;
  case CLK_LUMINANCE: return (uint4)(stored.xxx, one);
  case CLK_BGRA:
  case CLK_sBGRA: return stored.zyxw;
  case CLK_ARGB: return stored.yzwx;
  case CLK_ABGR: return stored.wzyx;
  default: return stored;
  }
}

HELPER uint4 to_stored_order(uint format, uint4 color) {
  switch (channel_order(format)) {
  case CLK_R:
  case CLK_DEPTH:
  case CLK_INTENSITY:
  case CLK_LUMINANCE: return (uint4)(color.x, 0, 0, 0);
  case CLK_A: return (uint4)(color.w, 0, 0, 0);
  case CLK_RG: return (uint4)(color.xy, 0, 0);
  case CLK_RA: return (uint4)(color.xw, 0, 0);
  case CLK_RGB: return (uint4)(color.xyz, 0);
  case CLK_BGRA:
  case CLK_sBGRA: return color.zyxw;
  case CLK_ARGB: return color.wxyz;
  case CLK_ABGR: return color.wzyx;
  default: return color;
  }
}
