// RUN: each-width run-kernels %s 1021/30
#include "../expect.h"

// Each pair of the extremes, then random bits of every length.
#define OPERAND(T, CHOICE, SEED)                                                                                       \
  (T)(id >= 512          ? (T)scramble(SEED) >> scramble(~(SEED)) % BITS(T)                                            \
      : (CHOICE) % 8 < 3 ? (ulong)SMALLEST(T) + (CHOICE) % 8                                                           \
      : (CHOICE) % 8 < 5 ? (ulong)LARGEST(T) - (CHOICE) % 2                                                            \
                         : (ulong)((CHOICE) % 8 - 6))
#define SATURATED(T, X) ((X) > LARGEST(T) ? LARGEST(T) : (X) < SMALLEST(T) ? SMALLEST(T) : (X))

// Up to 32 bits, arithmetic on longs gives the exact result.
#define CHECK_AGAINST_LONG(T, PRODUCT)                                                                                 \
  {                                                                                                                    \
    const T x = OPERAND(T, id, id), y = OPERAND(T, id / 8, id + 9000), z = OPERAND(T, id / 64, id + 5000);             \
    const long a = x, b = y;                                                                                           \
    EXPECT(abs(x), a < 0 ? -a : a);                                                                                    \
    EXPECT(abs_diff(x, y), a < b ? b - a : a - b);                                                                     \
    EXPECT(add_sat(x, y), SATURATED(T, a + b));                                                                        \
    EXPECT(sub_sat(x, y), SATURATED(T, a - b));                                                                        \
    EXPECT(hadd(x, y), (a + b) >> 1);                                                                                  \
    EXPECT(rhadd(x, y), (a + b + 1) >> 1);                                                                             \
    EXPECT(min(x, y), a < b ? a : b);                                                                                  \
    EXPECT(max(x, y), a < b ? b : a);                                                                                  \
    EXPECT(mul_hi(x, y), (PRODUCT)x * y >> BITS(T));                                                                   \
    EXPECT(mad_hi(x, y, z), ((PRODUCT)x * y >> BITS(T)) + z);                                                          \
    EXPECT(mad_sat(x, y, z), SATURATED(T, (PRODUCT)x * y + z));                                                        \
  }
TEST(arithmetic){CHECK_AGAINST_LONG(char, long) CHECK_AGAINST_LONG(uchar, long) CHECK_AGAINST_LONG(short, long)
                     CHECK_AGAINST_LONG(ushort, long) CHECK_AGAINST_LONG(int, long) CHECK_AGAINST_LONG(uint, ulong)}

#define CHECK_BITS(T)                                                                                                  \
  {                                                                                                                    \
    const T x = OPERAND(T, id, id);                                                                                    \
    int ones = 0, leading = BITS(T), trailing = BITS(T);                                                               \
    ulong rotated = 0;                                                                                                 \
    for (int i = 0; i < counting[BITS(T)]; ++i) {                                                                      \
      const int bit = x >> i & 1;                                                                                      \
      leading = bit ? BITS(T) - 1 - i : leading;                                                                       \
      trailing = bit && !ones ? i : trailing;                                                                          \
      ones += bit;                                                                                                     \
      rotated |= (ulong)bit << (i + id) % BITS(T);                                                                     \
    }                                                                                                                  \
    EXPECT(popcount(x), ones);                                                                                         \
    EXPECT(clz(x), leading);                                                                                           \
    EXPECT(ctz(x), trailing);                                                                                          \
    EXPECT(rotate(x, (T)id), rotated);                                                                                 \
  }
TEST(bits){CHECK_BITS(char) CHECK_BITS(ushort) CHECK_BITS(int) CHECK_BITS(ulong)}

TEST(longs) {
  EXPECT(mul_hi(VARYING(ulong, ULONG_MAX), ULONG_MAX), ULONG_MAX - 1);
  EXPECT(mul_hi(VARYING(ulong, 0x123456789ABCDEF0), 0xFEDCBA9876543210ul), 0x121FA00AD77D7422);
  EXPECT(mul_hi(VARYING(long, LONG_MIN), LONG_MIN), 1l << 62);
  EXPECT(mul_hi(VARYING(long, -1), 1l), -1);
  EXPECT(mad_hi(VARYING(long, LONG_MAX), -2l, 5l), 4);
  EXPECT(mad_sat(VARYING(long, 1l << 62), 2l, -1l), LONG_MAX);
  EXPECT(mad_sat(VARYING(long, 1l << 62), 3l, LONG_MIN), 1l << 62);
  EXPECT(mad_sat(VARYING(long, 1l << 62), -2l, -1l), LONG_MIN);
  EXPECT(mad_sat(VARYING(long, -3), 4l, 5l), -7);
  EXPECT(mad_sat(VARYING(ulong, 1ul << 32), 1ul << 32, 0ul), ULONG_MAX);
  EXPECT(mad_sat(VARYING(ulong, 1ul << 32), 1ul << 31, 7ul), (1ul << 63) + 7);
  EXPECT(abs(VARYING(long, LONG_MIN)), 1ul << 63);
  EXPECT(abs_diff(VARYING(long, LONG_MIN), LONG_MAX), ULONG_MAX);
  EXPECT(add_sat(VARYING(long, LONG_MIN), -1l), LONG_MIN);
  EXPECT(sub_sat(VARYING(ulong, 3), 4ul), 0);
  EXPECT(rhadd(VARYING(ulong, ULONG_MAX), ULONG_MAX - 1), ULONG_MAX);
}

TEST(vectors) {
  EXPECT(clamp(VARYING(short3, -9, 2, 9), (short)-4, (short)4), -4, 2, 4);
  EXPECT(max(VARYING(uchar2, 200, 3), (uchar)100), 200, 100);
  EXPECT(mul_hi(VARYING(int3, -1, 1 << 30, 0), (int3)8), -1, 2, 0);
  EXPECT(rotate(VARYING(uchar4, 0x81), (uchar4)(0, 1, 9, 255)), 0x81, 3, 3, 0xC0);
  EXPECT(upsample(VARYING(char2, -2, 1), (uchar2)(0x80, 0xFF)), -384, 511);
  EXPECT(upsample(VARYING(int, -1), 5u), 0xFFFFFFFF00000005);
  EXPECT(mul24(VARYING(int2, -0x800000, 0x7FFFFF), (int2)0x7FFFFF), 0x800000, 0xFF000001);
  EXPECT(mad24(VARYING(uint, 0xFFFFFF), 0x100u, 0x101u), 1);
}
