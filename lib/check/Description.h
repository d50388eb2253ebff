#pragma once

#include "Session.h"
#include "weft/check/Finding.h"

namespace weft::check {

/// Puts an incident into words.
Finding describe(const Session &Run, const Incident &Seen);

} // namespace weft::check
