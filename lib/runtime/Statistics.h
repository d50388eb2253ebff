// WEFT_STATS: the time of each kernel, printed when the process ends.
#pragma once

#include <cstdint>
#include <string>

namespace weft {

void countLaunch(const std::string &Kernel, uint64_t Nanoseconds);

} // namespace weft
