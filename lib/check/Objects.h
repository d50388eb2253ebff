#pragma once

#include "weft/abi/CheckTable.h"
#include "weft/abi/CheckedLaunch.h"
#include "weft/check/Launch.h"

namespace weft::check {

constexpr uint32_t bitOf(abi::Touch How) { return 1U << static_cast<unsigned>(How); }

inline constexpr uint32_t Loads = bitOf(abi::Touch::Read) | bitOf(abi::Touch::AtomicRead);
inline constexpr uint32_t Reads = Loads | bitOf(abi::Touch::AtomicWrite);
inline constexpr uint32_t Writes = bitOf(abi::Touch::Write) | bitOf(abi::Touch::AtomicWrite);

/// The memory that one launch may reach: the objects of its code's table, and then the allocations of shared memory.
class Objects {
public:
  Objects(const abi::CheckTable &Table, const Arguments &Given, const abi::Launch &Record);

  /// That of the unknown object for an allocation.
  const abi::ObjectDescription &description(uint32_t Object) const {
    return Table.Objects[Object < Table.Objects.size() ? Object : abi::UnknownObject];
  }
  /// Whether locate can give it.
  bool isReachableByAddress(uint32_t Object) const;
  /// Whether it is memory that the application has made, and whose extent is known.
  bool isOfHost(uint32_t Object) const;
  /// Requires: isOfHost.
  const Extent &extentOf(uint32_t Object) const;
  /// A bit for each abi::Touch that the code may make there, by whatever pointer.
  uint32_t touchesOf(uint32_t Object) const;
  uint32_t locate(uint64_t Address) const;

  /// Such as "the argument 'out', a buffer of 1024 bytes".
  std::string spell(uint32_t Object) const;

  std::vector<abi::ObjectBounds> Bounds;

private:
  const abi::CheckTable &Table;
  const Arguments &Given;
};

} // namespace weft::check
