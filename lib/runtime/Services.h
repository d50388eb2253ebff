#pragma once

#include "weft/abi/Launch.h"

namespace weft {

/// The abi::ServiceFunction of every launch.
uint64_t serveKernel(const abi::Launch *Launch, uint32_t What, uint64_t Handle, uint64_t Value, uint32_t Index,
                     uint32_t Bytes, void *Data) noexcept;

} // namespace weft
