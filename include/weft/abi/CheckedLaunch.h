// What the runtime hands to checked code in place of a plain Launch. Generated code reads these records by offset.
#pragma once

#include "weft/abi/InstructionSet.h"
#include "weft/abi/LaneCall.h"
#include "weft/abi/Launch.h"

namespace weft::abi {

/// The unknown object spans all addresses that a process may use.
inline constexpr uint64_t LowestAddress = 4096;
inline constexpr uint64_t AddressLimit = uint64_t{1}
                                         << (factsOf(BaselineInstructions).Family == Architecture::X86 ? 47 : 48);

/// An object in one launch.
struct ObjectBounds {
  uint64_t Address = 0; ///< Of global memory only.
  uint64_t Size = 0;
  uint64_t WritableSize = 0;
  uint64_t ArgumentOffset = 0; ///< Where in it the argument points. Zero unless the variant has LargeIds.
  uint64_t ShadowDistance = 0; ///< From each byte to its shadow, or zero.
  uint64_t Touches = 0;        ///< A bit for each Touch that is to be tracked.
};

/// What checked code calls. The tag is a site's number. The operands start with the three global ids, in Track and
/// Release with the linear local id, and in Count with neither; the comments name the others.
///
/// A time is a count of barriers in its high half, and of sub-group barriers since then in its low half.
enum class Service : uint32_t {
  /// An access: offset, and if dynamic object and bytes. An image: descriptor and coordinates. A use: its shadow.
  /// Rules: their bits.
  Fault,
  Track,   ///< Offset, time, what a write stores, and if dynamic object and bytes.
  Release, ///< The time of each FenceSpace.
  Acquire,
  Arrive, ///< At a barrier that some may miss.
  Leave,  ///< The end of a kernel that has such barriers.
  Meet,   ///< At a sub-group's function that some may miss.
  Agree,  ///< A digest of what must be the same in the whole group.
  Scope,  ///< An atomic's address, and its memory_scope.
  Count,  ///< For coverage: the way that is taken, if there are several.
};
inline constexpr unsigned ServiceCount = 10;

/// OpenCL C's `memory_scope`, as Clang numbers it.
enum class MemoryScope : uint32_t { WorkItem, WorkGroup, Device, AllDevices, SubGroup };

/// Each thread has its own.
struct CheckedLaunch {
  Launch Plain;
  /// Those of the CheckTable, and after them further ones that Locate may give.
  const ObjectBounds *Objects;
  void *State; ///< For the functions below.
  LaneFunction Services[ServiceCount];
  /// The object of global memory that holds an address or ends at it.
  uint32_t (*Locate)(void *State, uint64_t Address);
};

} // namespace weft::abi
