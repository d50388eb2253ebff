#pragma once

#include "weft/check/Host.h"

#include <optional>

namespace weft::check {

struct ByteRange {
  uint64_t Start = 0;
  uint64_t End = 0;

  bool overlaps(ByteRange Other) const { return Start < Other.End && Other.Start < End; }
  uint64_t size() const { return End - Start; }
};

inline uint64_t addressOf(const void *Pointer) { return reinterpret_cast<uintptr_t>(Pointer); }

/// From its first byte to its last.
ByteRange hullOf(host::Box Whole);

template <class Function> void forEachRow(host::Box Whole, Function Visit) {
  for (size_t Row = 0; Row < Whole.Size.Rows * Whole.Size.Slices; ++Row)
    Visit(device::rowOf(Whole.Place, Whole.Size, Row));
}

/// A set of addresses. One that is too scattered loses some, so it never holds a byte that was not added.
class ByteRanges {
public:
  ByteRanges() = default;
  explicit ByteRanges(host::Box Whole);

  void add(ByteRange New);
  void add(const ByteRanges &Other);
  void sort();
  /// From the first byte that was added to the last, whatever has been lost.
  ByteRange hull() const { return Hull; }
  bool empty() const { return Ranges.empty(); }

  /// The first bytes that both hold. Requires: both are sorted.
  std::optional<ByteRange> firstInCommon(const ByteRanges &Other) const;

private:
  std::vector<ByteRange> Ranges;
  size_t Sorted = 0; ///< So many at the start of Ranges.
  ByteRange Hull{UINT64_MAX, 0};
  bool IsFull = false;
};

} // namespace weft::check
