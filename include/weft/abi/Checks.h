// The checks that WEFT_CHECK can ask for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft::abi {

enum class Check : uint8_t { Bounds, ReadOnly, Alignment, Division, Races, Barriers, Uninitialized, SameValue };

inline constexpr std::array<std::string_view, 8> CheckNames = {"bounds", "read-only", "alignment",     "division",
                                                               "races",  "barriers",  "uninitialized", "same-value"};

/// A set of checks has this bit for each.
constexpr uint32_t bitOf(Check Which) { return 1U << static_cast<unsigned>(Which); }

constexpr bool includes(uint32_t Checks, Check Which) { return (Checks & bitOf(Which)) != 0; }

/// What `all` stands for. Writes of the same value are reported only on request.
inline constexpr uint32_t UsualChecks = bitOf(Check::SameValue) - 1;

} // namespace weft::abi
