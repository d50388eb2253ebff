#pragma once

#include "weft/abi/Checks.h"
#include "weft/build/Variant.h"
#include "weft/device/Scheduler.h"
#include "weft/runtime/Habits.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace weft {

struct Lap;

/// Chooses the code for each launch of a kernel, between a variant that launches cannot do without and the hot ones
/// that come to replace it. No variant is unloaded before the family goes.
class VariantFamily {
public:
  /// A launch, or the next stretch of one.
  struct Occasion {
    LaunchFacts Facts;
    const std::byte *Arguments = nullptr;
    uint64_t Items = 0; ///< Of the whole launch.
    uint32_t Workers = 1;
    uint64_t ExpectedNanoseconds = device::UnknownDuration; ///< Of the whole launch, on one thread.
    bool MayCompile = true;                                 ///< Not where the kernel's work may be about to end.
    std::span<const BufferContents> Steering;
  };

  /// How soon other code may be wanted, and so whether the launch is to run in stretches.
  enum class Outlook : uint8_t { Settled, Open, InDuel, Rotating };

  struct Choice {
    const build::Variant *Code = nullptr;
    abi::Tier Effort = abi::Tier::First;
    bool FixesLocalSize = false;
    Outlook Next = Outlook::Settled;
    bool IsChallenger = false;
    Habit *Tally = nullptr;
    Contest *Racing = nullptr;
    size_t Entrant = 0;
    bool IsTimed = false;
    uint64_t TrialNanoseconds = 0; ///< Unless 0, a challenger that has run for so long should give way.

    bool dissolves() const { return Code->Description.Dissolved && !FixesLocalSize; }
  };

  VariantFamily(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Description,
                abi::VariantKey UsualKey);
  ~VariantFamily();

  const abi::VariantKey &key() const { return Key; }
  const abi::KernelDescription &kernel() const { return Kernel; }

  /// The same with one check more, which must always be the same one. It lives as long as this.
  VariantFamily &withCheck(abi::Check Added);
  bool hasStricter();

  /// Starts to load the usual variant on another thread.
  void anticipate();
  /// Blocks until it is loaded. Throws ApiError if it cannot be.
  const build::Variant &usual() {
    const build::Variant *Loaded = Usual.load(std::memory_order_acquire);
    return Loaded ? *Loaded : loadUsual();
  }

  /// The variant that is to run now. Asks for others when that is due.
  Choice choose(const Occasion &Now);
  /// The code that is to finish a challenger's launch.
  Choice relieve(const Choice &Challenger);
  /// The usual variant, in place of one that does not suit the launch.
  Choice decline(const Choice &Unfit);

  void recordThreadTime(const Choice &Used, uint64_t Items, uint64_t Nanoseconds);
  /// For a choice that IsTimed, after its thread time.
  void recordLap(const Choice &Used, const Lap &Timed);

  /// For one thread, going by the last launch.
  uint64_t expectedNanoseconds(uint64_t Items) const;

private:
  const build::Variant &loadUsual();
  abi::VariantKey hotKey(const LaunchFacts &Facts, const std::vector<abi::FixedArgument> &Integers,
                         std::vector<abi::FixedWord> Words) const;
  Choice chooseByRace(const Occasion &Now);
  Choice chooseInRotation(const Occasion &Now, uint32_t Seed);
  Choice chooseExact(const Occasion &Now, const abi::Schedule &Wanted);

  std::shared_ptr<const build::Module> Module;
  const abi::KernelDescription &Kernel;
  abi::VariantKey Key;
  std::atomic<const build::Variant *> Usual{nullptr};

  std::mutex Lock;
  std::shared_ptr<build::PendingVariant> UsualComing;
  std::shared_ptr<const build::Variant> UsualLoaded;
  std::unique_ptr<VariantFamily> Stricter;
  Habits Kinds;
  std::vector<std::unique_ptr<Contest>> Contests;
  std::vector<std::pair<abi::VariantKey, std::shared_ptr<const build::Variant>>> Exact; ///< Those that were waited for.
  std::atomic<uint32_t> Rotations{0};
  std::atomic<uint64_t> PicosecondsPerItem{0}; ///< Zero before the first launch.
};

} // namespace weft
