// The loops that find a CPU's limits. Each architecture's file defines the functions.
#pragma once

#include <cstddef>

namespace weft::bench {

using Float4 [[gnu::vector_size(16)]] = float;

/// All are aligned as a Float4. A sum that is not A is written past the caches.
void addArrays(const float *A, const float *B, float *Sum, size_t Count);

struct Arithmetic {
  int Lanes;
  void (*Run)();
};

/// The widest multiplyAndAdd that this CPU runs.
Arithmetic widestArithmetic();

/// Those of Native.h.
bool canRunBaselines();

/// Enough independent chains to fill two pipes of any latency up to 6, within 16 registers.
inline constexpr int Chains = 12, Steps = 1 << 20;

template <class Vector> [[gnu::always_inline]] inline void multiplyAndAdd() {
  volatile float Opaque = 0.5f;
  const Vector Factor = Vector{} + Opaque;
  Vector Sums[Chains];
  for (Vector &Sum : Sums)
    Sum = Vector{} + Opaque;
  for (int Step = 0; Step < Steps; ++Step)
#pragma GCC unroll 12
    for (Vector &Sum : Sums)
      Sum = Sum * Factor + Factor;
  for (const Vector &Sum : Sums) {
    [[maybe_unused]] volatile Vector Kept = Sum;
  }
}

} // namespace weft::bench
