// Replays that may give a vendor's results bit for bit, which is the best explanation that there is.
#pragma once

#include "Differences.h"

namespace weft::compare {

/// What was learnt of the vendor.
struct Imitation {
  std::optional<Explanation> Whole; ///< Of all the differences.
  std::optional<uint64_t> Fusion;   ///< The way of fusing that it is held to.
  capture::Extent Local{};          ///< The vendor's sizes, or those that come nearest; zeros for any.
  uint32_t SubGroupSize = 0;
  std::optional<Cause> OtherShape;              ///< If those are not the reference's.
  std::vector<std::optional<Cause>> ShapeMoves; ///< For each difference, a size that is not known and changes it.
};

Imitation imitate(Replayer &Replays, const Differences &Found, bool MayFlush, const std::string &Source);

/// The largest local size of at most Limit work-items that divides the range, widest in the first dimension.
capture::Extent localSizeUpTo(const capture::Launch &Run, uint64_t Limit);

} // namespace weft::compare
