#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace weft {

/// Ratios are in thousandths: this code runs on the host's threads, whose floating-point state is not ours to touch.
inline constexpr uint64_t EvenRatio = 1000;
uint64_t ratioOf(uint64_t Value, uint64_t Base);

inline constexpr uint64_t FemtosecondsPerNanosecond = 1'000'000;

/// The wall time of some work-items under one variant.
struct Lap {
  uint64_t Nanoseconds = 0;
  uint64_t Items = 0;
  bool IsWhole = true;      ///< Whole launches. Stretches of one launch are less alike.
  bool IsDisturbed = false; ///< Weft's own compiler ran meanwhile.
  bool IsCutShort = false;  ///< A challenger on trial had to give way.

  /// Femtoseconds for each work-item, and never 0.
  uint64_t pace() const;
};

/// The last few laps of one variant, all of one kind.
class RecentLaps {
public:
  void add(const Lap &Latest);
  bool areLike(const Lap &Other) const { return Count >= 2 && AreWhole == Other.IsWhole; }
  uint64_t bestPace() const;
  uint64_t worstPace() const;

private:
  std::array<uint64_t, 4> Paces{};
  uint64_t Count = 0;
  bool AreWhole = true;
};

/// Decides between two variants, in as few laps as their difference allows.
///
/// Laps are paired, and the order within the pairs follows the Thue-Morse sequence, which cancels both drift and
/// launches that alternate between two kinds of work.
class Duel {
public:
  enum class Verdict : uint8_t { Open, ChallengerWins, ChallengerLoses };

  /// To win, the challenger's time must be less than Needed, as a ratio to the champion's.
  Duel(const RecentLaps &ChampionsLaps, uint64_t Needed) : History(ChampionsLaps), Needed(Needed) {}

  bool isChallengersTurn(bool IsDisturbed) const;
  Verdict add(bool ByChallenger, const Lap &Latest);

  /// The pace past which a whole launch of the challenger is not worth finishing. Zero once it has shown a fair one.
  uint64_t trialPace() const;

  /// Whether it has gone on for longer than a clear difference would have needed.
  bool isClose() const;
  /// Whether the challenger has been well ahead once, so that the duel is worth more than a new rival is.
  bool isPromising() const;
  /// Zero before its first lap.
  uint64_t bestPace(bool OfChallenger) const { return Sides[OfChallenger ? 1 : 0].Best; }

private:
  struct Side {
    std::optional<Lap> Unpaired;
    uint64_t Best = 0;
    uint64_t Worst = 0;
    bool HasQuietLap = false;
  };

  struct Pair {
    uint64_t Ratio;
    bool IsWhole;
    bool IsDisturbed;
  };

  bool awaitsQuiet() const;
  uint64_t ratioOfBests() const { return ratioOf(bestPace(true), bestPace(false)); }
  Verdict judgeByHistory(bool ByChallenger, const Lap &Latest) const;
  Verdict judgeIfClear() const;
  Verdict judgeIfClose() const;

  RecentLaps History;
  uint64_t Needed;
  std::array<Side, 2> Sides; ///< The champion, then the challenger.
  std::vector<Pair> Pairs;
};

} // namespace weft
