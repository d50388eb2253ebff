// RUN: each-width run-kernels %s 37/37
#include "../expect.h"

#define CHECK_TESTS(T, SUBNORMAL)                                                                                      \
  {                                                                                                                    \
    const T##4 x = VARYING(T##4, 1, 2, 3, NAN), two = 2;                                                               \
    EXPECT(isequal(x, two), 0, -1, 0, 0);                                                                              \
    EXPECT(isnotequal(x, two), -1, 0, -1, -1);                                                                         \
    EXPECT(isless(x, two), -1, 0, 0, 0);                                                                               \
    EXPECT(islessequal(x, two), -1, -1, 0, 0);                                                                         \
    EXPECT(isgreater(x, two), 0, 0, -1, 0);                                                                            \
    EXPECT(isgreaterequal(x, two), 0, -1, -1, 0);                                                                      \
    EXPECT(islessgreater(x, two), -1, 0, -1, 0);                                                                       \
    EXPECT(isordered(two, x), -1, -1, -1, 0);                                                                          \
    EXPECT(isunordered(x, two), 0, 0, 0, -1);                                                                          \
    const T##4 y = VARYING(T##4, SUBNORMAL, -1, -INFINITY, as_##T(SMALLEST_NAN_##T));                                  \
    EXPECT(isfinite(y), -1, -1, 0, 0);                                                                                 \
    EXPECT(isinf(y), 0, 0, -1, 0);                                                                                     \
    EXPECT(isnan(y), 0, 0, 0, -1);                                                                                     \
    EXPECT(isnormal(y), 0, -1, 0, 0);                                                                                  \
    EXPECT(signbit(y), 0, -1, -1, 0);                                                                                  \
    EXPECT(isless(x.x, x.y) + isnan(y.w) + signbit(VARYING(T, -0.0)) + isnormal(y.y), 4);                              \
  }
#define SMALLEST_NAN_half (short)0x7C01
#define SMALLEST_NAN_float 0x7F800001
#define SMALLEST_NAN_double 0x7FF0000000000001
TEST(tests){CHECK_TESTS(half, 0x1p-15) CHECK_TESTS(float, 0x1p-127) CHECK_TESTS(double, 0x1p-1023)}

// A scalar condition is tested for zero, and a vector's for its top bit.
TEST(choices) {
  EXPECT(select(1.0f, 2.0f, VARYING(int, 1)), 2);
  EXPECT(select((float3)1, (float3)2, VARYING(uint3, 1, 0x80000000, 0)), 1, 2, 1);
  EXPECT(select((char2)1, (char2)2, VARYING(char2, 127, -128)), 1, 2);
  EXPECT(select((half2)1, (half2)2, VARYING(short2, -1, 0)), 2, 1);
  EXPECT(bitselect(VARYING(uchar, 0xAA), (uchar)0x55, (uchar)0x0F), 0xA5);
  EXPECT(bitselect(VARYING(double, 3), -1.0, -0.0), -3);
  EXPECT(any(VARYING(int3, 1, 2, -3)), 1);
  EXPECT(any(VARYING(char16, 127)), 0);
  EXPECT(all(VARYING(long3, -1)), 1);
  EXPECT(all(VARYING(short8, -1, -1, -1, -1, -1, 1, -1, -1)), 0);
}
