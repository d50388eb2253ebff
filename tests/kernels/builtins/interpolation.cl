// RUN: each-width run-kernels %s 37/37
#include "../expect.h"

#define CHECK_FUNCTIONS(T)                                                                                             \
  EXPECT(clamp(VARYING(T##4, -3, 1, 3, NAN), (T) - 2, (T)2), -2, 1, 2, -2);                                            \
  EXPECT(min(VARYING(T##2, -1, 5), (T)2), -1, 2);                                                                      \
  EXPECT(max(VARYING(T##2, -1, 5), (T##2)2), 2, 5);                                                                    \
  EXPECT(mix(VARYING(T##2, 2, -8), (T##2)10, (T)0.25), 4, -3.5);                                                       \
  EXPECT(step((T)1, VARYING(T##3, 0.5, 1, 2)), 0, 1, 1);                                                               \
  EXPECT(smoothstep((T)2, (T)6, VARYING(T##3, 1, 3, 7)), 0, 0.15625, 1);                                               \
  EXPECT(sign(VARYING(T##4, -0.0, NAN, -INFINITY, 0x1p-20)), -0.0, 0, -1, 1);                                          \
  EXPECT_NEAR(degrees(VARYING(T, 2)), 114.59155902616464, 2 * EPSILON_##T);                                            \
  EXPECT_NEAR(radians(VARYING(T, 90)), M_PI_2, 2 * EPSILON_##T);

TEST(common_functions) { FOR_FLOAT_TYPES(CHECK_FUNCTIONS) }
