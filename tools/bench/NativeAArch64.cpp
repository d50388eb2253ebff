// These need only NEON.
#include "Native.h"

#include <arm_neon.h>

#include <algorithm>
#include <cstring>

namespace weft::bench::native {
namespace {

uint8x16_t middle(uint8x16_t A, uint8x16_t B, uint8x16_t C) {
  return vmaxq_u8(vminq_u8(A, B), vminq_u8(vmaxq_u8(A, B), C));
}

/// Four pixels from X + Step on, with the row's ends repeated.
uint8x16_t pixelsAt(const uint8_t *Row, int X, int Step, int Width) {
  if (X + Step >= 0 && X + Step + 4 <= Width)
    return vld1q_u8(Row + 4 * (X + Step));
  const uint32x4_t Own = vreinterpretq_u32_u8(vld1q_u8(Row + 4 * X));
  return vreinterpretq_u8_u32(Step < 0 ? __builtin_shufflevector(Own, Own, 0, 0, 1, 2)
                                       : __builtin_shufflevector(Own, Own, 1, 2, 3, 3));
}

} // namespace

/// Sixteen independent sums fill four pipes.
void filter(Part Own, const float *Samples, const float *Taps, int TapCount, float *Filtered, int Count) {
  constexpr int Sums = 16, Block = 4 * Sums;
  for (auto [Step, End] = shareOf(Own, Count / Block); Step < End; ++Step) {
    float32x4_t Sum[Sums] = {};
    for (int Tap = 0; Tap < TapCount; ++Tap)
#pragma GCC unroll 16
      for (int Each = 0; Each < Sums; ++Each)
        Sum[Each] = vfmaq_n_f32(Sum[Each], vld1q_f32(Samples + Step * Block + 4 * Each + Tap), Taps[Tap]);
    std::memcpy(Filtered + Step * Block, Sum, sizeof Sum);
  }
}

/// Tiles of 2 x 4 results, by widening products that are summed in pairs.
void multiply(Part Own, const int8_t *A, const int8_t *B, int *C, int Size) {
  for (auto [Pair, End] = shareOf(Own, Size / 2); Pair < End; ++Pair)
    for (int Column = 0; Column < Size; Column += 4) {
      int32x4_t Sum[8] = {};
      for (int K = 0; K < Size; K += 16)
#pragma GCC unroll 8
        for (int Each = 0; Each < 8; ++Each) {
          const int8x16_t Left = vld1q_s8(A + (2 * Pair + Each / 4) * Size + K);
          const int8x16_t Right = vld1q_s8(B + (Column + Each % 4) * Size + K);
          Sum[Each] = vpadalq_s16(vpadalq_s16(Sum[Each], vmull_s8(vget_low_s8(Left), vget_low_s8(Right))),
                                  vmull_high_s8(Left, Right));
        }
      for (int Each = 0; Each < 8; ++Each)
        C[(2 * Pair + Each / 4) * Size + Column + Each % 4] = vaddvq_s32(Sum[Each]);
    }
}

/// All four channels of four pixels at once, in bytes.
void median(Part Own, const uint8_t *Noisy, uint8_t *Clean, int Width, int Height) {
  for (auto [Y, End] = shareOf(Own, Height); Y < End; ++Y)
    for (int X = 0; X < Width; X += 4) {
      uint8x16_t HighestLow = vdupq_n_u8(0), LowestHigh = vdupq_n_u8(0xff), Middles[3];
#pragma GCC unroll 3
      for (int Row = 0; Row < 3; ++Row) {
        const uint8_t *Line = Noisy + 4 * Width * std::clamp(Y + Row - 1, 0, Height - 1);
        const uint8x16_t A = pixelsAt(Line, X, -1, Width), B = vld1q_u8(Line + 4 * X), C = pixelsAt(Line, X, 1, Width);
        HighestLow = vmaxq_u8(HighestLow, vminq_u8(vminq_u8(A, B), C));
        LowestHigh = vminq_u8(LowestHigh, vmaxq_u8(vmaxq_u8(A, B), C));
        Middles[Row] = middle(A, B, C);
      }
      vst1q_u8(Clean + 4 * (Y * Width + X), middle(HighestLow, middle(Middles[0], Middles[1], Middles[2]), LowestHigh));
    }
}

} // namespace weft::bench::native
