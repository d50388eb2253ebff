// A configuration is a list of settings, NAME=VALUE between spaces.
#pragma once

#include "weft/abi/Variant.h"

#include <string>
#include <vector>

namespace weft::differential {

/// Starting a child and its compiler takes longer than a kernel does.
inline constexpr uint64_t SeedsPerConfiguration = 10;

/// One for the usual variant and one for the hot ones, on one instruction set. Each has its own width or random
/// schedules, number of threads and rules to leave out.
std::vector<std::string> drawConfigurations(uint64_t Seed);

/// One in which every choice of the planner is drawn at random: for the usual variant, for a hot one, or for
/// several that take turns within a launch.
std::string drawRandomSchedules(uint64_t Seed);

/// One for hot code, which knows the sizes: with all restructurings forced on, the planner's schedule, a random one,
/// or several in turn.
std::string drawForShapes(uint64_t Seed);

/// As far as the builtin library can tell instruction sets apart, which is by FMA.
abi::InstructionSet instructionSetOf(const std::string &Configuration);

} // namespace weft::differential
