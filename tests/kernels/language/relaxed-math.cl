// The rewrites of -cl-fast-relaxed-math stay within its bounds.
// RUN: each-width run-kernels %s -cl-fast-relaxed-math 100
#include "../expect.h"

TEST(division) {
  const float x = id + 0.3f, y = 101.7f - id;
  EXPECT_NEAR(x / y, (double)x / y, 2.5 * FLT_EPSILON);
  EXPECT_NEAR(x / 3, (double)x / 3, 2.5 * FLT_EPSILON);
  EXPECT_NEAR(x / sqrt(y), x / sqrt((double)y), 5.5 * FLT_EPSILON);
}

TEST(fusing_keeps_signs) {
  const float product = VARYING(float, 3) * 5, other = VARYING(float, 2) * 7;
  EXPECT(product - id, 15 - id);
  EXPECT(id - other, id - 14);
}
