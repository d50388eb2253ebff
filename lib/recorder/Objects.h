// Follows kernels' arguments and the memory that they may name, neither of which OpenCL can be asked for.
#pragma once

#include "Driver.h"

namespace weft::recorder {

/// Where a region's bytes are on the vendor's device. Shared memory is at the region's address.
struct Source {
  cl_mem Memory = nullptr;
  size_t Offset = 0;
  size_t Size = 0;
  bool IsUnified = false;     ///< Shared memory of cl_intel_unified_shared_memory.
  bool HostTakesPart = false; ///< Shared memory with atomics, through which a kernel may wait for the host.
};

void watchObjects(Patch &Table);

/// Fills in the launch's arguments and regions, or why it cannot be recorded. Returns a source for each region.
std::vector<Source> describeArguments(cl_kernel Kernel, capture::Launch &Run);

} // namespace weft::recorder
