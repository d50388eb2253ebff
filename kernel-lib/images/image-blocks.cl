// cl_intel_subgroups' block reads and writes of images. They move raw bytes: each lane takes the element after its
// neighbour's, and each component of a vector the next row. Reads clamp to the edge; writes past it are dropped.
#include "pixels.h"

FOLDED int row_bytes(descriptor image, uint format) { return image->Width * pixel_bytes(format); }

// Wraps around like the hardware's own addition, as the coordinate is arbitrary.
FOLDED int lane_column(int first, int bytes) { return (uint)first + weft_lane_id() * bytes; }

FOLDED bool fits_in_row(descriptor image, uint format, int column, int bytes) {
  return column >= 0 && column <= row_bytes(image, format) - bytes;
}

HELPER ulong read_element(descriptor image, uint format, int bytes, int first, int row) {
  const global uchar *start = pixel_address(image, format, 0, clamp_index(row, image->Height), 0);
  const int column = lane_column(first, bytes);
  if (fits_in_row(image, format, column, bytes))
    return AS(ulong, load_words(start + column, bytes).xy);
  const int size = pixel_bytes(format);
  ulong element = 0;
  for (int i = 0; i < bytes; ++i) {
    const int wanted = (uint)column + i;
    element |= (ulong)start[MAX(MIN(wanted & -size, row_bytes(image, format) - size), 0) + (wanted & (size - 1))]
               << 8 * i;
  }
  return element;
}

HELPER void write_element(descriptor image, uint format, int bytes, int first, int row, ulong element) {
  if (!is_below(row, image->Height))
    return;
  global uchar *start = pixel_address(image, format, 0, row, 0);
  const int column = lane_column(first, bytes);
  if (fits_in_row(image, format, column, bytes)) {
    store_words(start + column, bytes, AS(uint2, element).xyxy);
    return;
  }
  for (int i = 0; i < bytes; ++i)
    if (is_below((uint)column + i, row_bytes(image, format)))
      start[column + i] = element >> 8 * i;
}

#define ROW_OF(S) (at.y + (uint)((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)).S)
#define READ_ROW(T, S) ((T)read_element(DESCRIPTOR_AND_FORMAT(image), sizeof(T), at.x, ROW_OF(S)))
#define WRITE_ROW(T, S, VALUE) write_element(DESCRIPTOR_AND_FORMAT(image), sizeof(T), at.x, ROW_OF(S), VALUE)
#define WRITE_COMPONENT(T, S) WRITE_ROW(T, S, data.S)

#define DEFINE_SCALAR_READ(SUFFIX, T, ACCESS)                                                                          \
  BUILTIN T intel_sub_group_block_read##SUFFIX(ACCESS image2d_t image, int2 at) { return READ_ROW(T, s0); }
#define DEFINE_VECTOR_READ(SUFFIX, T, ACCESS, N)                                                                       \
  BUILTIN T##N intel_sub_group_block_read##SUFFIX##N(ACCESS image2d_t image, int2 at) {                                \
    return (T##N)(COMPONENTS_##N(READ_ROW, T));                                                                        \
  }
#define DEFINE_SCALAR_WRITE(SUFFIX, T, ACCESS)                                                                         \
  BUILTIN void intel_sub_group_block_write##SUFFIX(ACCESS image2d_t image, int2 at, T data) { WRITE_ROW(T, s0, data); }
#define DEFINE_VECTOR_WRITE(SUFFIX, T, ACCESS, N)                                                                      \
  BUILTIN void intel_sub_group_block_write##SUFFIX##N(ACCESS image2d_t image, int2 at, T##N data) {                    \
    COMPONENTS_##N(WRITE_COMPONENT, T);                                                                                \
  }

#define DEFINE_BLOCKS(SUFFIX, T)                                                                                       \
  FOR_READ_ACCESSES(DEFINE_SCALAR_READ, SUFFIX, T)                                                                     \
  FOR_READ_ACCESSES(FOR_POWER_OF_TWO_SIZES, DEFINE_VECTOR_READ, SUFFIX, T)                                             \
  FOR_WRITE_ACCESSES(DEFINE_SCALAR_WRITE, SUFFIX, T)                                                                   \
  FOR_WRITE_ACCESSES(FOR_POWER_OF_TWO_SIZES, DEFINE_VECTOR_WRITE, SUFFIX, T)
DEFINE_BLOCKS(, uint)
DEFINE_BLOCKS(_uc, uchar)
DEFINE_BLOCKS(_us, ushort)
DEFINE_BLOCKS(_ui, uint)
DEFINE_BLOCKS(_ul, ulong)
