#pragma once

#include "OpenCl.h"

namespace weft::cli {

/// Builds a new program, past the cache, runs it and checks its result. Fails with the step and any build log.
void runSelfTest(cl_device_id Device);

} // namespace weft::cli
