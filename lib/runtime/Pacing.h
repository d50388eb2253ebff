// When a launch runs in stretches, and how long they are.
#pragma once

#include "Duel.h"

#include "weft/runtime/VariantFamily.h"

namespace weft {

class Pacing {
public:
  using Outlook = VariantFamily::Outlook;

  /// All times are of the whole launch on one thread, as far as they are known.
  Pacing(uint64_t Items, uint32_t Workers, uint64_t ExpectedNanoseconds)
      : Items(Items), Workers(Workers), IsProbing(ExpectedNanoseconds == device::UnknownDuration) {}

  bool cuts(Outlook Next, uint64_t ExpectedNanoseconds) const;
  uint64_t leastGroups(Outlook Next) const;
  uint64_t stretchItems(Outlook Next, uint64_t ItemsLeft, uint64_t ExpectedNanoseconds) const;
  /// Whether code that is compiled now may arrive in time for this launch.
  bool restIsLong(uint64_t ItemsLeft, uint64_t ExpectedNanoseconds) const;

  /// A challenger may be a hundred times slower, so it first runs a part of the launch.
  static bool isWorthATrial(uint64_t TrialNanoseconds);
  uint64_t trialItems(const Lap &SoFar, uint64_t TrialNanoseconds) const;

private:
  uint64_t Items;
  uint32_t Workers;
  bool IsProbing; ///< Nothing was known when the launch began.
};

} // namespace weft
