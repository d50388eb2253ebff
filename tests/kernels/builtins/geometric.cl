// RUN: each-width run-kernels %s 37/37
#include "../expect.h"

// Neighbouring work-items take different paths: the squares overflow, vanish or are ordinary.
#define CHECK_FUNCTIONS(T, HUGE, TINY)                                                                                 \
  {                                                                                                                    \
    const T scale = VARYING(T, id % 3 == 0 ? HUGE : id % 3 == 1 ? TINY : 1);                                           \
    EXPECT(length((T##3)(2, -3, 6) * scale), 7 * scale);                                                               \
    EXPECT(distance((T##2)(4, 6) * scale, (T##2)(1, 2) * scale), 5 * scale);                                           \
    EXPECT(normalize((T##4)(1, -1, 1, 1) * scale), 0.5, -0.5, 0.5, 0.5);                                               \
    EXPECT(normalize(-scale), -1);                                                                                     \
    EXPECT(length(VARYING(T##2, 1, -INFINITY)), INFINITY);                                                             \
    EXPECT(normalize(VARYING(T##2, 0, -0.0)), 0, -0.0);                                                                \
    EXPECT(normalize(VARYING(T##2, -INFINITY, -5)), -1, -0.0);                                                         \
    EXPECT(normalize(VARYING(T##2, INFINITY, NAN)), NAN, NAN);                                                         \
    EXPECT(dot(VARYING(T##4, 1, 2, 3, 4), (T##4)(5, 6, 7, -8)), 6);                                                    \
    EXPECT(cross(VARYING(T##4, 1, 2, 3, 9), (T##4)(4, 5, 7, 9)), -1, 5, -3, 0);                                        \
    const T##3 inexact = VARYING(T##3, 0.1, 0.7, 1.3);                                                                 \
    EXPECT(cross(inexact, inexact), 0, 0, 0);                                                                          \
  }
TEST(halves){CHECK_FUNCTIONS(half, 0x1p13, 0x1p-24)} TEST(floats){
    CHECK_FUNCTIONS(float, 0x1p125, 0x1p-149)} TEST(doubles){CHECK_FUNCTIONS(double, 0x1p1021, 0x1p-1074)}

TEST(fast_forms) {
  EXPECT_NEAR(fast_length(VARYING(float3, 2, 3, 6)), 7, 0x1p-10);
  EXPECT_NEAR(fast_distance(VARYING(float2, 4, 6), (float2)(1, 2)), 5, 0x1p-10);
  EXPECT_NEAR(fast_normalize(VARYING(float2, 3, 4)).y, 0.8, 0x1p-10);
  EXPECT(fast_normalize(VARYING(float2, 0)), 0, 0);
}
