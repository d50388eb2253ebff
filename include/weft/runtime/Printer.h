#pragma once

#include "weft/abi/Launch.h"

#include <atomic>
#include <cstddef>

namespace weft {

/// Serves the printf calls of one launch. The text of each has left the process, in one piece, before the call returns:
/// the kernel may fault or hang next, and a guest has no signal handler to save it then.
class Printer {
public:
  /// CL_DEVICE_PRINTF_BUFFER_SIZE.
  static constexpr size_t MaxCallBytes = size_t{16} << 20;

  /// Sends the launch's printf calls here. This must not move or die while the launch runs.
  void attachTo(abi::Launch &Launch) {
    Launch.Print = print;
    Launch.PrintState = this;
  }

  /// Only the first failed assertion is printed, on the standard error.
  bool assertionFailed() const { return AssertionFailed; }

  /// Why a work-item gave up, or null. The text is in the kernel's code.
  const char *failure() const { return Failure; }

private:
  static int32_t print(const abi::Launch *Launch, const char *Format, const abi::PrintArgument *Arguments,
                       uint32_t Count, const void *Values) noexcept;

  std::atomic<bool> AssertionFailed{false};
  std::atomic<const char *> Failure{nullptr};
};

} // namespace weft
