// `weft run` with checks or counts, which outlives its command to sum up what all the command's processes have found.
#pragma once

#include <functional>
#include <string>

namespace weft::cli {

/// The options of `weft run` that are no settings. A path is empty unless that file is wanted.
struct Supervision {
  std::string Report;
  std::string Coverage;
  std::string NewBaseline;
  bool RequiresLaunch = false;
  bool LoadsPytestPlugin = false;

  bool impliesChecks() const { return !Report.empty() || !NewBaseline.empty() || LoadsPytestPlugin; }
  bool isNeeded() const { return impliesChecks() || !Coverage.empty() || RequiresLaunch; }
};

/// Calls Become, which must not return, in a child. Passes signals on to it, writes the files, and ends as the child
/// did; but not with success if that would hide a finding.
[[noreturn]] void supervise(const Supervision &Wanted, const std::function<void()> &Become);

} // namespace weft::cli
