// A call from a kernel to the runtime that is made once for a whole vector of work-items.
#pragma once

#include <cstdint>

namespace weft::abi {

inline constexpr uint32_t MaxLanes = 64;
inline constexpr uint32_t MaxLaneOperands = 7;

/// What is the same each time the call is made. In lane N, operand I is
/// `Operands[I][N & Forms[I].LaneMask] + N * Forms[I].Stride`.
struct LaneCall {
  struct Form {
    int32_t Stride;
    uint32_t LaneMask;
  };
  uint32_t Tag;
  Form Forms[MaxLaneOperands];
};

using LaneOperands = int64_t[MaxLaneOperands][MaxLanes];

/// Active has a bit for each lane that makes the call, and is not zero.
using LaneFunction = void (*)(void *State, const LaneCall &Call, uint64_t Active, const LaneOperands &Operands);

} // namespace weft::abi
