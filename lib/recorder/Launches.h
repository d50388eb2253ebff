#pragma once

#include "Driver.h"

namespace weft::recorder {

/// Records each launch of a kernel, and lists the other ways of running code as not recorded.
void watchLaunches(Patch &Table);

} // namespace weft::recorder
