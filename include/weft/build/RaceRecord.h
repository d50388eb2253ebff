// What the cache remembers of a race between a hot kernel's schedules.
#pragma once

#include "weft/build/Cache.h"

#include <vector>

namespace weft::build {

inline constexpr size_t MaxEntrants = 10;

struct RecordedEntrant {
  abi::Schedule Wanted;
  bool IsTried = false;
  uint32_t Duels = 0; ///< That were begun. A short process may end in the middle of one.
  uint64_t Pace = 0;  ///< Femtoseconds for each work-item, or 0.
  bool operator==(const RecordedEntrant &) const = default;
};

struct RaceRecord {
  std::vector<RecordedEntrant> Entrants; ///< The usual variant, the first guess, and its rivals.
  uint32_t Winner = 0;                   ///< So far.
  uint64_t CompileNanoseconds = 0;       ///< Of the last entrant, for each unit of its effort.
  bool operator==(const RaceRecord &) const = default;
};

std::string encodeRaceRecord(const RaceRecord &Record);
/// Gives only a record that has at least two entrants, valid schedules, and its winner among them.
std::optional<RaceRecord> decodeRaceRecord(std::string_view Bytes);

/// Gives nothing where results must not be cached.
std::optional<CacheKey> raceKeyOf(const Module &Program, const abi::KernelDescription &Kernel,
                                  const abi::VariantKey &FirstGuess, uint32_t Workers);

} // namespace weft::build
