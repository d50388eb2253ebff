// Neighbouring bytes and shorts move as words, or densely where a test allows, and touch nothing beside them.
// RUN: each-width run-kernels %s 19 64
// RUN: env WEFT_SPECIALIZE=always each-width run-kernels %s 19 64
#include "../expect.h"

static int byte_at(int at) { return at / 4 >> at % 4 * 8 & 255; }
static int short_at(int at) { return at % 2 ? 0 : at / 2; }

TEST(pixels_up_to_the_end) {
  const global uchar *bytes = (const global uchar *)counting;
  const int at = 4 * ELEMENTS - 3 * 40 + 3 * clamp(id - 2, 0, 39);
  EXPECT(bytes[at] + 256 * bytes[at + 1] + 65536 * bytes[at + 2],
         byte_at(at) + 256 * byte_at(at + 1) + 65536 * byte_at(at + 2));
}

TEST(scattered_bytes_with_a_gap) {
  const global char *bytes = (const global char *)counting;
  const int at = 4 * ELEMENTS - 4 - counting[id] * 37;
  if (id % 3 != 1)
    EXPECT(bytes[at] - 3 * bytes[at + 1] + 7 * bytes[at + 3],
           (char)byte_at(at) - 3 * (char)byte_at(at + 1) + 7 * (char)byte_at(at + 3));
  EXPECT_TRUE(at >= 0);
}

TEST(scattered_shorts) {
  const global ushort *shorts = (const global ushort *)counting;
  const int at = counting[id] * 5;
  EXPECT(shorts[at] + 1000 * shorts[at + 1] - shorts[at + 2],
         short_at(at) + 1000 * short_at(at + 1) - short_at(at + 2));
}

TEST(stores_spare_their_neighbours) {
  global uchar *own = (global uchar *)output + 5 * counting[id];
  if (id % 4 != 2)
    own[1] = id, own[2] = id + 1, own[3] = id + 2;
  const volatile global uchar *back = own;
  for (int i = 0; i < 5; ++i)
    EXPECT(back[i] + 0, i % 4 == 0 || id % 4 == 2 ? 0 : id + i - 1);
}

TEST(copied_id_is_sometimes_zero) {
  long at = get_global_id(0), sum = 0;
  const global int *table = counting + counting[1];
  for (int round = 0; round < counting[6]; ++round) {
    sum += table[at];
    if (round == 2 + counting[id] % 2)
      at = 0;
  }
  EXPECT(sum, 6 + (3 + id % 2) * id);
}
