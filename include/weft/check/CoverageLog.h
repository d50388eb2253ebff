// What each process tells `weft run` about coverage: lines of JSON, which add up.
#pragma once

#include "weft/abi/Sources.h"

#include <map>
#include <tuple>

namespace weft::check {

struct FileCoverage {
  /// A line has the column 0 and the way 0.
  using Place = std::tuple<uint32_t, uint32_t, uint32_t>;

  std::string Text;
  std::map<Place, uint64_t> Counts; ///< By line, column and way.
};

/// By path.
using Coverage = std::map<std::string, FileCoverage>;

std::string toLogLine(const Coverage &Some);
/// Passes over a line that is damaged.
void addLogLine(std::string_view Line, Coverage &Into);

/// Logs the lines of a program that has been built, so that those count too which never run.
void announceProgram(const std::string &Bitcode);

} // namespace weft::check
