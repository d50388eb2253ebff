// The set of values that a register or a place in memory may hold on a correct device.
#pragma once

#include "weft/abi/ScalarKernel.h"

#include <bit>
#include <cmath>

namespace weft::compare::bounds {

using namespace abi::scalar;

/// A bit for each Cause, and these.
using Causes = uint16_t;
inline constexpr Causes Forked = 1U << 12U;    ///< It hangs on an uncertain branch or address.
inline constexpr Causes Undefined = 1U << 13U; ///< It comes of undefined behaviour.
constexpr Causes bitOf(Cause Reason) { return 1U << static_cast<unsigned>(Reason); }

/// The lines that give most of a value's uncertainty, the largest first.
struct Trail {
  static constexpr size_t Length = 3;
  std::array<uint16_t, Length> Lines{};
  std::array<uint8_t, Length> Percents{};
};

/// Integers run from Low up to High, and may wrap around. Floats are held as their bits.
struct Value {
  uint64_t Low = 0, High = 0;
  /// Of a sum that may be regrouped, the sum of its terms' sizes; of filtered pixels, their spread.
  double Mass = 0;
  uint32_t Terms = 0;
  Causes Why = 0;
  uint8_t Zeros = 0; ///< Integers differ by multiples of this power of two.
  bool IsFloat : 1 = false;
  bool MayBeNan : 1 = false;
  bool IsProduct : 1 = false; ///< A sum may take it unrounded.
  Trail Blame;
  uint8_t Seams = 0; ///< Bit N: the bytes from N up and those below are separate ranges, as in a packed colour.

  bool isExact() const { return Low == High && !MayBeNan; }
};

inline Value exactly(uint64_t Bits) { return {Bits, Bits}; }
constexpr uint64_t maskOf(unsigned Width) { return Width >= 64 ? UINT64_MAX : (uint64_t{1} << Width) - 1; }
constexpr int64_t signExtend(uint64_t Bits, unsigned Width) {
  return static_cast<int64_t>(Bits << (64 - Width)) >> (64 - Width);
}
inline Value anything(unsigned Width, Causes Why) { return {.High = maskOf(Width), .Why = Why}; }

/// Floats as numbers. Low exceeds High where only a NaN is possible.
struct Range {
  double Low = INFINITY, High = -INFINITY;
  bool MayBeNan = false;

  void add(double X) {
    MayBeNan |= std::isnan(X);
    Low = X < Low ? X : Low;
    High = X > High ? X : High;
  }
  void add(const Range &Other) {
    *this = {std::min(Low, Other.Low), std::max(High, Other.High), MayBeNan || Other.MayBeNan};
  }
  bool hasNumbers() const { return Low <= High; }
  bool isWhole() const { return MayBeNan && Low == -INFINITY && High == INFINITY; }
  double size() const { return hasNumbers() ? std::max(-Low, High) : 0; }
};

inline constexpr Range AnyFloat{-INFINITY, INFINITY, true};

inline double numberOf(uint64_t Bits, unsigned Width) {
  if (Width == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(Bits));
  return Width == 64 ? std::bit_cast<double>(Bits)
                     : static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(Bits)));
}

/// Rounds to the nearest.
inline uint64_t bitsOf(double X, unsigned Width) {
  if (Width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(X));
  return Width == 64 ? std::bit_cast<uint64_t>(X) : std::bit_cast<uint16_t>(static_cast<_Float16>(X));
}

/// The gap between the floats around a number.
double ulpOf(double X, unsigned Width);

Range rangeOfBits(const Value &V, unsigned Width);

inline Range rangeOf(const Value &V, unsigned Width) {
  return V.IsFloat ? Range{numberOf(V.Low, Width), numberOf(V.High, Width), V.MayBeNan} : rangeOfBits(V, Width);
}

inline Value floats(const Range &Numbers, unsigned Width, Causes Why) {
  Value Made{.Low = bitsOf(Numbers.Low, Width),
             .High = bitsOf(Numbers.High, Width),
             .IsFloat = true,
             .MayBeNan = Numbers.MayBeNan};
  Made.Why = Made.isExact() ? 0 : Why;
  return Made;
}

/// Of each value from Low on, in steps of 2^Zeros, up to Low + Span.
Value integers(uint64_t Low, unsigned __int128 Span, unsigned Zeros, unsigned Width, Causes Why);

/// The same set or a larger one, as integers.
Value asIntegers(const Value &V, unsigned Width);

/// The least and the greatest, in the signed or the unsigned order.
std::pair<__int128, __int128> limitsOf(const Value &V, unsigned Width, bool Signed);

/// Why is added only where the two differ.
Value join(const Value &A, const Value &B, unsigned Width, bool AsFloats, Causes Why);

/// The zeros count as equal, as do all NaNs.
bool contains(const Value &Whole, const Value &Part, unsigned Width);

/// High less Low, as numbers.
double widthOf(const Value &V, unsigned Width);

/// One value of the set, near its middle.
Value middleOf(const Value &V, unsigned Width);

} // namespace weft::compare::bounds
