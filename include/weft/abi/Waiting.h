// How a group that waits hands its thread back. Generated code writes this record by offset.
#pragma once

#include <cstdint>

namespace weft::abi {

/// Lies in Scratch, for a variant that MayWait. The entry then keeps all of a group's state in LocalArguments and
/// Scratch, so any thread may call it again, with the same group and the same blocks, to let the group go on.
struct WaitRecord {
  uint32_t Place = 0; ///< Where the group goes on. Zero before it has started, and again once it has finished.
  uint32_t Items = 0; ///< The work-items that wait there.
  /// From the runtime: lanes are to go on one after another. In step, they may get in each other's way for ever.
  uint32_t OneByOne = 0;
};

} // namespace weft::abi
