#pragma once

#include "weft/check/Finding.h"

namespace weft::cli {

/// A SARIF 2.1.0 document. Paths within the working directory are relative to it, as code hosts want them.
std::string toSarif(const std::vector<check::Finding> &All, uint64_t Builds, uint64_t Launches);

} // namespace weft::cli
