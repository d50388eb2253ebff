// The optimisations that WEFT_DISABLE can switch off. None of them changes a result.
#pragma once

#include <array>
#include <string_view>

namespace weft::compiler {

enum class Rule {
  AllLanesOn,
  CombineAtomics,
  CpuCosts, ///< Without it, masks and gathers count as cheap, so any CPU can run the forms chosen for AVX-512.
  Dimension,
  Dissolve,
  GroupAccesses,
  GroupControl,
  GuessDense,
  Interchange,
  InterleavePrivate,
  Narrow,
  NoAlias,
  Outline,
  ShortOffsets,
  SplitLoops,
  Stream,
  Unroll,
  Width,
};

inline constexpr std::array<std::string_view, 18> RuleNames = {
    "all-lanes-on",   "combine-atomics", "cpu-costs",   "dimension",     "dissolve",
    "group-accesses", "group-control",   "guess-dense", "interchange",   "interleave-private",
    "narrow",         "no-alias",        "outline",     "short-offsets", "split-loops",
    "stream",         "unroll",          "width"};

} // namespace weft::compiler
