#pragma once

#include "Differences.h"

namespace weft::compare {

/// Replays with one thing changed at a time, until each difference has a cause or nothing is left to try. Fills in the
/// verdict, the differences, and their explanations or the checker's findings. docs/compare.md gives the rules.
void findCauses(Replayer &Replays, const Differences &Found, const std::string &Source, Judgement &Into);

} // namespace weft::compare
