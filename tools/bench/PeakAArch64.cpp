#include "Peak.h"

#include <arm_neon.h>

namespace weft::bench {

/// These cores notice a stream of whole lines by themselves, and write it past the caches.
void addArrays(const float *A, const float *B, float *Sum, size_t Count) {
#pragma GCC unroll 4
  for (size_t I = 0; I < Count; I += 4)
    vst1q_f32(Sum + I, vld1q_f32(A + I) + vld1q_f32(B + I));
}

Arithmetic widestArithmetic() {
  return {4, [] { multiplyAndAdd<Float4>(); }};
}

bool canRunBaselines() { return true; }

} // namespace weft::bench
