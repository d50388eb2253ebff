// Between the numbers of groups and work-items, and their ids.
#pragma once

#include "weft/device/Groups.h"

#include <algorithm>

namespace weft::check {

class Geometry {
public:
  explicit Geometry(const device::NdRange &Range) : Range(Range) {
    for (const unsigned Axis : {0, 1, 2})
      Groups[Axis] = (Range.Global[Axis] - 1) / Range.Local[Axis] + 1;
  }

  const device::NdRange Range;
  device::Sizes Groups{};

  device::Sizes groupOf(const device::Sizes &Item) const {
    return byAxis([&](unsigned Axis) { return (Item[Axis] - Range.Offset[Axis]) / Range.Local[Axis]; });
  }

  /// The last of a dimension may be smaller.
  device::Sizes sizeOf(const device::Sizes &Group) const {
    return byAxis([&](unsigned Axis) {
      return std::min(Range.Local[Axis], Range.Global[Axis] - Group[Axis] * Range.Local[Axis]);
    });
  }

  device::Sizes groupAt(uint64_t Number) const { return split(Number, Groups); }

  device::Sizes itemAt(uint64_t GroupNumber, uint64_t LinearId) const {
    const device::Sizes Group = groupAt(GroupNumber), Local = split(LinearId, sizeOf(Group));
    return byAxis([&](unsigned Axis) { return Range.Offset[Axis] + Group[Axis] * Range.Local[Axis] + Local[Axis]; });
  }

  uint64_t linearIdOf(const device::Sizes &Item) const {
    const device::Sizes Size = sizeOf(groupOf(Item));
    const auto [X, Y, Z] = byAxis([&](unsigned Axis) { return (Item[Axis] - Range.Offset[Axis]) % Range.Local[Axis]; });
    return (Z * Size[1] + Y) * Size[0] + X;
  }

private:
  template <class Function> static device::Sizes byAxis(Function Of) { return {Of(0), Of(1), Of(2)}; }

  static device::Sizes split(uint64_t Number, const device::Sizes &Extent) {
    return {Number % Extent[0], Number / Extent[0] % Extent[1], Number / Extent[0] / Extent[1]};
  }
};

} // namespace weft::check
