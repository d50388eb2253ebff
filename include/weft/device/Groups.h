// How a range of work-items is cut into groups.
#pragma once

#include "weft/abi/Program.h"
#include "weft/abi/Variant.h"

#include <array>
#include <cstdint>

namespace weft::device {

using Sizes = std::array<uint64_t, 3>;

inline uint64_t volume(const Sizes &Each) { return Each[0] * Each[1] * Each[2]; }

/// Dimensions that it does not use have size 1 and offset 0.
struct NdRange {
  Sizes Offset{};
  Sizes Global{1, 1, 1};
  Sizes Local{}; ///< Zeros until one has been given or chosen.
  uint32_t Dimensions = 1;
};

/// The groups [First, End), numbered with dimension 0 running fastest. The default is all that there are.
struct GroupRange {
  uint64_t First = 0;
  uint64_t End = UINT64_MAX;
};

inline constexpr uint64_t PreferredRowMultiple = 32;
/// For each work-item.
inline constexpr uint64_t MaxPrivateBytes = uint64_t{64} << 20;

uint64_t maxGroupSize(const abi::KernelDescription &Kernel);

/// The local size of a launch that gives none. Nothing but these arguments and the settings decides it.
Sizes chooseLocalSize(const abi::KernelDescription &Kernel, const Sizes &Global, uint32_t Workers);

/// The groups for a variant that cannot tell them apart: as few as still share out well among the workers.
Sizes dissolvedLocalSize(const abi::VariantDescription &Variant, const Sizes &Global, uint32_t Workers,
                         uint64_t ExpectedNanoseconds);

/// See abi::VariantKey::RaggedRows.
bool hasRaggedRows(const abi::VariantDescription &Variant, const NdRange &Range);

} // namespace weft::device
