#pragma once

#include "weft/device/Groups.h"

namespace weft::device {

/// Some consecutive groups of a range, under a local size of their own.
struct Stretch {
  Sizes Local{};
  GroupRange Groups;
  uint64_t Items = 0;
};

/// Whether a launch of this variant may be run in several parts, one after another.
inline bool canBeCut(const abi::VariantDescription &Variant) { return !Variant.MayWait && Variant.GroupOrder == 0; }

/// Cuts a range into stretches that different variants may run, so that each work-item lies in exactly one.
///
/// Variants that keep the range's own groups can take over after any group. Where groups are dissolved, a stretch is a
/// slab across the slowest axis, whose bounds are multiples of the local size that is chosen for it.
class Stretches {
public:
  /// The range has its own local size. Each stretch has at least LeastGroups groups or vectors.
  Stretches(const NdRange &Whole, uint32_t Workers, uint64_t LeastGroups);

  uint64_t itemsLeft() const { return volume(Range.Global) - ItemsDone; }

  /// Whether the next stretch can be this variant's. It always can if the last one was, and at the start.
  bool admits(const abi::VariantDescription &Variant, bool Dissolves) const;

  /// A stretch of roughly so many work-items, or all that is left if that is little more.
  /// ExpectedNanoseconds is for the whole range, on one thread.
  Stretch take(const abi::VariantDescription &Variant, bool Dissolves, uint64_t Items, uint64_t ExpectedNanoseconds);

private:
  uint64_t stepOf(const abi::VariantDescription &Dissolved) const;
  uint64_t groupsInLayer(const Sizes &Local) const;
  uint64_t itemsBefore(uint64_t Group) const;
  Stretch takeGroups(uint64_t Items);
  Stretch takeSlab(const abi::VariantDescription &Variant, uint64_t Items, uint64_t ExpectedNanoseconds);

  NdRange Range;
  uint32_t Workers;
  uint64_t LeastGroups;
  unsigned Axis;           ///< The slowest that is longer than 1.
  uint64_t Position = 0;   ///< Along Axis. All work-items before it are done.
  uint64_t GroupsPast = 0; ///< So are these of the range's own groups, of the layer that starts there.
  uint64_t ItemsDone = 0;
};

} // namespace weft::device
