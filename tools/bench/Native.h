// Some workloads as an expert would write them for a CPU. Each function does one of several equal parts of the work.
#pragma once

#include <cstdint>
#include <utility>

namespace weft::bench::native {

struct Part {
  int Index;
  int Count;
};

/// A part's share of so many steps.
inline std::pair<int, int> shareOf(Part Own, int Steps) {
  return {Steps * Own.Index / Own.Count, Steps * (Own.Index + 1) / Own.Count};
}

/// Count is a multiple of 64.
void filter(Part Own, const float *Samples, const float *Taps, int TapCount, float *Filtered, int Count);

/// C = A * transpose(B), all square. Size is a multiple of 16.
void multiply(Part Own, const int8_t *A, const int8_t *B, int *C, int Size);

/// Of each 3 x 3 neighbourhood of an RGBA image. Width is a multiple of 8.
void median(Part Own, const uint8_t *Noisy, uint8_t *Clean, int Width, int Height);

} // namespace weft::bench::native
