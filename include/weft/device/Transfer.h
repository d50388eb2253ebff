// Copies and fills, in parallel where they are large.
#pragma once

#include "weft/device/Team.h"

#include <cstddef>
#include <span>

namespace weft::device {

/// The size of a box of memory.
struct Extent {
  size_t RowBytes = 0;
  size_t Rows = 1;
  size_t Slices = 1;

  size_t bytes() const { return RowBytes * Rows * Slices; }
  bool operator==(const Extent &) const = default;
};

/// Where a box lies. A pitch matters only if there are several rows or slices.
struct Strided {
  std::byte *Start = nullptr;
  size_t RowPitch = 0;
  size_t SlicePitch = 0;
};

/// Rows are counted through all slices.
inline std::byte *rowOf(Strided Box, Extent Size, size_t Row) {
  return Row == 0 ? Box.Start : Box.Start + Row / Size.Rows * Box.SlicePitch + Row % Size.Rows * Box.RowPitch;
}

/// Whether two boxes have a byte in common.
bool overlap(Strided First, Extent FirstSize, Strided Second, Extent SecondSize);

inline constexpr size_t MaxPatternBytes = 128;

/// About how long one thread takes to move that many bytes.
constexpr uint64_t transferNanoseconds(size_t Bytes) { return Bytes / 16; }

/// The boxes are the same or do not overlap.
void copy(const Team &Workers, Strided Target, Strided Source, Extent Size);

/// A row holds a whole number of patterns.
void fill(const Team &Workers, Strided Target, Extent Size, std::span<const std::byte> Pattern);

} // namespace weft::device
