// The kinds of image, and where their pixels are.
#pragma once

#include "formats.h"

typedef const global struct ImageDescriptor *descriptor;

// A shape is the number of dimensions, plus LAYERED for an array. Within the library a position is always (x, y, z),
// with 0 for what the image lacks and with an array's layer in z.
enum { LAYERED = 4 };

FOLDED int dimensions(int shape) { return shape & ~LAYERED; }

// M(..., TYPE, SHAPE, N, POSITION): a coordinate has N components, and POSITION names the macro that reorders it.
// clang-format off
#define FOR_SAMPLED_IMAGES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) image1d_t,       1,           ,  POSITION_1D) \
  M(__VA_OPT__(__VA_ARGS__,) image1d_array_t, 1 | LAYERED, 2, POSITION_1D_ARRAY) \
  M(__VA_OPT__(__VA_ARGS__,) image2d_t,       2,           2, POSITION_2D) \
  M(__VA_OPT__(__VA_ARGS__,) image2d_array_t, 2 | LAYERED, 4, POSITION_3D) \
  M(__VA_OPT__(__VA_ARGS__,) image3d_t,       3,           4, POSITION_3D)
#define FOR_COLOR_IMAGES(M, ...) FOR_SAMPLED_IMAGES(M, __VA_ARGS__) \
  M(__VA_OPT__(__VA_ARGS__,) image1d_buffer_t, 1, , POSITION_1D)
#define FOR_DEPTH_IMAGES(M, ...) \
  M(__VA_OPT__(__VA_ARGS__,) image2d_depth_t,       2,           2, POSITION_2D) \
  M(__VA_OPT__(__VA_ARGS__,) image2d_array_depth_t, 2 | LAYERED, 4, POSITION_3D)
#define FOR_IMAGES(...) FOR_COLOR_IMAGES(__VA_ARGS__) FOR_DEPTH_IMAGES(__VA_ARGS__)

#define FOR_READ_ACCESSES(M, ...) M(__VA_OPT__(__VA_ARGS__,) read_only) M(__VA_OPT__(__VA_ARGS__,) read_write)
#define FOR_WRITE_ACCESSES(M, ...) M(__VA_OPT__(__VA_ARGS__,) write_only) M(__VA_OPT__(__VA_ARGS__,) read_write)
#define FOR_ACCESSES(M, ...) FOR_READ_ACCESSES(M, __VA_ARGS__) M(__VA_OPT__(__VA_ARGS__,) write_only)
// clang-format on

#define POSITION_1D(C) C, 0, 0
#define POSITION_1D_ARRAY(C) C.x, 0, C.y
#define POSITION_2D(C) C.x, C.y, 0
#define POSITION_3D(C) C.x, C.y, C.z

#define DECLARE_BITS_OF_IMAGE(ACCESS, TYPE, ...) DECLARE_BITS_OF(ACCESS TYPE, #ACCESS "." #TYPE)
FOR_ACCESSES(FOR_IMAGES, DECLARE_BITS_OF_IMAGE)
DECLARE_BITS_OF(sampler_t, "sampler_t")

#define DESCRIPTOR(IMAGE) ((descriptor)weft_bits_of(IMAGE))
// The first two arguments of most functions here.
#define DESCRIPTOR_AND_FORMAT(IMAGE) DESCRIPTOR(IMAGE), weft_image_format(DESCRIPTOR(IMAGE))

FOLDED int slice_count(descriptor image, int shape) { return shape & LAYERED ? image->Layers : image->Depth; }

FOLDED bool has_slices(int shape) { return shape > 2; }

FOLDED bool is_below(int index, int size) { return (uint)index < (uint)size; }

FOLDED int clamp_index(int index, int size) { return MAX(MIN(index, size - 1), 0); }

// The position must be inside the image.
HELPER global uchar *pixel_address(descriptor image, uint format, int x, int y, int z) {
  global uchar *pixels = (global uchar *)image->Pixels;
  if (format & ImageExceeds2GiB)
    return pixels + ((long)x * pixel_bytes(format) + y * image->RowPitch + z * image->SlicePitch);
  return pixels + (z * (int)image->SlicePitch + y * (int)image->RowPitch + x * pixel_bytes(format));
}

// An image may live in the host's memory, at any alignment.
typedef ushort __attribute__((aligned(1))) unaligned_ushort;
typedef uint __attribute__((aligned(1))) unaligned_uint;
typedef ulong __attribute__((aligned(1))) unaligned_ulong;
typedef uint4 __attribute__((aligned(1))) unaligned_uint4;

HELPER uint4 load_words(const global uchar *address, int bytes) {
  switch (bytes) {
  case 1: return (uint4)(*address, 0, 0, 0);
  case 2: return (uint4)(*(const global unaligned_ushort *)address, 0, 0, 0);
  case 4: return (uint4)(*(const global unaligned_uint *)address, 0, 0, 0);
  case 8: {
    const ulong both = *(const global unaligned_ulong *)address;
    return (uint4)((uint)both, (uint)(both >> 32), 0, 0);
  }
  default: return *(const global unaligned_uint4 *)address;
  }
}

HELPER void store_words(global uchar *address, int bytes, uint4 words) {
  switch (bytes) {
  case 1: *address = words.x; break;
  case 2: *(global unaligned_ushort *)address = words.x; break;
  case 4: *(global unaligned_uint *)address = words.x; break;
  case 8: *(global unaligned_ulong *)address = (ulong)words.y << 32 | words.x; break;
  default: *(global unaligned_uint4 *)address = words; break;
  }
}
