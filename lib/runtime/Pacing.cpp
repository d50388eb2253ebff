#include "Pacing.h"

#include "weft/device/ParallelFor.h"

#include <algorithm>

namespace weft {
namespace {

// These are wall times. Whole launches are more alike than stretches, so all but long ones stay whole.
constexpr uint64_t LongLaunch = 64'000'000, BriefLaunch = 2'000'000;
constexpr uint64_t StretchInDuel = 8'000'000, StretchOutsideDuel = 24'000'000;

/// A first launch starts with this part of itself. Its start may be cheaper than its rest, so stretches grow by steps.
constexpr uint64_t ProbeDivisor = 64, Growth = 3;
constexpr uint64_t TrialDivisor = 32;
constexpr uint64_t GroupsPerWorker = 8;
constexpr uint64_t StretchesInRotation = 7;

} // namespace

bool Pacing::cuts(Outlook Next, uint64_t ExpectedNanoseconds) const {
  return Next != Outlook::Settled && (Next == Outlook::Rotating || ExpectedNanoseconds / Workers >= LongLaunch);
}

uint64_t Pacing::leastGroups(Outlook Next) const { return Next == Outlook::Rotating ? 1 : GroupsPerWorker * Workers; }

uint64_t Pacing::stretchItems(Outlook Next, uint64_t ItemsLeft, uint64_t ExpectedNanoseconds) const {
  if (Next == Outlook::Settled)
    return ItemsLeft;
  if (Next == Outlook::Rotating)
    return Items / StretchesInRotation;
  if (ExpectedNanoseconds == device::UnknownDuration)
    return Items / ProbeDivisor;
  const uint64_t Wall = ExpectedNanoseconds / Workers;
  if (Wall >= LongLaunch)
    return device::scaled(Items, Next == Outlook::InDuel ? StretchInDuel : StretchOutsideDuel, Wall);
  // A duel that began in stretches goes on in them.
  if (!IsProbing)
    return Next == Outlook::InDuel ? Items / (LongLaunch / StretchInDuel) : ItemsLeft;
  return Wall < BriefLaunch ? ItemsLeft : device::scaled(Items - ItemsLeft, Growth, 1);
}

bool Pacing::restIsLong(uint64_t ItemsLeft, uint64_t ExpectedNanoseconds) const {
  return device::scaled(ExpectedNanoseconds / Workers, ItemsLeft, Items) >= LongLaunch / 2;
}

bool Pacing::isWorthATrial(uint64_t TrialNanoseconds) { return TrialNanoseconds >= BriefLaunch; }

uint64_t Pacing::trialItems(const Lap &SoFar, uint64_t TrialNanoseconds) const {
  if (SoFar.Items == 0)
    return Items / TrialDivisor;
  const uint64_t WithinTime = device::scaled(SoFar.Items, TrialNanoseconds, SoFar.Nanoseconds + 1);
  if (WithinTime >= Items / 2)
    return Items - SoFar.Items;
  return std::max(WithinTime - std::min(WithinTime, SoFar.Items), Items / TrialDivisor);
}

} // namespace weft
