#pragma once

#include "weft/check/CoverageLog.h"

namespace weft::cli {

/// Writes a tracefile of lcov. Programs that no file of the project holds go into the folder Path + ".sources".
void writeLcov(const std::string &Path, const check::Coverage &Counted);

} // namespace weft::cli
