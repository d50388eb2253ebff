// Tells the checker what a kernel's arguments point into.
#pragma once

#include "weft/check/Launch.h"
#include "weft/runtime/Kernel.h"

namespace weft {

check::Arguments describeArguments(const Kernel &Launched);

/// Whether some argument points past the start of its object, which only the variant for large ids allows for.
bool hasInteriorPointer(const check::Arguments &Given);

/// Adds what pointers that the code comes upon may lead to: nothing, or the shared memory that exists at this moment.
void addAllocations(check::Arguments &Given, const build::Variant &Code, Context &Owner);

} // namespace weft
