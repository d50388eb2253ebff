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
