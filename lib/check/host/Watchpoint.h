#pragma once

#include "../ByteRanges.h"

#include <memory>

namespace weft::check::host {

/// Finds out whether this thread touches the first bytes of some memory, without a signal: a debug register of the CPU
/// counts that as a performance event. A thread has four, and some systems allow none; it is then never set.
class Watchpoint {
public:
  void set(ByteRange Range);
  /// By the application's own code. The C library reads past the ends of strings.
  bool isTripped() const;
  /// Returns whether it was tripped.
  bool clear();

private:
  std::shared_ptr<void> Ring; ///< The samples. The event lasts as long as they are mapped.
};

} // namespace weft::check::host
