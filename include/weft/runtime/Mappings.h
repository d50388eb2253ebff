#pragma once

#include "weft/device/Futex.h"
#include "weft/device/Transfer.h"

#include <map>

namespace weft {

class MemoryObject;

struct Mapping {
  const MemoryObject *Through = nullptr;
  device::Strided Place;
  device::Extent Size;
  bool ForWriting = false;
};

/// What is mapped of one object's bytes, through the object itself or a view of it.
class Mappings {
public:
  /// False, with nothing changed, if this and another mapping for writing overlap. The very same region may be mapped
  /// again, as Python programs do before they drop the last mapping.
  bool add(const Mapping &New);
  /// False if that address is not mapped through that object.
  bool remove(const MemoryObject &Through, const void *Address);
  size_t count(const MemoryObject &Through);
  /// For a view that goes while it is mapped.
  void forget(const MemoryObject &Through);

private:
  device::SpinLock Lock;
  std::multimap<uintptr_t, Mapping> ByStart;
  std::map<const MemoryObject *, size_t> Counts;
  size_t LongestWritten = 0; ///< How far before an address a mapping for writing may start and still reach it.
};

} // namespace weft
