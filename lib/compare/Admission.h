// Sets a vendor's values beside their bounds.
#pragma once

#include "Differences.h"
#include "bounds/Bounds.h"

namespace weft::compare {

/// The bound of one scalar, read as the type that the argument gives it.
struct Bound {
  Number Low, High;
  bool HasNumbers = true;
  bool MayBeNan = false;
  bounds::Causes Why = 0;
  bounds::Value Bits;                ///< Of an integer, which may be known only in steps, or wrap around.
  std::vector<bounds::Value> Packed; ///< Its bytes, if it was put together of several.

  Bound(const bounds::Bounds &All, const Output &Of, const Disagreement &At);

  bool admits(Number Value) const;

  /// Whether it leaves not even the leading bit of such a value, or hangs on a branch.
  bool isBeyondJudging(Number Value) const;

  /// In ULPs, or in ones.
  uint64_t radius() const {
    return HasNumbers && Low.Bits != High.Bits ? distance(Low, High) / 2 + distance(Low, High) % 2 : 0;
  }
};

/// What the order of work-items does to an output.
enum class Reordering : uint8_t { Nothing, Permutes, Changes };

/// For each output.
std::vector<Reordering> reorder(Replayer &Replays, const Differences &Found);

/// Pairs each of an output's values with the bound of any place. Returns the differences that are left over.
std::vector<uint64_t> unmatched(const bounds::Bounds &All, const Differences &Found, size_t InOutput);

} // namespace weft::compare
