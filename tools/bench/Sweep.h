// Times every schedule that Weft would consider, to show what its own choices lose.
#pragma once

#include "Results.h"

namespace weft::bench {

/// Weft once for each candidate, and last with its default settings and RaceSeconds more to warm up.
std::vector<Driver> sweepDrivers(const Driver &Weft, double RaceSeconds);

// These take the results of those drivers.
std::string renderSweepTable(const Results &All);
std::string renderSweepJson(const Results &All);

} // namespace weft::bench
