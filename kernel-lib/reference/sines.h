// Sines, cosines and tangents, of radians and of half turns.
#pragma once

#include "wide.h"

// A whole number of quarter turns, of which only the low two bits count, and up to pi / 4 more or less.
typedef struct {
  ulong quarters;
  wide rest;
} reduced_angle;

// The binary digits of 2 / pi, from 64 places before the point.
static constant ulong two_over_pi[] = {0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
                                       0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
                                       0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
                                       0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
                                       0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

INLINE ulong digits_from(uint place) {
  return two_over_pi[place / 64] << place % 64 | two_over_pi[place / 64 + 1] >> 1 >> (63 - place % 64);
}

// Payne and Hanek, "Radian reduction for trigonometric functions" (1983). Earlier digits of 2 / pi than these 192 would
// only add whole turns.
static reduced_angle reduce_huge(double a) {
  const ulong digits = (as_ulong(a) & ~0ul >> 12) | 1ul << 52;
  const uint place = (uint)(as_ulong(a) >> 52) - 1075 - 2 + 64;
  const ulong middle = digits_from(place + 64), carried = mul_hi(digits, digits_from(place + 128));
  const ulong low = digits * middle + carried;
  const ulong high = digits * digits_from(place) + mul_hi(digits, middle) + (low < carried);

  // Two bits of `high` stand before the point.
  const ulong quarters = (high + (1ul << 61)) >> 62;
  const long rest = high - (quarters << 62);
  wide turns = sum((rest >> 16) * 0x1p-46, (long)((rest & 0xffff) << 32 | low >> 32) * 0x1p-94);
  turns = plus(turns, widen((long)(low & 0xffffffff) * 0x1p-126));
  return (reduced_angle){quarters, times(turns, scaled(PI, 0.5))};
}

// Takes no negative number. The first three parts of pi / 2 have 33 bits, so their products are exact.
static reduced_angle reduce_radians(double a) {
  if (UNLIKELY(a > 0x1p20 && is_finite(a)))
    return reduce_huge(a);
  double n = NEAREST(a * M_2_PI);
  wide rest = sum(a - n * 0x1.921fb544p+0, n * -0x1.0b4611a6p-34);
  return (reduced_angle){low_bits(n), minus(rest, pair(n * 0x1.3198a2ep-69, n * 0x1.b839a252049c1p-104))};
}

static reduced_angle reduce_half_turns(double a) {
  double turn = a - 2 * NEAREST(a / 2), n = NEAREST(2 * turn);
  return (reduced_angle){low_bits(n), times(widen(turn - n / 2), PI)};
}

// The sine of the angle plus so many quarter turns. Near zero, both series are first (1 + z (second + z rest)).
static wide sine_of(reduced_angle angle, ulong more_quarters) {
  const ulong quarters = angle.quarters + more_quarters;
  wide square = times(angle.rest, angle.rest);
  double z = square.head, odd = -1.0 / 39916800, even = -1.0 / 3628800;
#if PRECISION == 64
  odd += z * (1.0 / 6227020800 + z * (-1.0 / 1307674368000 + z * (1.0 / 355687428096000)));
  even += z * (1.0 / 479001600 + z * (-1.0 / 87178291200 + z * (1.0 / 20922789888000)));
#endif
  odd = 1.0 / 120 + z * (-1.0 / 5040 + z * (1.0 / 362880 + z * odd));
  even = 1.0 / 24 + z * (-1.0 / 720 + z * (1.0 / 40320 + z * even));
  const bool is_cosine = quarters & 1;
  wide first = either(is_cosine, widen(1), angle.rest), second = scaled(either(is_cosine, widen(1), ONE_THIRD), -0.5);
  wide size = plus(first, times(times(first, square), plus(second, widen(z * (is_cosine ? even : odd)))));
  return scaled(size, quarters & 2 ? -1 : 1);
}

// The result of an odd function for x, from that for its magnitude.
INLINE double odd_in(double x, wide result) { return has_sign(x) ? -rounded(result) : rounded(result); }

BUILTIN real reference_sin(real x) {
  double result = odd_in(x, sine_of(reduce_radians(ABS(x)), 0));
  return is_tiny(x) ? x : result;
}

BUILTIN real reference_cos(real x) { return rounded(sine_of(reduce_radians(ABS(x)), 1)); }

BUILTIN real reference_tan(real x) {
  reduced_angle angle = reduce_radians(ABS(x));
  double result = odd_in(x, over(sine_of(angle, 0), sine_of(angle, 1)));
  return is_tiny(x) ? x : result;
}

// The same as sine_of, where every zero is +0.
INLINE wide sine_of_half_turns(double a, ulong more_quarters) {
  wide result = sine_of(reduce_half_turns(a), more_quarters);
  return (wide){result.head + 0, result.tail};
}

BUILTIN real reference_sinpi(real x) {
  double result = odd_in(x, sine_of_half_turns(ABS(x), 0));
  return is_tiny(x) ? first_term(x, PI) : result;
}

BUILTIN real reference_cospi(real x) { return rounded(sine_of_half_turns(ABS(x), 1)); }

BUILTIN real reference_tanpi(real x) {
  double result = odd_in(x, over(sine_of_half_turns(ABS(x), 0), sine_of_half_turns(ABS(x), 1)));
  return is_tiny(x) ? first_term(x, PI) : result;
}
