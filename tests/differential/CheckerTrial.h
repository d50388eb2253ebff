#pragma once

#include "Campaign.h"

#include <optional>
#include <set>

namespace weft::differential {

/// Holds `weft run --check` against the reference. Prints each disagreement as it happens, and saves its case.
class CheckerTrial {
public:
  explicit CheckerTrial(Campaign::Options Chosen);
  CheckerTrial(const CheckerTrial &) = delete;
  ~CheckerTrial();

  /// A valid case, the name to save it under, and the seed of its configuration and of its planted bug.
  struct Trial {
    Case Correct;
    std::string Name;
    uint64_t Seed;
  };

  /// The kernel must give the right result, and no finding that the reference does not share.
  void testCorrect(const Trial &Given);
  /// Changes the kernel until the reference finds a bug, which the checker must then find too.
  void testPlanted(const Trial &Given);

  /// Prints the counts. Returns whether there was no disagreement.
  bool summarize() const;

private:
  /// Returns the names of the checks that found something.
  std::set<std::string> run(const Case &C, const std::vector<Expectation> &Expected);
  void configure(uint64_t Seed);
  void fail(const std::string &Name, const Case &C, const std::string &Reason);

  Campaign::Options Chosen;
  std::filesystem::path Folder; ///< For the log, and for suppressions that keep the driver from printing.
  std::optional<Subject> Weft;
  Verdict Last;
  std::string Reports;
  std::map<std::string, unsigned> Counts;
  unsigned Failures = 0;
};

} // namespace weft::differential
