// Follows how each program was made.
#pragma once

#include "Driver.h"

namespace weft::recorder {

void watchPrograms(Patch &Table);

/// Puts the program into the capture, the first time. Nothing if its making was not seen.
std::optional<capture::Contents> storeProgram(cl_program Handle);

/// Whether any part of it came as a binary that Weft cannot read, and of which no source is known.
bool isVendorsBinary(cl_program Handle);

} // namespace weft::recorder
