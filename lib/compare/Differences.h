#pragma once

#include "Number.h"
#include "Outputs.h"
#include "Replayer.h"

#include <bit>

namespace weft::compare {

/// A scalar on which the vendor and the reference disagree.
struct Disagreement {
  uint64_t Index;  ///< Among all of the launch's. It is the same in every scan.
  size_t InOutput; ///< An index of Differences::outputs().
  int64_t Element;
  const abi::Field *Part;
  uint64_t Lane;
  Number Vendor, Reference;
  Number Replayed; ///< By the latest replay.
};

/// The vendor's and the reference's results, for the regions in which they differ. Both lie on disk, and are scanned.
class Differences {
public:
  /// Takes the reference's results from the replayer's latest run.
  Differences(Replayer &Replays, const Tolerance &Within);

  const std::vector<Output> &outputs() const { return Outputs; }

  void scan(const std::function<void(const Disagreement &)> &Visit) const;

  /// Whether the latest replay changed any of these regions.
  bool replayDiffers() const;

  /// The number of scalars that it changed.
  uint64_t countChanged() const;

  /// Whether the vendor's results and the latest replay's have the same values as the reference's, in other places.
  struct Permuted {
    bool Vendor, Replayed;
  };
  Permuted findPermutations(const Output &Of) const;

  /// Counts, measures and maps the differences of each output that has any.
  std::vector<Difference> describe(const std::vector<bool> &Explained) const;

private:
  template <class Visitor> void forEachValue(const Output &Of, bool SkipEqual, Visitor Visit) const;
  bool isTolerated(Number Theirs, Number Ours) const;
  Map emptyMap(const Output &Of) const;

  const Replayer &Replays;
  Tolerance Within;
  MemoryFile Vendor = MemoryFile::onDisk();
  MemoryFile Reference = MemoryFile::onDisk();
  std::vector<capture::Contents> ReferenceResults;
  std::vector<Output> Outputs;
};

/// The place of a distance in a histogram: 0 for 1, then 1 for 2, 2 for up to 4, and so on.
inline size_t bucketOf(uint64_t Distance) { return std::bit_width(Distance - 1); }

} // namespace weft::compare
