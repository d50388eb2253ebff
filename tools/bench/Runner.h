#pragma once

#include "Results.h"

namespace weft::bench {

struct Schedule {
  int Rounds = 5;
  double RoundSeconds = 0.1;
  double WarmUpSeconds = 0.5;
  int TimeoutSeconds = 120; ///< For a worker's answer.
};

/// Fills in the comparisons, which name their workloads, and the devices. Shows its progress on standard error.
void runComparisons(Results &All, const Schedule &Plan);

} // namespace weft::bench
