#pragma once

#include "Race.h"

#include "weft/build/RaceRecord.h"
#include "weft/build/Variant.h"

namespace weft {

/// Stages the race for one habit of a kernel: gets the entrants' code, remembers the results in the cache, and reports
/// them. Where the settings force a schedule there is no race, and the first guess takes over when it arrives.
///
/// The caller serialises all calls. Code stays loaded for as long as this lives, as a launch may still be running it.
class Contest {
public:
  /// Looks in the cache for what earlier processes have left.
  Contest(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Description,
          abi::VariantKey FirstGuess, std::shared_ptr<const build::Variant> Usual, uint32_t Workers);

  bool isOpen() const { return IsOpen; }
  bool isInDuel() const { return Standings.challenger().has_value(); }
  bool hasAskedForCode() const { return HasAskedForCode; }
  size_t champion() const { return Standings.champion(); }
  uint64_t trialPace() const { return Standings.trialPace(); }
  const abi::LaunchFacts &facts() const { return Key.Facts; }
  const build::Variant &code(size_t Entrant) const { return *Code[Entrant]; }

  /// Takes in code that is ready. If MayCompile, asks for more, as far as the habit's thread time so far pays for it.
  void advance(uint64_t KernelNanoseconds, bool MayCompile);
  size_t next() const;
  void add(size_t Entrant, const Lap &Timed, uint64_t KernelNanoseconds);
  /// Its code does not suit the launches.
  void withdraw(size_t Entrant);
  /// No more launches will come.
  void abandon() { Coming = nullptr; }

private:
  void recall();
  abi::VariantKey keyOf(size_t Entrant) const;
  bool isRival(size_t Entrant) const { return Entrant != Race::FirstGuess && Entrant != Favourite; }
  uint64_t effortOf(size_t Entrant) const;
  bool canAffordRival(size_t Entrant, uint64_t KernelNanoseconds) const;
  std::optional<size_t> affordableFrom(size_t Entrant, uint64_t KernelNanoseconds) const;
  void request(uint64_t KernelNanoseconds);
  void receive(std::shared_ptr<const build::Variant> Loaded);
  void charge(size_t Entrant, const build::Generation &Work);
  void enterRivals(const abi::VariantDescription &FirstGuess);
  void publish();
  void storeRecord();
  void reportStandings() const;
  std::string nameOf(size_t Entrant) const;

  std::shared_ptr<const build::Module> Module;
  const abi::KernelDescription &Kernel;
  abi::VariantKey Key;
  const bool IsRaced;
  const uint64_t Number; ///< In this process.
  std::optional<build::CacheKey> RecordKey;

  Race Standings;
  build::RaceRecord Record;
  std::vector<std::shared_ptr<const build::Variant>> Code; ///< For each entrant, once it is loaded.
  std::optional<size_t> Favourite;                         ///< The winner that the record named.
  std::optional<size_t> Challenger;                        ///< As of the last publish().
  bool KnowsRivals = false;
  bool IsOpen = true;

  std::shared_ptr<build::PendingVariant> Coming;
  size_t ComingEntrant = 0;
  bool ComesCrowned = false;
  bool HasAskedForCode = false;
  uint64_t RivalNanoseconds = 0;  ///< Of the compiler.
  uint64_t SharedNanoseconds = 0; ///< Of the habit, that the process's total includes.
};

} // namespace weft
