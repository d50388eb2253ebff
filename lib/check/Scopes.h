#pragma once

#include "weft/abi/CheckedLaunch.h"
#include "weft/device/Groups.h"

#include <optional>
#include <unordered_map>

namespace weft::check {

/// Finds atomics on one address of which one has a scope that leaves the other out.
class ScopeDetector {
public:
  struct Use {
    uint32_t Site;
    abi::MemoryScope Scope;
    uint64_t Group;
    uint64_t SubGroup;
    device::Sizes Item;
  };

  /// Gives an earlier use that clashes with this one.
  std::optional<Use> add(uint64_t Address, const Use &New);

private:
  std::unordered_map<uint64_t, Use> Latest; ///< A narrow one stays.
};

} // namespace weft::check
