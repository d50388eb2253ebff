// A configuration is a list of settings, NAME=VALUE between spaces.
#pragma once

#include "weft/abi/Variant.h"

#include <string>

namespace weft::differential {

/// Starting a child and its compiler takes longer than a kernel does.
inline constexpr uint64_t SeedsPerConfiguration = 10;

/// A width, an instruction set, a degree of specialisation, a number of threads and some rules to leave out.
std::string drawConfiguration(uint64_t Seed);

/// As far as the builtin library can tell instruction sets apart, which is by FMA.
abi::InstructionSet instructionSetOf(const std::string &Configuration);

} // namespace weft::differential
