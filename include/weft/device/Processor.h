// All that the executor needs to know about the instruction set.
#pragma once

#include <cstdint>
#include <string>

namespace weft::device {

std::string processorName();

/// Tells the CPU that this thread is in a spin loop.
void pauseProcessor();

/// While one lives, this thread rounds to nearest, keeps denormals and traps on nothing. The mode and the exception
/// flags that the thread had come back afterwards.
class DefaultFloatMode {
public:
  DefaultFloatMode();
  ~DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode &) = delete;
  DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;

private:
  uint64_t Saved;
};

/// While one lives that was asked to, this thread takes denormals for zeros and gives zeros for them.
class FlushingMode {
public:
  explicit FlushingMode(bool Wanted);
  ~FlushingMode();
  FlushingMode(const FlushingMode &) = delete;
  FlushingMode &operator=(const FlushingMode &) = delete;

private:
  uint32_t Saved = 0; ///< 0 where nothing was changed.
};

} // namespace weft::device
