// Lanes that do not read must not touch the next page, though bytes have no masked load on most CPUs.
// RUN: each-width run-kernels %s 19 64
#include "../expect.h"

TEST(last_bytes) {
  const global uchar *end = (const global uchar *)(counting + ELEMENTS);
  int sum = -1;
  if (id < 4 + counting[0])
    sum = end[id - 4];
  EXPECT(sum, id < 4 ? (ELEMENTS - 1) >> 8 * id & 255 : -1);
}

TEST(first_bytes) {
  int sum = -1;
  if (id >= 3 + counting[0] && id < 11)
    sum = ((const global uchar *)counting)[id - 3];
  EXPECT(sum, id < 3 || id >= 11 ? -1 : id == 7);
}
