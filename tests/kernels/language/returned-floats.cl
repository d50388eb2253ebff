// A function that stays a call returns the bits of its floats, signalling NaNs too.
// RUN: env WEFT_SCHEDULE=width=1,inline=0 run-kernels %s 19
// RUN: env WEFT_SCHEDULE=own-vectors=1,inline=0 run-kernels %s 19
// RUN: env WEFT_SCHEDULE=width=8,inline=0 run-kernels %s 19
#include "../expect.h"

// The loop is written out because a small function is always inlined.
#define TURN(K) v = turns > K ? v.yzwx : v;

#define DEFINE_TEST(T, U, SIGNALLING)                                                                                  \
  static T##4 turned_##T(T##4 v, int turns) {                                                                          \
    TURN(0) TURN(1) TURN(2) TURN(3) TURN(4) TURN(5) TURN(6) TURN(7) return v;                                          \
  }                                                                                                                    \
                                                                                                                       \
  TEST(T##_keeps_its_payload) {                                                                                        \
    const U##4 bits = (U##4)(SIGNALLING) + (U##4)(1, 2, 3, 4) + (U)id;                                                 \
    const T##4 there = turned_##T(as_##T##4(bits), id % 8);                                                            \
    EXPECT(all(as_##U##4(turned_##T(there, 8 - id % 8)) == bits), 1);                                                  \
  }

DEFINE_TEST(float, uint, 0x7f800000U)
DEFINE_TEST(double, ulong, 0x7ff0000000000000UL)
