// For these, code generation calls a helper in place of an instruction.
// RUN: each-width run-kernels %s 19/8
// RUN: env WEFT_CPU=sse4.2 run-kernels %s 19/8
// RUN: weft build --cpu=avx2 -cl-std=CL3.0 %s
// RUN: weft build --cpu=avx512 -cl-std=CL3.0 %s
#include "../expect.h"

// Clang gives `long long` and `long double` 128 bits.
typedef unsigned long long Huge;

TEST(integers_of_128_bits) {
  const ulong x = VARYING(ulong, ULONG_MAX), m = VARYING(ulong, 1000000007);
  EXPECT((ulong)(x * 48271ULL % m), ULONG_MAX % 1000000007 * 48271 % 1000000007);
  EXPECT((ulong)(x * (Huge)m / x), 1000000007);
  EXPECT((long)(-(long long)x * 3 / (long long)x), -3);
  EXPECT((long)((-(long long)x - 5) % (long long)x), -5);
  EXPECT((float)((Huge)m << 70), 1000000007 * 0x1p70);
  EXPECT((double)(-(long long)m * 0x10000000000000000LL), -1000000007 * 0x1p64);
  EXPECT((ulong)((Huge)VARYING(float, 0x1p100f) >> 98), 4);
  EXPECT((long)((long long)VARYING(double, -0x1p100) >> 98), -4);
  EXPECT((half)((long long)m * VARYING(long, -9) / m), -9);
  EXPECT((half)((Huge)x * m), INFINITY);
  EXPECT((long)((long long)VARYING(half, -9.5f) >> VARYING(int, 100)), -1);
  EXPECT((ulong)((Huge)VARYING(half, 9.5f) * x >> 64), 8);
  Huge product;
  EXPECT((int)__builtin_mul_overflow((Huge)x << 8, (Huge)x, &product), 1);
}

TEST(integers_of_other_widths) {
  const unsigned _BitInt(100) x = (unsigned _BitInt(100))VARYING(ulong, 21) << 80;
  EXPECT((ulong)(x / VARYING(uint, 7) >> 80), 3);
  EXPECT((double)x, 21 * 0x1p80);
}

TEST(floats_of_128_bits) {
  const long double one = VARYING(float, 1), small = VARYING(double, 0x1p-100);
  EXPECT((double)(one + small - one), 0x1p-100);
  EXPECT((float)(VARYING(int, 21) / 7.0L * VARYING(ulong, 5)), 15);
  EXPECT((half)(VARYING(half, 3) * one), 3);
  EXPECT((long)(one * -0x1.8p40L), -0x18000000000);
  EXPECT((ulong)((Huge)(one / small) >> 99), 2);
  EXPECT_TRUE(one + small > one && small != one && !__builtin_isnan(small));
}

TEST(functions_of_128_bits) {
  const long double x = VARYING(float, 6.25f);
  EXPECT((float)__builtin_sqrtl(x), 2.5f);
  EXPECT((float)__builtin_floorl(x), 6);
  EXPECT((float)__builtin_fmodl(x, 4), 2.25f);
  EXPECT((float)__builtin_fmal(x, x, 1), 40.0625f);
  EXPECT((float)__builtin_fmaxl(x, 7), 7);
  EXPECT((float)__builtin_powil(x, VARYING(int, 2)), 39.0625f);
  EXPECT_NEAR(__builtin_logl(x), 1.8325814637483102, 1e-15);
}

TEST(functions_of_clang) {
  EXPECT(__builtin_powif(VARYING(float, 2), VARYING(int, -3)), 0.125f);
  EXPECT(__builtin_powi(VARYING(double, 3), VARYING(int, 4)), 81);
  EXPECT(__builtin_lroundf(VARYING(float, -2.5f)), -3);
  EXPECT(__builtin_lrint(VARYING(double, 2.5)), 2);
  EXPECT(__builtin_ldexpf(VARYING(float, 3), VARYING(int, 4)), 48);
  EXPECT(__builtin_fmaf(VARYING(float, 3), 4, 5), 17);
  int exponent;
  EXPECT(__builtin_frexp(VARYING(double, 48), &exponent), 0.75);
  EXPECT(exponent, 6);
  float whole;
  EXPECT(__builtin_modff(VARYING(float, 2.75f), &whole), 0.75f);
  EXPECT(whole, 2);
}

TEST(complex_numbers) {
  const _Complex float z = __builtin_complex(VARYING(float, 1), 2.0f);
  EXPECT(__real__(z * z), -3);
  EXPECT(__imag__(z * z / z), 2);
  const _Complex double w = __builtin_complex(VARYING(double, 3), 4.0);
  EXPECT(__imag__(w * w), 24);
  EXPECT(__real__(w * w / w), 3);
}

TEST(copies_of_any_length) {
  int from[40], to[40];
  for (int i = 0; i < 40; ++i)
    from[i] = i + id;
  __builtin_memset(to, 0, VARYING(int, sizeof to));
  __builtin_memcpy(to, from, VARYING(int, 80));
  __builtin_memmove(to + 1, to, VARYING(int, 80));
  EXPECT(to[20], id + 19);
  EXPECT(to[21], 0);
}
