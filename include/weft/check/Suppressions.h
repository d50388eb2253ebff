#pragma once

#include "weft/check/Finding.h"

namespace weft::check {

/// Findings that the user has accepted. Each line of a file is CHECK:PATTERN, or a comment that starts with #.
class Suppressions {
public:
  /// Passes over empty paths. Gives nothing, and says why, if a file cannot be read or has a bad line.
  static std::optional<Suppressions> load(std::initializer_list<std::string> Paths, std::string &Problem);

  /// Whether a pattern matches the kernel, @ and the fingerprint, or the function, the file or FILE:LINE of any frame.
  bool accept(const Finding &Found);

  /// A line for each rule that could have accepted a finding of these checks, and has not.
  std::string listUnused(uint32_t Checks) const;

private:
  struct Rule {
    std::string Place; ///< With its text.
    uint32_t Checks;
    std::string Pattern;
    bool IsUsed = false;
  };

  bool add(const std::string &Path, std::string &Problem);

  std::vector<Rule> Rules;
};

/// A file of suppressions that accepts just these.
std::string toBaseline(const std::vector<Finding> &All);

} // namespace weft::check
