// The decisions of a race, with made-up times.
#include "runtime/Race.h"
#include "runtime/Pacing.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace weft {
namespace {

constexpr uint64_t Millisecond = 1'000'000;

/// Launches a kernel whose entrants take the given milliseconds. Code arrives as soon as it is wanted.
class Track {
public:
  explicit Track(std::vector<double> Milliseconds) : Times(std::move(Milliseconds)), Runs(Times.size()) {
    while (Standings.entrants().size() < Times.size())
      Standings.addRival();
    for (int Round = 0; Round < 3; ++Round)
      run();
  }

  void launch(int Count = 1) {
    for (; Count != 0; --Count) {
      if (const std::optional<size_t> Wanted = Standings.wanted())
        Standings.arrive(*Wanted);
      run();
    }
  }

  size_t finish() {
    while (Standings.isOpen() && Launches < 100'000)
      launch();
    EXPECT_FALSE(Standings.isOpen());
    return Standings.champion();
  }

  Race Standings;
  std::vector<double> Times;
  std::vector<int> Runs;
  int Launches = 0;
  std::function<double(size_t Entrant)> Factor = [](size_t) { return 1.0; };
  std::function<uint64_t()> Size = [] { return 1; };
  bool IsDisturbed = false;
  bool IsWhole = true;

private:
  void run() {
    const size_t Entrant = Standings.next(IsDisturbed);
    const uint64_t Scale = Size();
    const auto Taken = static_cast<uint64_t>(Times[Entrant] * Factor(Entrant) * Millisecond);
    Standings.add(Entrant, {Taken * Scale, 1000 * Scale, IsWhole, IsDisturbed});
    ++Runs[Entrant];
    ++Launches;
  }
};

TEST(RaceTest, TheFastestWins) {
  EXPECT_EQ(Track({10, 6, 7, 2, 5}).finish(), 3U);
  EXPECT_EQ(Track({10, 6, 5.5, 8}).finish(), 2U);
  EXPECT_EQ(Track({0.004, 0.003, 0.002}).finish(), 2U);
}

TEST(RaceTest, ASlowerHotVariantIsRefused) {
  for (const double Slower : {10.2, 13.0, 300.0})
    EXPECT_EQ(Track({10, Slower, Slower}).finish(), Race::Usual) << Slower;
}

TEST(RaceTest, ARivalNeedsAMarginAndTheFirstGuessNone) {
  EXPECT_EQ(Track({10, 9.9, 9.7}).finish(), Race::FirstGuess);
  EXPECT_EQ(Track({10, 9.9, 9.5}).finish(), 2U);
}

TEST(RaceTest, ClearCasesTakeOneOrTwoLaunches) {
  Track Rout({10, 300}), Loss({10, 15}), Leap({10, 2}), Win({10, 7});
  for (Track *Each : {&Rout, &Loss, &Leap, &Win})
    Each->finish();
  EXPECT_EQ(Rout.Runs[1], 1);
  EXPECT_EQ(Loss.Runs[1], 2);
  EXPECT_EQ(Leap.Runs, (std::vector{3, 1}));
  EXPECT_EQ(Win.Runs, (std::vector{4, 1}));
}

TEST(RaceTest, AFirstRunThatPaysPageFaultsDoesNotLose) {
  Track Cold({1, 0.9});
  Cold.Factor = [&](size_t Entrant) { return Cold.Runs[Entrant] == 0 ? 8 : 1; };
  EXPECT_EQ(Cold.finish(), 1U);
}

TEST(RaceTest, TimesCountForEachWorkItem) {
  Track Uneven({1, 1.5});
  Uneven.Size = [&] { return Uneven.Standings.next(false) == Race::Usual ? 10 : 1; };
  EXPECT_EQ(Uneven.finish(), Race::Usual);
}

TEST(RaceTest, NoiseSeldomDecides) {
  int Right = 0;
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    std::mt19937 Random(Seed);
    Track Noisy({10, 11, 9, 10});
    Noisy.Factor = [&](size_t) { return Random() % 10 == 0 ? 2 : 1 + Random() % 80 / 1000.0; };
    Right += Noisy.finish() == 2 ? 1 : 0;
  }
  EXPECT_GE(Right, 190);
}

TEST(RaceTest, WorkThatAlternatesOrDriftsCrownsNoSlowerCode) {
  for (const int Phase : {0, 1}) {
    for (const auto &[Hot, Winner] : {std::pair{11.0, 0U}, {9.0, 1U}}) {
      Track RedBlack({10, Hot});
      RedBlack.Factor = [&](size_t) { return (RedBlack.Launches + Phase) % 2 == 0 ? 1 : 3; };
      EXPECT_EQ(RedBlack.finish(), Winner);
    }
  }
  Track Shrinking({10, 10.5});
  Shrinking.Factor = [&](size_t) { return 1.12 - 0.04 * Shrinking.Launches; };
  EXPECT_EQ(Shrinking.finish(), Race::Usual);
}

TEST(RaceTest, LapsHoldWholeCyclesOfLaunches) {
  for (int Phase = 0; Phase < 10; ++Phase) {
    // Each pass has half the work-items of the last, and takes as long.
    Track Sort({1.2, 1, 0.8, 0.9});
    Sort.Size = [&] { return uint64_t{512} >> (Sort.Launches + Phase) % 10; };
    Sort.Factor = [&](size_t) { return 1.0 / static_cast<double>(Sort.Size()); };
    EXPECT_EQ(Sort.finish(), 2U) << Phase;
  }
}

TEST(RaceTest, NoRivalIsCompiledWhileAChallengerIsAhead) {
  Track Long({100, 88, 99, 99});
  while (Long.Standings.champion() == Race::Usual)
    Long.launch();
  EXPECT_EQ(Long.Standings.champion(), 1U);
  EXPECT_EQ(Long.Runs[2], 0);
}

TEST(RaceTest, DisturbedLapsDecideOnlyClearCases) {
  Track Close({10, 11}), Clear({10, 3});
  Close.IsDisturbed = Clear.IsDisturbed = true;
  Close.Factor = [&](size_t Entrant) { return Close.IsDisturbed && Entrant == Race::Usual ? 1.6 : 1; };
  Close.launch(100);
  EXPECT_EQ(Close.Standings.champion(), Race::Usual);
  EXPECT_TRUE(Close.Standings.isOpen());
  Close.IsDisturbed = false;
  EXPECT_EQ(Close.finish(), Race::Usual);
  EXPECT_EQ(Clear.finish(), 1U);
}

TEST(RaceTest, OneCheapStretchDoesNotWin) {
  Track Long({8, 9});
  Long.IsWhole = false;
  Long.Factor = [&](size_t) { return Long.Launches == 3 ? 0.1 : 1; };
  EXPECT_EQ(Long.finish(), Race::Usual);
}

TEST(RaceTest, RivalsAreCompiledOnlyAfterAQuietSpell) {
  Track Busy({10, 2, 1});
  Busy.IsDisturbed = true;
  Busy.launch(50);
  EXPECT_EQ(Busy.Runs[2], 0);
  Busy.IsDisturbed = false;
  EXPECT_EQ(Busy.finish(), 2U);
}

TEST(RaceTest, ACloseDuelGivesWayAndIsFinishedLater) {
  Track Slow({100, 40, 39.9, 10});
  Slow.launch(10);
  EXPECT_EQ(Slow.Standings.champion(), 3U);
  Slow.finish();
  EXPECT_EQ(Slow.Standings.entrants()[2].Progress, Race::State::Tried);
}

TEST(RaceTest, AWinnerThatSlowsMeetsTheRunnerUp) {
  Track Changing({10, 5, 6, 20});
  ASSERT_EQ(Changing.finish(), 1U);
  Changing.Times[1] = 9;
  Changing.launch(5);
  EXPECT_FALSE(Changing.Standings.isOpen());
  Changing.launch(20);
  EXPECT_EQ(Changing.Standings.champion(), 2U);
}

TEST(RaceTest, ADuelOnABusyMachineIsHeldAgain) {
  Track Busy({30, 45});
  ASSERT_EQ(Busy.finish(), Race::Usual);
  Busy.Times = {10, 8};
  Busy.launch(20);
  EXPECT_EQ(Busy.Standings.champion(), Race::FirstGuess);
}

TEST(RaceTest, AChallengerIsOnTrialUntilItHasShownAFairTime) {
  Track Fair({1, 1.1}), Poor({1, 9});
  const uint64_t Twice = Lap{2 * Millisecond, 1000}.pace();
  Fair.Standings.arrive(1);
  EXPECT_EQ(Fair.Standings.trialPace(), Twice);
  Fair.launch();
  Poor.launch();
  EXPECT_EQ(Fair.Standings.trialPace(), 0U);
  EXPECT_EQ(Poor.Standings.trialPace(), Twice);
}

TEST(RaceTest, SecondLooksBackOffAndSkipTheHopeless) {
  Track Ageing({2, 1}), Hopeless({300, 1});
  Ageing.finish();
  Hopeless.finish();
  const int Before = Ageing.Runs[0], HopelessBefore = Hopeless.Runs[0];
  for (int Age = 0; Age < 30; ++Age) {
    Ageing.Times = {2 * Ageing.Times[0], 2 * Ageing.Times[1]};
    Ageing.launch(20);
  }
  EXPECT_GT(Ageing.Runs[0], Before);
  EXPECT_LE(Ageing.Runs[0], Before + 7 * 4);
  Hopeless.Times[1] = 3;
  Hopeless.launch(100);
  EXPECT_EQ(Hopeless.Runs[0], HopelessBefore);
}

TEST(RaceTest, AWithdrawnChallengerRunsNoMore) {
  Track Unfit({10, 9.9});
  Unfit.launch();
  Unfit.Standings.withdraw(1);
  Unfit.launch(10);
  EXPECT_EQ(Unfit.Runs[1], 1);
  EXPECT_FALSE(Unfit.Standings.isOpen());
}

TEST(RaceTest, WideRivalsAreExpectedToCompileFarLonger) {
  EXPECT_EQ(compileEffortOf({.Width = 1}), compileEffortOf({.Width = 8}));
  EXPECT_GT(compileEffortOf({.Width = 64}), 4 * compileEffortOf({.Width = 16}));
  EXPECT_GT(compileEffortOf({.Width = 8, .Inlining = 32000}), 4 * compileEffortOf({.Width = 8, .Inlining = 4000}));
}

TEST(RaceTest, TheShareForCompilingFallsToAFewPerCent) {
  constexpr uint64_t Hour = 3'600'000 * Millisecond;
  EXPECT_LT(kernelAllowance(10 * Millisecond), 30 * Millisecond);
  EXPECT_GE(kernelAllowance(400 * Millisecond), 3 * (150 * Millisecond));
  EXPECT_LT(kernelAllowance(Hour), Hour / 25);
  EXPECT_LT(processAllowance(Hour), Hour / 20);
}

TEST(PacingTest, ATrialGoesOnOnlyAsFarAsItsTimeAllows) {
  constexpr uint64_t Items = 3200, Limit = 20 * Millisecond;
  const Pacing Pace(Items, 4, 40 * Millisecond);
  EXPECT_EQ(Pace.trialItems({}, Limit), 100U);
  EXPECT_EQ(Pace.trialItems({Millisecond / 2, 100}, Limit), 3100U);
  EXPECT_LE(Pace.trialItems({4 * Millisecond, 100}, Limit), 400U);
}

TEST(PacingTest, OnlyLongOrUnknownLaunchesOfAnOpenRaceAreCut) {
  using enum Pacing::Outlook;
  constexpr uint64_t Items = 1 << 20, Workers = 4, Long = Workers * 800 * Millisecond;
  const Pacing Known(Items, Workers, Long), Unknown(Items, Workers, device::UnknownDuration);
  EXPECT_FALSE(Known.cuts(Settled, Long));
  EXPECT_FALSE(Known.cuts(InDuel, Workers * 40 * Millisecond));
  EXPECT_TRUE(Known.cuts(Open, Long));
  EXPECT_EQ(Known.stretchItems(InDuel, Items, Long), Items / 100);
  EXPECT_EQ(Known.stretchItems(Settled, Items / 2, Long), Items / 2);

  EXPECT_TRUE(Unknown.cuts(Open, device::UnknownDuration));
  const uint64_t Probe = Unknown.stretchItems(Open, Items, device::UnknownDuration);
  EXPECT_LE(Probe, Items / 32);
  EXPECT_EQ(Unknown.stretchItems(Open, Items - Probe, Millisecond), Items - Probe);
  EXPECT_FALSE(Unknown.restIsLong(Items - Probe, 20 * Millisecond));
}

} // namespace
} // namespace weft
