#pragma once

#include "weft/build/Variant.h"
#include "weft/device/Scheduler.h"

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace weft {

using abi::LaunchFacts;

/// What abi::FixedArgument::Value would be for this argument of an argument block.
uint64_t fixedValue(const abi::ArgumentDescription &Argument, const std::byte *Block);

/// A variant that launches cannot do without, and the hot ones that come to replace it. No variant is unloaded before
/// the family goes.
class VariantFamily {
public:
  /// The launches that have the same facts, and the variant for them.
  struct Habit {
    LaunchFacts Facts;
    std::vector<abi::FixedArgument> SteadyIntegers;
    std::atomic<uint64_t> Nanoseconds{0};
    bool CacheSearched = false;
    uint32_t Requests = 0;
    std::shared_ptr<build::PendingVariant> Coming;
    const build::Variant *Hot = nullptr;
    bool Settled = false; ///< A variant is loaded, on its way or has failed.
  };

  struct Choice {
    const build::Variant *Code = nullptr;
    bool FixesLocalSize = false;
    Habit *Tally = nullptr;
  };

  VariantFamily(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Description,
                abi::VariantKey UsualKey);

  const abi::VariantKey &key() const { return Key; }
  const abi::KernelDescription &kernel() const { return Kernel; }

  /// Starts to load the usual variant on another thread.
  void anticipate();
  /// Blocks until it is loaded. Throws ApiError if it cannot be.
  const build::Variant &usual() {
    const build::Variant *Loaded = Usual.load(std::memory_order_acquire);
    return Loaded ? *Loaded : loadUsual();
  }

  /// The best variant that is loaded for a launch that is about to run. Asks for a better one when that is due.
  Choice choose(const LaunchFacts &Facts, const std::byte *Arguments, uint64_t Items);
  void record(const Choice &Used, uint64_t Items, uint64_t Nanoseconds);

  /// For one thread, going by the last launch.
  uint64_t expectedNanoseconds(uint64_t Items) const;

private:
  const build::Variant &loadUsual();
  const build::Variant *keep(std::shared_ptr<const build::Variant> Loaded);
  Habit &habitOf(const LaunchFacts &Facts, const std::byte *Arguments);
  std::vector<abi::FixedArgument> integersOf(const std::byte *Arguments) const;
  abi::VariantKey hotKey(const LaunchFacts &Facts, const std::vector<abi::FixedArgument> &Integers) const;
  void improve(Habit &Launches, uint64_t Items);
  void requestIfDue(Habit &Launches, uint64_t Items);
  Choice chooseExact(const LaunchFacts &Facts, const std::byte *Arguments);

  std::shared_ptr<const build::Module> Module;
  const abi::KernelDescription &Kernel;
  abi::VariantKey Key;
  std::atomic<const build::Variant *> Usual{nullptr};

  std::mutex Lock;
  std::shared_ptr<build::PendingVariant> UsualComing;
  std::vector<std::shared_ptr<const build::Variant>> Loaded;
  std::list<Habit> Habits;
  std::vector<std::pair<abi::VariantKey, const build::Variant *>> Exact; ///< Under WEFT_SPECIALIZE=always.
  std::atomic<uint64_t> PicosecondsPerItem{0};                           ///< Zero before the first launch.
};

} // namespace weft
