#pragma once

#include "Duel.h"

#include "weft/abi/Schedule.h"

#include <cstddef>

namespace weft {

/// Says which of a kernel's variants runs next, and whose code is to be made next. It knows them only by number, and
/// has no clock and no threads.
class Race {
public:
  static constexpr size_t Usual = 0, FirstGuess = 1;

  enum class State : uint8_t {
    Unbuilt,
    Waiting,   ///< For its first duel, or in it.
    Postponed, ///< Its duel was close, and gave way to one that may gain more.
    Tried,
    Withdrawn,
  };

  struct Entrant {
    State Progress = State::Unbuilt;
    uint64_t Pace = 0; ///< Its best in its last duel, or 0.
  };

  struct Result {
    size_t Winner;
    size_t Loser;
  };

  const std::vector<Entrant> &entrants() const { return Entrants; }
  size_t champion() const { return Champion; }
  std::optional<size_t> challenger() const { return Current ? std::optional(Challenger) : std::nullopt; }
  /// Whether some entrant is still to be timed.
  bool isOpen() const;

  void addRival() { Entrants.emplace_back(); }
  /// Takes over what an earlier process found.
  void recall(size_t Index, uint64_t Pace) { Entrants[Index] = {State::Tried, Pace}; }
  /// Makes it the champion without a duel.
  void crown(size_t Index, uint64_t Pace);

  /// The entrant whose code should be made now. Compiling disturbs the laps, so it leaves quiet spells in between.
  std::optional<size_t> wanted() const;
  /// Its code is loaded.
  void arrive(size_t Index);
  /// It has no code that can run. The champion cannot be withdrawn.
  void withdraw(size_t Index);

  size_t next(bool IsDisturbed) const;
  /// See Duel::trialPace.
  uint64_t trialPace() const { return Current ? Current->trialPace() : 0; }
  /// Takes the time of one launch or stretch. Gives a result if that ends a duel.
  std::optional<Result> add(size_t Index, const Lap &Timed);

private:
  std::optional<size_t> firstThatIs(State Progress) const;
  std::optional<Lap> completeLap(size_t Index, const Lap &Timed);
  std::optional<Result> judge(size_t Index, const Lap &Latest);
  void startNextDuel();
  void watchChampion(const Lap &Latest);

  std::vector<Entrant> Entrants{{State::Tried}, {}};
  size_t Champion = Usual;
  size_t Challenger = Usual;
  std::optional<Duel> Current;
  RecentLaps ChampionsLaps;

  Lap Partial; ///< Brief launches add up to one lap.
  size_t PartialOwner = Usual;
  uint64_t PartialLaunches = 0;
  uint64_t ClosingItems = 0; ///< Of the launch that ended the last lap.

  uint64_t QuietLaps = 0; ///< In a row.
  uint64_t QuietNanoseconds = 0;
  uint64_t OddLaps = 0; ///< Of the champion, in a row.
  uint32_t SecondLooks = 0;
};

/// How the time to compile grows from one schedule of a kernel to another: faster than the width, and with what may be
/// inlined.
uint64_t compileEffortOf(const abi::Schedule &Choices);

/// The thread time that may go into compiling rivals, after one kernel has had this much: much at first, when there is
/// most to gain, and a few per cent in the long run.
uint64_t kernelAllowance(uint64_t KernelNanoseconds);
/// The same for all kernels of a process together.
uint64_t processAllowance(uint64_t KernelNanoseconds);

} // namespace weft
