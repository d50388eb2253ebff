// What OpenCL defines, or leaves harmless, where LLVM and x86 would trap or spread poison.
// RUN: each-width run-kernels %s 19
// RUN: env WEFT_CPU=sse4.2 run-kernels %s 19
#include "../expect.h"

#define CHECK_DIVISION(T)                                                                                              \
  output[id] += VARYING(T, 7) / VARYING(T, 0) + VARYING(T, 7) % (T)counting[0];                                        \
  output[id] += VARYING(T, SMALLEST(T)) / VARYING(T, -1) + VARYING(T, SMALLEST(T)) % VARYING(T, -1);                   \
  EXPECT((T)(VARYING(T, 7) / VARYING(T, -1)), IS_SIGNED(T) ? -7 : 0);                                                  \
  EXPECT((T)(VARYING(T, 7) % VARYING(T, -1)), IS_SIGNED(T) ? 0 : 7);                                                   \
  EXPECT((VARYING(T##4, 9) / VARYING(T##4, (T##4)(0, 1, 2, 3))).yzw, (T##3)(9, 4, 3));
TEST(division_never_traps){FOR_INTEGER_TYPES(CHECK_DIVISION)}

// Around the size up to which longs are divided in floating point, with the smallest and the largest remainder.
TEST(long_division_is_exact) {
  for (int bits = 31; bits <= 54; bits++)
    for (int divisor_bits = 1; divisor_bits < bits; divisor_bits++) {
      const ulong shared_divisor = scramble(bits * divisor_bits) >> (64 - divisor_bits) | 1ul << (divisor_bits - 1);
      const ulong own_divisor = shared_divisor ^ (divisor_bits > 1 ? id & 1 : 0);
      const ulong quotient = scramble(id + bits) >> (64 - bits + divisor_bits);
      const ulong rest = id & 2 ? shared_divisor - 1 : 0, own_rest = id & 2 ? own_divisor - 1 : 0;
      const ulong dividend = VARYING(ulong, quotient * shared_divisor + rest);
      EXPECT(dividend / shared_divisor, quotient);
      EXPECT(-(long)dividend % (long)shared_divisor, -rest);
      EXPECT(VARYING(long, quotient *own_divisor + own_rest) / (long)own_divisor, quotient);
      EXPECT(VARYING(ulong, quotient * own_divisor + own_rest) % own_divisor, own_rest);
    }
}

TEST(conversion_out_of_range_saturates) {
  const float huge = 1e30f;
  EXPECT((int)huge, INT_MAX);
  EXPECT((int)VARYING(float, huge), INT_MAX);
}

// Through float, the first rounding would make a tie of it.
TEST(double_to_half_rounds_once) { EXPECT((half)VARYING(double, 1 + 0x1p-11 + 0x1p-40), 1 + 0x1p-10); }

TEST(clangs_math_builtins_are_the_librarys) {
  const float x = id + 0.3f;
  EXPECT(__builtin_sinf(x), sin(x));
  EXPECT(__builtin_elementwise_pow((double2)(x), (double2)(1.5)), pow((double2)(x), (double2)(1.5)));
  EXPECT(__builtin_fmodf(x, 2), fmod(x, 2));
}

TEST(half_arithmetic) { EXPECT((float)(VARYING(half, 1.5f) * VARYING(half, 3) + (half)id), 4.5f + id); }
