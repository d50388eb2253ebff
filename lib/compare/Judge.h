#pragma once

#include "Replayer.h"

namespace weft::compare {

/// The source of a program and its headers, for people. Empty for SPIR-V and binaries.
std::string sourceOf(const capture::Program &Code);

/// Leaves the launch chosen in the replayer, if it was recorded.
Judgement judge(Replayer &Replays, const capture::Launch &Run, const Tolerance &Within);

} // namespace weft::compare
