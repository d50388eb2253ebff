#pragma once

#include "Session.h"
#include "weft/check/Finding.h"

namespace weft::check {

/// For code that names its source but does not hold it. Empty if there is no such line.
std::string lineOfFile(const std::string &Path, uint32_t Number);

/// Puts an incident into words.
Finding describe(const Session &Run, const Incident &Seen);

} // namespace weft::check
