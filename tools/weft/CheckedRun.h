// `weft run` with checks on, which outlives its command to sum up what all the command's processes have found.
#pragma once

#include <functional>
#include <string>

namespace weft::cli {

/// Calls Become, which must not return, in a child. Passes signals on to it, writes the report unless its path is
/// empty, and ends as the child did, or with ExitCode::FoundErrors where that would hide a finding.
[[noreturn]] void superviseChecks(const std::string &ReportPath, const std::function<void()> &Become);

} // namespace weft::cli
