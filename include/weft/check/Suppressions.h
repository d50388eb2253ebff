#pragma once

#include "weft/check/Finding.h"

namespace weft::check {

/// Findings that the user has accepted. Each line of the file is CHECK:PATTERN, or a comment that starts with #.
class Suppressions {
public:
  /// Gives nothing, and says why, if the file cannot be read or has a bad line.
  static std::optional<Suppressions> load(const std::string &Path, std::string &Problem);

  /// Whether a pattern matches the kernel, or the function, the file or FILE:LINE of any frame.
  bool accept(const Finding &Found) const;

private:
  struct Rule {
    std::string Check;
    std::string Pattern;
  };

  std::vector<Rule> Rules;
};

} // namespace weft::check
