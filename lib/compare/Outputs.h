#pragma once

#include "Replay.h"

namespace weft::compare {

/// A stretch of a region that is read as the elements of one argument.
struct Output {
  std::string Name;
  std::string Type;
  std::optional<uint32_t> Argument;
  abi::ElementLayout Layout;
  uint64_t Origin = 0; ///< Of element 0. Like Begin and End, it is an offset in the region.
  uint32_t Region = 0;
  uint64_t Begin = 0;
  uint64_t End = 0;
  bool IsRounded = false; ///< Pixels to which a device converts with an error of its own.

  /// The first element that reaches into the stretch, and how many do.
  int64_t firstElement() const;
  uint64_t elements() const;

  /// The number of scalars.
  uint64_t values() const;
};

/// Covers each byte of the region once. Where arguments overlap, one that may be written to is preferred.
std::vector<Output> outputsOf(const capture::Launch &Run, uint32_t Region, const std::vector<Parameter> &Parameters);

} // namespace weft::compare
