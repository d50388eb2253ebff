#pragma once

#include "weft/abi/Launch.h"
#include "weft/device/Groups.h"
#include "weft/device/Team.h"

#include <optional>

namespace weft::device {

class PrivateSums;

/// Runs groups of a range that is not empty and has its local size: all of them, unless the variant canBeCut. Fills in
/// the geometry of Record, whose other fields the caller has set. Returns what parallelFor does, or nothing if a thread
/// found no memory to work in.
std::optional<uint64_t> launch(const Team &Workers, abi::KernelEntry Entry, const abi::VariantDescription &Variant,
                               const NdRange &Range, abi::Launch &Record, uint64_t ExpectedNanoseconds,
                               GroupRange Groups = {}, PrivateSums *Sums = nullptr);

} // namespace weft::device
