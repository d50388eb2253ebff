#include "Numbers.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace weft::test {

Number Type::least() const {
  if (!isInteger())
    return -greatest();
  return Signed ? -greatest() - 1 : 0;
}

Number Type::greatest() const {
  if (isInteger())
    return std::ldexp(1.0L, static_cast<int>(8 * Bytes) - Signed) - 1;
  return std::ldexp(2 - std::ldexp(1.0L, 1 - Digits), MaxExponent);
}

Number Type::unitAt(Number X) const {
  if (isInteger())
    return 1;
  return std::ldexp(1.0L, std::clamp(std::ilogb(X), 1 - MaxExponent, MaxExponent) + 1 - Digits);
}

static Number whole(Number X, Rounding Mode) {
  switch (Mode) {
  case Rounding::TowardZero: return std::trunc(X);
  case Rounding::Up: return std::ceil(X);
  case Rounding::Down: return std::floor(X);
  case Rounding::NearestEven: break;
  }
  return std::rint(X);
}

Number Type::round(Number X, Rounding Mode) const {
  if (isInteger())
    return std::isnan(X) ? 0 : std::clamp(whole(X, Mode), least(), greatest()) + 0.0L;
  if (!std::isfinite(X))
    return X;
  const Number Rounded = whole(X / unitAt(X), Mode) * unitAt(X);
  if (std::abs(Rounded) <= greatest())
    return Rounded;
  const bool Overflows = Mode == Rounding::NearestEven || Mode == (X > 0 ? Rounding::Up : Rounding::Down);
  return std::copysign(Overflows ? HUGE_VALL : greatest(), X);
}

/// Calls Visit with a zero of the host's counterpart of the type.
static void withHostType(const Type &T, auto Visit) {
  const auto VisitIfSizeFits = [&](auto... Zeros) { ((sizeof(Zeros) == T.Bytes ? Visit(Zeros) : void()), ...); };
  if (!T.isInteger())
    return VisitIfSizeFits(_Float16(), float(), double());
  if (T.Signed)
    return VisitIfSizeFits(int8_t(), int16_t(), int32_t(), int64_t());
  VisitIfSizeFits(uint8_t(), uint16_t(), uint32_t(), uint64_t());
}

std::vector<std::byte> Type::encode(const Numbers &Values) const {
  std::vector<std::byte> Memory(Values.size() * Bytes);
  withHostType(*this, [&](auto Element) {
    for (size_t I = 0; I < Values.size(); ++I) {
      Element = static_cast<decltype(Element)>(Values[I]);
      std::memcpy(&Memory[I * Bytes], &Element, sizeof(Element));
    }
  });
  return Memory;
}

Numbers Type::decode(const std::vector<std::byte> &Memory) const {
  Numbers Values(Memory.size() / Bytes);
  withHostType(*this, [&](auto Element) {
    for (size_t I = 0; I < Values.size(); ++I) {
      std::memcpy(&Element, &Memory[I * Bytes], sizeof(Element));
      Values[I] = static_cast<Number>(Element);
    }
  });
  return Values;
}

std::vector<RoundingSuffix> roundingSuffixes(Rounding Default) {
  return {{"", Default},
          {"_rte", Rounding::NearestEven},
          {"_rtz", Rounding::TowardZero},
          {"_rtp", Rounding::Up},
          {"_rtn", Rounding::Down}};
}

bool identical(Number A, Number B) {
  return std::isnan(A) ? std::isnan(B) : A == B && std::signbit(A) == std::signbit(B);
}

double ulpError(const Type &T, Number Actual, Number Exact) {
  if (!std::isfinite(Actual) && identical(Actual, T.round(Exact)))
    return 0;
  if (Exact == 0)
    return identical(Actual, Exact) ? 0 : HUGE_VAL;
  if (std::isnan(Actual) || !std::isfinite(Exact) || std::signbit(Actual) != std::signbit(Exact))
    return HUGE_VAL;
  // An overflow counts as the next value after the greatest, unless no rounding was needed.
  if (std::isinf(Actual) && T.round(Exact) == Exact)
    return HUGE_VAL;
  const Number End = std::ldexp(1.0L, T.MaxExponent + 1);
  return static_cast<double>(std::abs(std::clamp(Actual, -End, End) - Exact) / T.unitAt(Exact));
}

std::string show(Number X) {
  char Text[80];
  std::snprintf(Text, sizeof(Text), "%a (%.20Lg)", static_cast<double>(X), X);
  return Text;
}

} // namespace weft::test
