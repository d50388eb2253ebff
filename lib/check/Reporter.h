#pragma once

#include "weft/check/Finding.h"

namespace weft::check {

/// Takes the findings of one launch or call. Logs all, and prints those that are neither suppressed nor known to this
/// process.
void report(std::vector<Finding> New);

/// At exit, for checks that can only be made then.
void runBeforeSummary(void (*LastChecks)());

/// One write, so that the lines of several processes stay whole.
void appendToLog(const std::string &Path, const std::string &Lines);

/// Says once in each process that a check could not be made.
void warn(const std::string &Text);

} // namespace weft::check
