// The usual case of tracking: consecutive work-items make plain accesses to consecutive granules.
#pragma once

#include <cstdint>

namespace weft::check {

inline constexpr unsigned HashBits = 12;

/// For a word, or a vector of words. A single byte stays as it is.
template <class Word> [[gnu::always_inline]] inline void hashInPlace(Word &Value) {
  const Word Mixed = (Value & UINT32_MAX) * 0x9e3779b9U + (Value >> 32U) * 0x85ebca6bU;
  Value = Value >> 8U == 0 ? Value : (Mixed & UINT32_MAX) >> (32 - HashBits);
}

struct DenseRun {
  unsigned Count;
  uint64_t *Own;         ///< The cells of the accesses' own kind.
  const uint64_t *Other; ///< Those of the other plain kind, or null.
  const int64_t *Values; ///< What a write stores; null for a read.
  uint64_t FirstStamp;
  uint64_t Base, GroupStart, EpochsBefore, SeveralGroups;
  uint64_t WholeGroup; ///< The bit that marks such a crowd.
  unsigned SiteBit, ItemBit, CrowdBit;
  uint64_t SiteMask;
};

/// Stamps the cells, a few at a time, as long as there is nothing to report and no sub-group or other group to think
/// of. Returns how many it has done.
unsigned stampDenseRun(const DenseRun &Run);

} // namespace weft::check
