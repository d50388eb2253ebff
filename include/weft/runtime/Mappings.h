#pragma once

#include "weft/device/Futex.h"
#include "weft/device/Transfer.h"

#include <compare>
#include <map>
#include <optional>

namespace weft {

class MemoryObject;

struct Mapping {
  const MemoryObject *Through = nullptr;
  device::Strided Place; ///< Where the host has it.
  device::Extent Size;
  bool ForWriting = false;
  std::byte *Device = nullptr;

  device::Strided onDevice() const { return {Device, Place.RowPitch, Place.SlicePitch}; }
};

/// What is mapped of one object's bytes, through the object itself or a view of it.
class Mappings {
public:
  /// False, with nothing changed, if this and another mapping for writing overlap. The very same region may be mapped
  /// again, as Python programs do before they drop the last mapping.
  bool add(const Mapping &New);
  /// Whether the very same region is.
  bool isMappedForWriting(const Mapping &Region);
  /// Nothing if that address is not mapped through that object.
  std::optional<Mapping> remove(const MemoryObject &Through, const void *Address);
  size_t count(const MemoryObject &Through);
  /// For a view that goes while it is mapped.
  void forget(const MemoryObject &Through);

private:
  /// In order of their reach first, so that a long mapping does not widen the search among the short ones.
  struct Key {
    size_t Reach; ///< The power of two that bounds the span of a mapping for writing. Zero for any other.
    uintptr_t Start = 0;
    uintptr_t Through = 0;

    auto operator<=>(const Key &) const = default;
  };

  /// The least reach above this one that some mapping has, or zero.
  size_t reachAfter(size_t Reach) const;
  bool admitsWriting(const Mapping &New) const;

  device::SpinLock Lock;
  std::multimap<Key, Mapping> Open;
  std::map<const MemoryObject *, size_t> Counts;
};

} // namespace weft
