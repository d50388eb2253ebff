#pragma once

#include "weft/abi/Layout.h"

namespace weft::compare {

/// One scalar of a kernel's memory.
struct Number {
  abi::NumberKind Kind;
  uint32_t Bytes;
  uint64_t Bits;

  bool isFloat() const { return Kind == abi::NumberKind::Float; }
  bool isNan() const;

  /// Of a float.
  double value() const;

  /// The shortest that reads back the same.
  std::string text() const;
};

inline constexpr uint64_t NanDistance = UINT64_MAX;

/// The steps from one number to the other. All NaNs are equal; the two zeros are one step apart.
uint64_t distance(Number A, Number B);

/// The absolute difference; infinite if only one is a NaN.
double gap(Number A, Number B);

} // namespace weft::compare
