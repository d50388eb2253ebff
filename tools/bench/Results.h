#pragma once

#include "Drivers.h"
#include "Machine.h"
#include "Timing.h"
#include "Workload.h"

#include <optional>

namespace weft::bench {

/// One workload on one driver.
struct Outcome {
  std::vector<double> Rounds; ///< The seconds of a run in each.
  std::string Failure;

  std::optional<double> seconds() const { return Failure.empty() ? std::optional(median(Rounds)) : std::nullopt; }
};

/// One workload on all drivers, of which Weft is the first.
struct Comparison {
  const Field *Group;
  const Workload *Measured;
  std::vector<Outcome> Outcomes;
  double Operations = 0;
  double Bytes = 0;
  std::vector<double> NativeRounds; ///< Empty where there is no baseline.

  /// The time of the fastest driver from First on, if any of them succeeded.
  std::optional<double> bestSeconds(size_t First = 0) const;
  /// How many times as fast as the best of the others Weft is.
  std::optional<double> lead() const;
  /// How many times as long as the native baseline Weft takes.
  std::optional<double> timesNative() const;
};

struct Results {
  Machine Host;
  std::vector<Driver> Drivers;
  std::vector<std::string> Devices; ///< What each driver calls itself.
  std::vector<Comparison> Comparisons;

  /// Of the ratios that are known.
  std::optional<double> geometricMean(bool OfLatency,
                                      const std::function<std::optional<double>(const Comparison &)> &RatioOf) const;
  std::optional<double> meanLead(bool OfLatency) const { return geometricMean(OfLatency, &Comparison::lead); }
};

std::string formatSeconds(double Seconds);

using TableRow = std::vector<std::string>;

/// Markdown that also reads well in a terminal. The first two columns are text, and the rest numbers.
std::string layOut(const std::vector<TableRow> &Rows);

std::string renderTable(const Results &All);
std::string renderJson(const Results &All);
std::string renderSvg(const Results &All);

} // namespace weft::bench
