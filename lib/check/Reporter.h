#pragma once

#include "weft/check/Finding.h"

namespace weft::check {

/// Takes the findings of one launch. Logs all, and prints those that are neither suppressed nor known to this process.
void report(const Findings &OfLaunch);

/// Says once in each process that a check could not be made.
void warn(const std::string &Text);

} // namespace weft::check
