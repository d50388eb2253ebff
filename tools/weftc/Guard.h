// Turns every way in which a build can take the process down into a last message for the build log.
#pragma once

#include <cstdint>

namespace weft::compiler {

struct BuildLimits {
  unsigned Seconds = 0;
  uint64_t MemoryBytes = 0;
};

/// Sets the limits on memory and stack, and catches crashes, LLVM's fatal errors and failed allocations.
void guardProcess(const BuildLimits &Limits);

/// The time limit runs while this lives.
class RequestTimer {
public:
  explicit RequestTimer(const BuildLimits &Limits);
  RequestTimer(const RequestTimer &) = delete;
  RequestTimer &operator=(const RequestTimer &) = delete;
  ~RequestTimer();
};

} // namespace weft::compiler
