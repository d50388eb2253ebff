// Numbers with more digits than `real`, which is float or double by PRECISION. For float that is one double. For double
// it is the sum of two, good to about 75 bits: Dekker, "A floating-point technique for extending the available
// precision" (1971).
#pragma once

#include "overloads.h"

#if PRECISION == 32
#define real float
#define BY_PRECISION(FLOAT, DOUBLE) FLOAT
#else
#define real double
#define BY_PRECISION(FLOAT, DOUBLE) DOUBLE
#endif

#define INLINE static inline __attribute__((always_inline, unused))

#define ABS __builtin_elementwise_abs
#define FLOOR __builtin_elementwise_floor
#define NEAREST __builtin_elementwise_roundeven
#define WITH_SIGN_OF(X, SIGN) __builtin_elementwise_copysign((double)(X), (double)(SIGN))

// Where the head is not finite, the tail means nothing.
typedef struct {
  double head, tail;
} wide;

INLINE wide widen(double x) { return (wide){x, 0}; }
INLINE wide pair(double head, double tail) { return BY_PRECISION(widen(head + tail), ((wide){head, tail})); }

#define PI pair(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53)
#define ONE_OVER_PI pair(0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56)
#define ONE_THIRD pair(0x1.5555555555555p-2, 0x1.5555555555555p-56)

INLINE bool is_finite(double x) { return ABS(x) < INFINITY; }
INLINE bool is_whole(double x) { return NEAREST(x) == x; }
INLINE bool has_sign(double x) { return as_long(x) < 0; }

// These keep a NaN in x.
INLINE double at_most(double x, double limit) { return limit < x ? limit : x; }
INLINE double at_least(double x, double limit) { return limit > x ? limit : x; }

// The low bits of a small whole number, in two's complement.
INLINE ulong low_bits(double whole) { return as_ulong(whole + 0x1.8p52); }

// Takes a whole number from -1022 to 1023.
INLINE double two_to(double n) { return as_double(low_bits(n + 1023) << 52); }

INLINE wide either(bool first, wide a, wide b) { return (wide){first ? a.head : b.head, first ? a.tail : b.tail}; }

// Takes a power of two, its negative or zero.
INLINE wide scaled(wide a, double factor) { return (wide){a.head * factor, BY_PRECISION(0, a.tail * factor)}; }

#if PRECISION == 32

INLINE double rounded(wide a) { return a.head; }
INLINE wide sum(double a, double b) { return widen(a + b); }
INLINE wide product(double a, double b) { return widen(a * b); }
INLINE wide plus(wide a, wide b) { return widen(a.head + b.head); }
INLINE wide times(wide a, wide b) { return widen(a.head * b.head); }
INLINE wide over(wide a, wide b) { return widen(a.head / b.head); }
INLINE wide root(wide a) { return widen(__builtin_elementwise_sqrt(a.head)); }

#else

// Keeps an infinity, and the sign of a zero.
INLINE double rounded(wide a) { return is_finite(a.tail) && a.tail != 0 ? a.head + a.tail : a.head; }

INLINE wide sum(double a, double b) {
  double head = a + b, b_part = head - a;
  return (wide){head, (a - (head - b_part)) + (b - b_part)};
}

INLINE wide product(double a, double b) {
  const ulong upper = ~0ul << 27;
  double a1 = as_double(as_ulong(a) & upper), a2 = a - a1, b1 = as_double(as_ulong(b) & upper), b2 = b - b1;
  return (wide){a * b, a1 * b1 - a * b + a1 * b2 + a2 * b1 + a2 * b2};
}

// Takes only finite numbers.
INLINE wide plus(wide a, wide b) {
  wide heads = sum(a.head, b.head);
  double rest = heads.tail + (a.tail + b.tail), head = heads.head + rest;
  return (wide){head, rest - (head - heads.head)};
}

INLINE wide times(wide a, wide b) {
  wide heads = product(a.head, b.head);
  return (wide){heads.head, heads.tail + (a.head * b.tail + a.tail * b.head)};
}

// a - b c, where that is nearly zero.
INLINE double residue(wide a, double b, double c) {
  wide back = product(b, c);
  return a.head - back.head - back.tail + a.tail;
}

INLINE wide over(wide a, wide b) {
  double head = a.head / b.head;
  return (wide){head, (residue(a, head, b.head) - head * b.tail) / b.head};
}

INLINE wide root(wide a) {
  double head = __builtin_elementwise_sqrt(a.head);
  return (wide){head, residue(a, head, head) / (head == 0 ? 1 : 2 * head)};
}

#endif

INLINE wide minus(wide a, wide b) { return plus(a, (wide){-b.head, -b.tail}); }

// Below this, an odd function is its first term.
INLINE bool is_tiny(double x) { return ABS(x) < 0x1p-40; }

// That term. The scaling keeps the tail of the product from underflowing.
INLINE double first_term(double x, wide slope) { return rounded(times(widen(x * 0x1p200), slope)) * 0x1p-200; }
