#pragma once

#include <cstdint>
#include <string>

namespace weft {

/// A param_name for a message: "CL_DEVICE_TYPE (0x1000)", or the number alone if the OpenCL headers have no name for
/// it.
std::string queryName(uint32_t Name);

} // namespace weft
