// An assumption holds only for the work-items that reach it.
// RUN: each-width run-kernels %s 61/30
#include "../expect.h"

TEST(hints) {
  const int x = counting[id] - 20;
  int remainder = -1;
  if (__builtin_expect(x >= 0, 0)) {
    __builtin_assume(x >= 0);
    remainder = x % 4;
  }
  EXPECT(remainder, id < 20 ? -1 : id & 3);
  EXPECT(x % 4, id < 20 ? -((20 - id) & 3) : id & 3);
}
