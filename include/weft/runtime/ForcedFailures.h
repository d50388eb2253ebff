// WEFT_FAIL, with which an application tests its paths for errors.
#pragma once

#include "weft/settings/Settings.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace weft {

inline constexpr char ForcedReason[] = "WEFT_FAIL asks for this failure";

/// Counts one more of this kind.
inline bool mustFail(Fallible What) {
  static std::array<std::atomic<uint64_t>, static_cast<size_t>(Fallible::Execution) + 1> Counts;
  const std::vector<ForcedFailure> &Wanted = settings().Failures;
  const uint64_t Number = Wanted.empty() ? 0 : ++Counts[static_cast<size_t>(What)];
  return std::ranges::any_of(Wanted, [&](const ForcedFailure &Each) {
    return Each.What == What && Each.First <= Number && Number <= Each.Last;
  });
}

} // namespace weft
