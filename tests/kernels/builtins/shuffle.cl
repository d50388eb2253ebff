// RUN: each-width run-kernels %s 67/30
#include "../expect.h"

TEST(shuffles) {
  const float8 x = (float8)(0, 1, 2, 3, 4, 5, 6, 7) + id;
  EXPECT(shuffle(x, (uint2)(7, 8)), id + 7, id);
  EXPECT(shuffle(x, (uint2)(id, UINT_MAX)), id + id % 8, id + 7);
  EXPECT(shuffle2(x, x + 8, (uint4)(id, 15, 16, 8)), id + id % 16, id + 15, id, id + 8);
  EXPECT(shuffle(VARYING(char2, 5, 6), (uchar4)(1, 0, 3, id)), 6, 5, 6, 5 + id % 2);
  EXPECT(shuffle2(VARYING(long2, 0, 1), (long2)(2, 3), (ulong2)(id, 6)), id % 4, 2);
}
