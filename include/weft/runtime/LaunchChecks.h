// The checks of a launch that are the same whether the host or a kernel enqueues it. Each throws ApiError.
#pragma once

#include "weft/device/Groups.h"

#include <cstddef>

namespace weft {

/// A null global size gives an empty range.
device::NdRange checkedGlobalRange(uint32_t Dimensions, const size_t *Offset, const size_t *Global);

/// Gives the range its local size, unless that is null and the kernel requires none.
void checkLocalSize(const abi::KernelDescription &Declared, const size_t *Local, device::NdRange &Range);

void requireWithin(uint64_t Used, uint64_t Limit, const char *What);

} // namespace weft
