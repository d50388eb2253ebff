// The sRGB transfer function and its inverse. Square roots leave so smooth a rest that a short polynomial does for
// `pow`. Both were fitted by least squares on the relative error at Chebyshev points, and are exact at 1.
#pragma once

#include "overloads.h"

// From 0..255 to 0..1, within 1e-6 of the exact value, relatively.
HELPER float3 srgb_to_linear(float3 level) {
#pragma OPENCL FP_CONTRACT ON
  const float3 base = (level - 255) * (1 / (255 * 1.055f)) + 1;
  const float3 d = __builtin_elementwise_sqrt(base) - 1;
  float3 p = -0.180223857f * d - 0.371620949f;
  p = p * d - 0.355418194f;
  p = p * d - 0.159249787f;
  p = p * d - 0.0644169145f;
  p = p * d + 0.0250310331f;
  p = p * d - 0.0804977388f;
  p = p * d + 0.799987814f;
  const float3 base_to_the_two_fifths = p * d + 1;
  return level <= 0.04045f * 255 ? level * (1 / (255 * 12.92f)) : base * base * base_to_the_two_fifths;
}

// Within 0.01 of a level, for values from 0 to 1.
HELPER float3 linear_to_srgb(float3 value) {
#pragma OPENCL FP_CONTRACT ON
  const float3 d = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(value)) - 1;
  float3 p = -0.0847426628f * d - 0.0836297527f;
  p = p * d - 0.122843523f;
  p = p * d + 0.572764174f;
  p = p * d + 1.75731019f;
  return value < 0.0031308f ? 12.92f * value : p * d + 1;
}
