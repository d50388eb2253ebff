#include "Peak.h"

#include <xmmintrin.h>

namespace weft::bench {
namespace {

using Float8 [[gnu::vector_size(32)]] = float;
using Float16 [[gnu::vector_size(64)]] = float;
void multiplyAndAdd4() { multiplyAndAdd<Float4>(); }
[[gnu::target("avx2,fma")]] void multiplyAndAdd8() { multiplyAndAdd<Float8>(); }
[[gnu::target("avx512f")]] void multiplyAndAdd16() { multiplyAndAdd<Float16>(); }

} // namespace

void addArrays(const float *A, const float *B, float *Sum, size_t Count) {
  const bool InPlace = Sum == A;
#pragma GCC unroll 4
  for (size_t I = 0; I < Count; I += 4)
    if (const __m128 Four = _mm_load_ps(A + I) + _mm_load_ps(B + I); InPlace)
      _mm_store_ps(Sum + I, Four);
    else
      _mm_stream_ps(Sum + I, Four);
  _mm_sfence();
}

Arithmetic widestArithmetic() {
  if (__builtin_cpu_supports("avx512f"))
    return {16, multiplyAndAdd16};
  return canRunBaselines() ? Arithmetic{8, multiplyAndAdd8} : Arithmetic{4, multiplyAndAdd4};
}

bool canRunBaselines() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

} // namespace weft::bench
