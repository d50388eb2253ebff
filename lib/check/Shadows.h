// The memory in which races are looked for.
//
// Each granule of an object has a cell for each way of touching it that could be part of a race. The cell holds a
// stamp: who last touched the granule in that way, when and where. Accesses that nothing orders leave one stamp, which
// is marked as a crowd's.
#pragma once

#include "Geometry.h"
#include "Objects.h"

#include <cstdlib>
#include <memory>

namespace weft::check {

constexpr bool conflict(abi::Touch First, abi::Touch Second) {
  const auto IsAtomic = [](abi::Touch How) { return How >= abi::Touch::AtomicRead; };
  return (abi::isWrite(First) || abi::isWrite(Second)) && !(IsAtomic(First) && IsAtomic(Second));
}

/// The lowest bit of each field of a stamp. Each launch chooses their widths. Below the first lies a hash of what a
/// plain write has stored, or for a crowd of other accesses the site of a second one.
struct StampFormat {
  unsigned Site = 0;
  unsigned Releases = 0; ///< How many the work-item had made before.
  unsigned Item = 0;
  unsigned SubGroupTime = 0;
  unsigned Crowd = 0;
  unsigned Epoch = 0; ///< The barriers that the group had passed.
  unsigned Group = 0;
  unsigned SeveralGroups = 0;
  /// All stamps of this launch have it added, and those below it are from earlier ones. So nothing need be cleared.
  uint64_t Base = 0;
};

struct ObjectShadow {
  static constexpr uint64_t None = UINT64_MAX;
  std::array<uint64_t, abi::TouchCount> Cells{None, None, None, None}; ///< The first of each abi::Touch.
  uint64_t Bias = 0;                                                   ///< Objects that overlap share their cells.
  unsigned GranuleBits = 0;
  abi::FenceSpace Space = abi::GlobalFence;
};

/// What the threads of one launch share. Each has its own cells for local memory.
class Shadows {
public:
  /// Sets the objects' Touches.
  Shadows(const abi::CheckTable &Table, Objects &Memory, const Geometry &Shape);
  Shadows(const Shadows &) = delete;
  Shadows &operator=(const Shadows &) = delete;
  ~Shadows();

  /// Else races in global memory go unseen.
  bool isComplete() const { return Complete; }
  uint64_t *globalCells() const { return Mapped.Cells; }

  std::vector<ObjectShadow> ByObject;
  std::array<StampFormat, 2> Formats; ///< By abi::FenceSpace.
  uint64_t LocalCells = 0;

  // Only where work-items hand over by atomics. Pages are taken as they are touched.
  template <class T> using Zeroed = std::unique_ptr<T[], decltype(&std::free)>;
  Zeroed<uint8_t> ReleasesOfItems{nullptr, std::free};
  Zeroed<uint32_t> ReleasedEpochs{nullptr, std::free}; ///< By group and space: all epochs before it are released.

  struct Mapping {
    uint64_t *Cells = nullptr;
    uint64_t Count = 0;
    uint64_t Unused = 1; ///< No cell holds this stamp, or a higher one.
  };

private:
  uint64_t placeGlobalObjects(const abi::CheckTable &Table, Objects &Memory);
  bool mapCells(uint64_t Count);

  Mapping Mapped;
  bool Complete = true;
};

} // namespace weft::check
