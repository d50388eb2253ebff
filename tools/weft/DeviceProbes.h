#pragma once

#include "OpenCl.h"
#include "weft/device/Profile.h"

namespace weft::cli {

/// Adds what only building and running programs can tell. Requires: the profile holds what the device reports.
void probeDevice(cl_device_id Device, device::Profile &Into);

} // namespace weft::cli
