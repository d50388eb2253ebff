#pragma once

#include "Driver.h"

namespace weft::recorder {

/// Asks the vendor's compiler for its language version, and for the predefined macros that the source tests.
void addMacros(capture::Unit &Source, cl_program Handle, cl_device_id Device);

} // namespace weft::recorder
