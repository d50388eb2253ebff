#pragma once

#include "weft/device/Scheduler.h"

#include <cstdint>

namespace weft::device {

/// A reference to a function of a half-open range, which must not throw.
class RangeFunction {
public:
  RangeFunction() = default;
  template <class Function>
  RangeFunction(const Function &Body)
      : State(&Body), Call([](const void *Erased, uint64_t First, uint64_t End) {
          (*static_cast<const Function *>(Erased))(First, End);
        }) {}

  void operator()(uint64_t First, uint64_t End) const { Call(State, First, End); }

private:
  const void *State = nullptr;
  void (*Call)(const void *, uint64_t, uint64_t) = nullptr;
};

/// Value * Numerator / Denominator, or the largest known duration if that is less.
inline uint64_t scaled(uint64_t Value, uint64_t Numerator, uint64_t Denominator) {
  return std::min<__uint128_t>(static_cast<__uint128_t>(Value) * Numerator / Denominator, UnknownDuration - 1);
}

/// Covers [0, Count) with calls of Body, on this thread and on as many of the team as the expected time repays. Each
/// worker starts on the same part of the range every time. Returns an estimate of the time that one thread would take.
uint64_t parallelFor(const Team &Workers, uint64_t Count, uint64_t ExpectedNanoseconds, RangeFunction Body);

} // namespace weft::device
