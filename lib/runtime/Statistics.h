// WEFT_STATS: the time of each kernel, of its builds and of its schedules, printed when the process ends.
#pragma once

#include "weft/abi/Variant.h"

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

void countLaunch(const std::string &Kernel, uint64_t Nanoseconds);

/// Nanoseconds of generating a kernel's code.
struct BuildTimes {
  uint64_t Waited = 0;
  uint64_t Background = 0;
};

/// Does nothing unless statistics are asked for.
void countBuild(const std::string &Kernel, const BuildTimes &Taken);

/// How one variant has done in a race.
struct Standing {
  std::string Code;
  const char *Result;
  uint64_t Pace; ///< Femtoseconds for each work-item, or 0.
};

/// Replaces what was given for this race before.
void showStandings(const std::string &Kernel, uint64_t Race, std::vector<Standing> Rows);

/// What reports call a variant, such as "hot width=16".
std::string nameOfCode(abi::Tier Effort, const abi::Schedule &Chosen);
/// In nanoseconds.
std::string paceToText(uint64_t Pace);

} // namespace weft
