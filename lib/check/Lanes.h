#pragma once

#include "weft/abi/LaneCall.h"

#include <bit>

namespace weft::check {

/// One operand of a call, in all lanes.
struct Operand {
  const int64_t *Values;
  abi::LaneCall::Form Form;

  int64_t operator[](unsigned Lane) const { return Values[Lane & Form.LaneMask] + int64_t{Form.Stride} * Lane; }
  bool hasStride(int64_t Stride) const { return Form.LaneMask == 0 && Form.Stride == Stride; }
};

/// One call that a vector of work-items makes.
struct Lanes {
  const abi::LaneCall &Call;
  uint64_t Active;
  const abi::LaneOperands &Operands;

  uint32_t site() const { return Call.Tag; }
  unsigned first() const { return std::countr_zero(Active); }
  Operand operator[](unsigned Index) const { return {Operands[Index], Call.Forms[Index]}; }
};

template <class Function> void forEachLane(uint64_t Active, Function Visit) {
  for (; Active != 0; Active &= Active - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Active)));
}

} // namespace weft::check
