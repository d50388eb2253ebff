#pragma once

#include "weft/abi/Program.h"

#include <memory>

namespace weft::build {

/// Lives while its thread waits for a build. If WEFT_BUILD_NOTICE asks for it and that takes long, it tells the
/// terminal so.
class WaitNotice {
public:
  /// Subject completes "waiting for the compiler to ...".
  explicit WaitNotice(std::string Subject);
  explicit WaitNotice(const abi::KernelDescription &Kernel) : WaitNotice("build the kernel '" + Kernel.Name + "'") {}
  WaitNotice(const WaitNotice &) = delete;
  WaitNotice &operator=(const WaitNotice &) = delete;
  ~WaitNotice();

private:
  struct Watch;
  std::shared_ptr<Watch> Watching;
};

} // namespace weft::build
