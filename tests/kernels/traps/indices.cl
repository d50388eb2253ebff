// Indices that look consecutive across lanes, and are not.
// RUN: each-width run-kernels %s 67/30 320/64
#include "../expect.h"

TEST(narrow_index_wraps) {
  EXPECT(counting[(uchar)(id + 250)], (id + 250) % 256);
  EXPECT((counting + 128)[(char)(id + 125)], (id + 253) % 256);
  EXPECT(counting[(ushort)(id + 65533)], (id + 65533) % 65536);
  EXPECT(counting[(id + 5) & 15], (id + 5) % 16);
}

TEST(unsigned_index_wraps) {
  const uint index = (uint)get_global_id(0) - counting[5];
  EXPECT(index < 1000 ? counting[index] : -1, max(id - 5, -1));
}

TEST(only_element_alignment) {
  output[id + 1] = counting[id + 3];
  EXPECT(output[id + 1], id + 3);
  EXPECT(((const global uchar *)counting)[id + 1], (id + 1) % 4 ? 0 : (id + 1) / 4);
}

// Clang writes a component by reading the whole vector and writing it back.
TEST(components_have_different_writers) {
  local uchar4 *bytes = (local uchar4 *)shared;
  local short4 *pairs = (local short4 *)(shared + 64);
  const int own = get_local_id(0), both = own / 2;
  bytes[both][own % 2] = own;
  if (own % 2)
    pairs[both].yw = (short2)(own, 1);
  else
    pairs[both].zx = (short2)(2, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(bytes[both][own % 2], own);
  EXPECT(pairs[both][own % 2], own);
  EXPECT(pairs[both][2 + own % 2], 2 - own % 2);
}

// The gaps of a strided access belong to others, and the last is past the buffer's end.
TEST(stride_gaps) {
  EXPECT(counting[ELEMENTS - 1 - 2 * id], ELEMENTS - 1 - 2 * id);
  EXPECT(counting[ELEMENTS + 2 - 3 * get_global_size(0) + 3 * id], ELEMENTS + 2 - 3 * get_global_size(0) + 3 * id);
  output[2 * id + 1] = 7;
  barrier(CLK_GLOBAL_MEM_FENCE);
  output[2 * id] = id;
  barrier(CLK_GLOBAL_MEM_FENCE);
  EXPECT(output[2 * id + 1], 7);
}
