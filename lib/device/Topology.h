// What Linux says of the CPUs.
#pragma once

#include "weft/device/Placement.h"

#include <string>

namespace weft::device {

struct Cpu {
  static constexpr unsigned FirstDomain = 1, Core = FirstDomain + DomainCount, Own = Core + 1;

  /// What it lies in, from the widest part to itself: the package, each Domain, the core. A part goes by the number of
  /// its first CPU, and is Placement::None where the machine has none or does not say.
  std::array<uint32_t, Own + 1> Parts;

  uint32_t number() const { return Parts[Own]; }
  auto operator<=>(const Cpu &) const = default;
};

/// Sorted, so that those of one part stand together. Root is what /sys lies under.
std::vector<Cpu> readTopology(const std::string &Root, const std::vector<unsigned> &Numbers);

/// Its speed, where the fastest has 1024.
uint64_t capacityOf(const std::string &Root, unsigned Number);

} // namespace weft::device
