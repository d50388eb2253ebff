#pragma once

#include "weft/abi/Launch.h"

#include <cstddef>
#include <mutex>
#include <string>

namespace weft {

/// Collects what the printf calls of one launch write. The text of a call is kept whole or not at all.
class PrintBuffer {
public:
  /// CL_DEVICE_PRINTF_BUFFER_SIZE. Memory is taken only as text arrives.
  static constexpr size_t Capacity = size_t{16} << 20;

  /// Sends the launch's printf calls here. This buffer must not move or die while the launch runs.
  void attachTo(abi::Launch &Launch) {
    Launch.Print = print;
    Launch.PrintState = this;
  }

  /// Writes the text to the standard output, and the first failed assertion to the standard error. Call it once no
  /// work-item runs any more.
  void flush() noexcept;
  bool assertionFailed() const { return !Assertion.empty(); }

private:
  static int32_t print(const abi::Launch *Launch, const char *Format, const abi::PrintArgument *Arguments,
                       uint32_t Count, const void *Values) noexcept;
  size_t room();
  bool append(const std::string &Call);
  void noteAssertion(std::string Report);

  std::mutex Lock;
  std::string Text;
  std::string Assertion;
};

} // namespace weft
