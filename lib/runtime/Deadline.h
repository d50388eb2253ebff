#pragma once

#include <chrono>
#include <list>
#include <string>

namespace weft {

/// WEFT_KERNEL_TIMEOUT: if one of these lives for longer, the process ends with a message and status 124. A kernel
/// cannot be stopped in any other way, and this is the one case in which the user asks Weft to end its host.
class Deadline {
public:
  struct Entry {
    std::chrono::steady_clock::time_point Due;
    std::string Launch;
  };

  /// Launch is the subject of the message, and names the kernel.
  explicit Deadline(std::string Launch);
  ~Deadline();
  Deadline(const Deadline &) = delete;
  Deadline &operator=(const Deadline &) = delete;

private:
  std::list<Entry>::iterator Own;
};

} // namespace weft
