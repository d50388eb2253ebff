#pragma once

#include "weft/check/Finding.h"
#include "weft/check/Host.h"

#include <compare>

namespace weft::check::host {

/// From the innermost call outwards.
struct CallStack {
  std::vector<uint64_t> Addresses;
  std::vector<Frame> Script; ///< In their place, where the calls are Python's.

  auto operator<=>(const CallStack &) const = default;
};

/// Empty unless this thread is running Python.
std::vector<Frame> capturePythonStack();

/// Not for that of Weft, the loader or the C library.
bool isApplicationCode(uint64_t Address);

/// The application's own frames, with their lines where it has debugging information.
std::vector<Frame> framesOf(const CallStack &Calls);

} // namespace weft::check::host
