#pragma once

#include "KernelObject.h"

#include <atomic>
#include <memory>

namespace weft::build {

/// A kernel object on its way into the process.
///
/// The dynamic linker holds a lock while a library's constructor or destructor runs, and that may be waiting for a
/// worker. So a worker leaves its loading to a thread that nobody waits for, and to the host's threads that are waiting
/// in Weft. The lock is recursive, so one of them gets through.
class Loading : public std::enable_shared_from_this<Loading> {
public:
  explicit Loading(KernelObject Fetched) : Object(std::make_shared<KernelObject>(std::move(Fetched))) {}

  /// As PendingVariant's.
  const VariantOutcome &wait();
  const VariantOutcome *waitBriefly();

  /// Enters the linker on this thread. Several threads may at once, and the first to finish counts.
  void attempt() noexcept;

private:
  bool isDone() const { return Done.load(std::memory_order_acquire); }
  bool delegate();

  // These are guarded by the lock of all errands.
  std::shared_ptr<const KernelObject> Object;
  VariantOutcome Outcome;

  std::atomic<bool> Done{false};
  std::atomic<bool> HasWaited{false};
};

} // namespace weft::build
