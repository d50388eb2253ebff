// A program's function that is named like a builtin leaves the builtin's own overloads visible.
// RUN: run-kernels %s 3
#include "../expect.h"

typedef struct {
  float real, imaginary;
} Complex;

OVERLOADED int sqrt(int x) { return x + 7; }

OVERLOADED Complex exp(Complex z) { return (Complex){exp(z.real) * cos(z.imaginary), exp(z.real) * sin(z.imaginary)}; }

static float length(float2 from, float2 to) { return length(to - from); }

static int step(long x, int y) { return (int)x - y; }

TEST(overloads_join_the_builtins) {
  EXPECT(sqrt(4), 11);
  EXPECT_TRUE(sqrt(4.0f) == 2);
  EXPECT(exp((Complex){0, 0}).real, 1);
}

TEST(plain_functions_keep_the_calls_that_fit_them) {
  EXPECT(length((float2)(1, 1), (float2)(4, 5)), 5);
  EXPECT_TRUE(step(9.0f, 2.0f) == 7);
}

TEST(variables_still_hide_functions) {
  const int sqrt = 3;
  EXPECT(sqrt + sqrt, 6);
}
