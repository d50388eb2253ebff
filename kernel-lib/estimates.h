// Estimates of 1 / x and 1 / sqrt(x) that are good to 11 bits on every CPU.
#pragma once

#include "intrinsics.h"

#define ESTIMATE static inline __attribute__((always_inline, unused))

ESTIMATE float estimate_step(float a, float b, float c) {
  return weft_has_fma() ? __builtin_elementwise_fma(a, b, c) : a * b + c;
}

// The bound replaces the NaN that zero and infinity give.
ESTIMATE float corrected(float estimate, float correction) {
  return estimate * (correction > 0.5f ? correction : 0.5f);
}

// These take one step of Newton's method, which doubles the bits.
ESTIMATE float refined_rsqrt(float x, float estimate) {
  return corrected(estimate, estimate_step(x * estimate, -0.5f * estimate, 1.5f));
}

ESTIMATE float refined_reciprocal(float x, float estimate) {
  return corrected(estimate, estimate_step(-x, estimate, 2));
}

ESTIMATE float rsqrt_estimate(float x) {
  float estimate = weft_rsqrt_estimate(x);
  return weft_coarse_estimates() ? refined_rsqrt(x, estimate) : estimate;
}

ESTIMATE float reciprocal_estimate(float x) {
  float estimate = weft_reciprocal_estimate(x);
  return weft_coarse_estimates() ? refined_reciprocal(x, estimate) : estimate;
}
