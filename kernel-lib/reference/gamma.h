// tgamma and lgamma on double, by Stirling's series.
#pragma once

#include "powers.h"
#include "sines.h"

#define STIRLING_START 16
// Below this, the reflection formula takes the place of many steps.
#define REFLECTION_START -32

INLINE wide precise_log(wide x) { return logarithm(factor(x), true); }

// lgamma(z) by DLMF 5.11.1, in an order that overflows no earlier than the result.
static wide stirling(wide z) {
  double u = 1 / z.head, v = u * u;
  double p = 1.0 / 1188 - v * (691.0 / 360360 - v * (1.0 / 156 - v * (3617.0 / 122400 - v * (43867.0 / 244188))));
  p = 1.0 / 360 - v * (1.0 / 1260 - v * (1.0 / 1680 - v * p));
  // (log(2 pi) - 1) / 2 + 1 / (12 z) - ...
  wide small = plus(pair(0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56), over(scaled(ONE_THIRD, 0.25), z));
  return plus(times(minus(z, widen(0.5)), minus(precise_log(z), widen(1))), minus(small, widen(u * v * p)));
}

// The gamma function as exp(logarithm) / divisor.
typedef struct {
  wide logarithm, divisor;
} gamma_parts;

static gamma_parts split_gamma(double x) {
  const bool reflects = x < REFLECTION_START;
  wide z = widen(reflects ? -x : x), divisor = widen(1);
  for (; z.head < STIRLING_START; z = plus(z, widen(1)))
    divisor = times(divisor, z);
  if (UNLIKELY(reflects))
    divisor = times(times(widen(x), ONE_OVER_PI), sine_of_half_turns(-x, 0));
  return (gamma_parts){scaled(stirling(z), reflects ? -1 : 1), divisor};
}

BUILTIN double reference_tgamma(double x) {
  gamma_parts parts = split_gamma(x);
  factored power = exponential(parts.logarithm);
  double result = with_exponent(over(fraction_of(power), parts.divisor), power.exponent);
  return x > 200 ? INFINITY : x < 0 && is_whole(x) ? NAN : result;
}

