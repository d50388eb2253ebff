// These need AVX2 and FMA.
#include "Native.h"

#include <immintrin.h>

#include <algorithm>
#include <cstring>

namespace weft::bench::native {
namespace {

__m256i load(const void *From) { return _mm256_loadu_si256(static_cast<const __m256i *>(From)); }

__m256i widened(const int8_t *From) {
  return _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i *>(From)));
}

__m256i middle(__m256i A, __m256i B, __m256i C) {
  return _mm256_max_epu8(_mm256_min_epu8(A, B), _mm256_min_epu8(_mm256_max_epu8(A, B), C));
}

/// Eight pixels from X + Step on, with the row's ends repeated.
__m256i pixelsAt(const uint8_t *Row, int X, int Step, int Width) {
  if (X + Step >= 0 && X + Step + 8 <= Width)
    return load(Row + 4 * (X + Step));
  return _mm256_permutevar8x32_epi32(load(Row + 4 * X), Step < 0 ? _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6)
                                                                 : _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 7));
}

} // namespace

/// Eight independent sums fill both pipes.
void filter(Part Own, const float *Samples, const float *Taps, int TapCount, float *Filtered, int Count) {
  constexpr int Sums = 8, Block = 8 * Sums;
  for (auto [Step, End] = shareOf(Own, Count / Block); Step < End; ++Step) {
    __m256 Sum[Sums] = {};
    for (int Tap = 0; Tap < TapCount; ++Tap)
#pragma GCC unroll 8
      for (int Each = 0; Each < Sums; ++Each)
        Sum[Each] = _mm256_fmadd_ps(_mm256_set1_ps(Taps[Tap]), _mm256_loadu_ps(Samples + Step * Block + 8 * Each + Tap),
                                    Sum[Each]);
    std::memcpy(Filtered + Step * Block, Sum, sizeof Sum);
  }
}

/// Tiles of 2 x 4 results, by products of pairs of shorts.
void multiply(Part Own, const int8_t *A, const int8_t *B, int *C, int Size) {
  for (auto [Pair, End] = shareOf(Own, Size / 2); Pair < End; ++Pair)
    for (int Column = 0; Column < Size; Column += 4) {
      __m256i Sum[2][4] = {};
      for (int K = 0; K < Size; K += 16)
#pragma GCC unroll 8
        for (int Each = 0; Each < 8; ++Each) {
          const __m256i Products = _mm256_madd_epi16(widened(A + (2 * Pair + Each / 4) * Size + K),
                                                     widened(B + (Column + Each % 4) * Size + K));
          Sum[Each / 4][Each % 4] = _mm256_add_epi32(Sum[Each / 4][Each % 4], Products);
        }
      for (int Row = 0; Row < 2; ++Row) {
        const __m256i Halves =
            _mm256_hadd_epi32(_mm256_hadd_epi32(Sum[Row][0], Sum[Row][1]), _mm256_hadd_epi32(Sum[Row][2], Sum[Row][3]));
        _mm_storeu_si128(reinterpret_cast<__m128i *>(C + (2 * Pair + Row) * Size + Column),
                         _mm_add_epi32(_mm256_castsi256_si128(Halves), _mm256_extracti128_si256(Halves, 1)));
      }
    }
}

/// All four channels of eight pixels at once, in bytes.
void median(Part Own, const uint8_t *Noisy, uint8_t *Clean, int Width, int Height) {
  for (auto [Y, End] = shareOf(Own, Height); Y < End; ++Y)
    for (int X = 0; X < Width; X += 8) {
      __m256i HighestLow = _mm256_setzero_si256(), LowestHigh = _mm256_set1_epi8(-1), Middles[3];
#pragma GCC unroll 3
      for (int Row = 0; Row < 3; ++Row) {
        const uint8_t *Line = Noisy + 4 * Width * std::clamp(Y + Row - 1, 0, Height - 1);
        const __m256i A = pixelsAt(Line, X, -1, Width), B = load(Line + 4 * X), C = pixelsAt(Line, X, 1, Width);
        HighestLow = _mm256_max_epu8(HighestLow, _mm256_min_epu8(_mm256_min_epu8(A, B), C));
        LowestHigh = _mm256_min_epu8(LowestHigh, _mm256_max_epu8(_mm256_max_epu8(A, B), C));
        Middles[Row] = middle(A, B, C);
      }
      _mm256_storeu_si256(reinterpret_cast<__m256i *>(Clean + 4 * (Y * Width + X)),
                          middle(HighestLow, middle(Middles[0], Middles[1], Middles[2]), LowestHigh));
    }
}

} // namespace weft::bench::native
