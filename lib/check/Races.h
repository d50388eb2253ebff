#pragma once

#include "Incident.h"
#include "Lanes.h"
#include "Shadows.h"

namespace weft::check {

/// Of abi::Service::Track.
enum TrackOperand : unsigned { TrackedItem, TrackedOffset, TrackedTime, TrackedValue, TrackedObject, TrackedBytes };

/// Finds the races of the groups that one thread runs, with each other and with those of other threads.
///
/// Threads take no lock on a cell. Two accesses within nanoseconds may so miss each other, but each stamp is that of a
/// real access, and no race is made up.
class RaceDetector {
public:
  RaceDetector(const abi::CheckTable &Table, Shadows &Shared, const Geometry &Shape, uint32_t SubGroupSize,
               Incidents &Found);

  void startGroup(uint64_t Number);

  // See abi::Service.
  void track(const Lanes &Call);
  void release(const Lanes &Call);
  void acquire() { HasAcquired = true; }

private:
  class Sweep;

  uint8_t &releasesOf(uint64_t OfGroup, uint64_t Item) const {
    return Shared.ReleasesOfItems[OfGroup * device::volume(Shape.Range.Local) + Item];
  }

  const abi::CheckTable &Table;
  Shadows &Shared;
  const Geometry &Shape;
  uint32_t SubGroupSize;
  Incidents &Found;
  std::vector<uint64_t> LocalCells;
  uint64_t Group = 0;
  bool HasAcquired = false; ///< Some work-item of the group has seen the result of an atomic.
};

} // namespace weft::check