// The zeros of lgamma from -2.457 down to the last that a double comes close to. Each is the sum of a row and of the
// nearest whole number: -2, -3, -3, -4, -4 and so on.
static constant double negative_zeros[][3] = {
    {-0x1.d3fe4b007c361p-2, 0x1.541360cea0e60p-56, -0x1.c4b0cd201366ap-110},
    {0x1.025f7af2137fap-2, -0x1.7995a4b4641ebp-56, 0x1.40b4ff4b7d607p-112},
    {-0x1.260dbc9e59af8p-3, 0x1.1d065994b0991p-58, 0x1.9abab3480539fp-112},
    {0x1.6e3aae0f406bdp-5, 0x1.e5753daddb926p-61, 0x1.e6fadbbc171a6p-115},
    {-0x1.4273c2ccac062p-5, 0x1.e307a790f3f77p-59, -0x1.582f7fad7d23ep-113},
    {0x1.1510b222a0657p-7, 0x1.e5eab7f12cef6p-61, -0x1.d7d78125286f8p-120},
    {-0x1.0d4afe16db219p-7, -0x1.498adcb2a729cp-61, 0x1.33950fbcf2b02p-116},
    {0x1.6d0a6e0bf2a09p-10, -0x1.4ed62cbd31ee0p-64, 0x1.c701c6885174ap-118},
    {-0x1.6b25897c8ced8p-10, -0x1.f0b65b458e173p-66, 0x1.e54ea5b2fcc38p-122},
    {0x1.a044a3c880185p-13, 0x1.d949a3dc02de1p-68, -0x1.00c028eea050cp-122},
    {-0x1.9fef6ff0f5be9p-13, 0x1.be919233c3eaap-67, 0x1.b33c6b4e9ac81p-121},
    {0x1.a01fa98c3c356p-16, 0x1.7d4add4f3562dp-72, 0x1.77c832e0eb42cp-128},
    {-0x1.a01459fc9f60dp-16, 0x1.30c4f8c4dea26p-70, 0x1.8835ac7277f7cp-124},
    {0x1.71ded0bf801bdp-19, -0x1.3a55d249679f9p-74, 0x1.fdef1807e3088p-128},
    {-0x1.71dda3ec36b6cp-19, -0x1.0ffb70d477adfp-74, 0x1.2f613a1629175p-128},
    {0x1.27e50808cbe75p-22, 0x1.1885afab83963p-76, -0x1.75b799e8b87e7p-131},
    {-0x1.27e4eee649ed1p-22, -0x1.d95e15441e031p-76, 0x1.e491bae55b5e1p-130},
    {0x1.ae64583932495p-26, -0x1.a55b7a31a0b4ap-81, 0x1.ba7f9d0c06accp-136},
    {-0x1.ae6454c576597p-26, 0x1.90015bf1b415cp-80, 0x1.bffc8cf9edff7p-134},
    {0x1.1eed8f18f0438p-29, -0x1.acc3d3c978bd8p-84, -0x1.ce462145af7e8p-139},
    {-0x1.1eed8ee62acf8p-29, -0x1.e04a1e70f241cp-85, 0x1.5314f98f4dcdep-141},
    {0x1.6124613d00d0bp-33, 0x1.001c54155b96cp-87, -0x1.219a2a23a5cb8p-141},
    {-0x1.612461380cd08p-33, 0x1.17237e0e47fbdp-87, 0x1.0bd47cca74b3ep-141},
    {0x1.93974a8c3cf6cp-37, -0x1.f04e88bb6e247p-91, -0x1.1fd8b645e5cf7p-146},
    {-0x1.93974a8bd29cfp-37, 0x1.09d47384560edp-91, 0x1.fc3150bd061a2p-145},
    {0x1.ae7f3e733f622p-41, -0x1.81b8fc4e9b9acp-95, 0x1.b0e11f41c9c8dp-151},
    {-0x1.ae7f3e7337a1dp-41, 0x1.ef83d0b08e728p-95, -0x1.7120e89f81c7fp-149},
    {0x1.ae7f3e733bc16p-45, -0x1.2e72e4d113627p-100, 0x1.82f66b716f97dp-154},
    {-0x1.ae7f3e733b428p-45, -0x1.25fc9dc8f8bbep-99, -0x1.f45affe1e37d6p-153},
};

// Near a zero the usual way would cancel, so this computes lgamma(x) - lgamma(zero), with every term in proportion to
// the distance between the two. It steps both up to where the digamma function midway gives the difference.
static double lgamma_near_zero(double x) {
  const double whole = NEAREST(x);
  wide offset = widen(0), distance = widen(x - whole);
  if (x < 0) {
    const constant double *zero = negative_zeros[(int)(-2 * whole) - 4 - (x > whole)];
    offset = pair(zero[0], zero[1]);
    distance = minus(minus(sum(x - whole, -zero[0]), widen(zero[1])), widen(zero[2]));
  }
  const double far = 256;
  wide excess = widen(0);
  for (double step = whole; step < far; ++step) {
    wide share = over(distance, plus(widen(step), offset));
    excess = plus(plus(excess, share), times(excess, share));
  }
  // DLMF 5.11.2, and the next term of the midpoint rule.
  wide midway = plus(plus(widen(far), offset), scaled(distance, 0.5));
  double u = 1 / midway.head, v = u * u;
  double bend = distance.head * distance.head / 24 * v * (1 + u + v / 2);
  wide slope = minus(precise_log(midway), sum(u / 2, v * (1.0 / 12 - v * (1.0 / 120 - v / 252)) + bend));
  return rounded(minus(times(distance, slope), log_near_one(excess, true)));
}

BUILTIN double reference_lgamma(double x) {
  gamma_parts parts = split_gamma(x);
  wide size = scaled(parts.divisor, parts.divisor.head < 0 ? -1 : 1);
  double result = rounded(minus(parts.logarithm, precise_log(size)));
  if (x == 1 || x == 2)
    return 0;
  if ((x <= 0 && is_whole(x)) || (x > 0 && !is_finite(result)))
    return INFINITY;
  if (UNLIKELY(ABS(result) < 0x1p-8 && x > -16.5))
    return lgamma_near_zero(x);
  return result;
}
