#include "Value.h"

#include <algorithm>

namespace weft::compare::bounds {
namespace {

uint64_t spanOf(const Value &V, unsigned Width) { return (V.High - V.Low) & maskOf(Width); }

} // namespace

double ulpOf(double X, unsigned Width) {
  const auto [Digits, Least] = Width == 32   ? std::pair(23, -126)
                               : Width == 64 ? std::pair(52, -1022)
                                             : std::pair(10, -14);
  const int Exponent = std::max(static_cast<int>(std::bit_cast<uint64_t>(X) >> 52U & 0x7ffU) - 1023, Least) - Digits;
  return Exponent > -1023 ? std::bit_cast<double>(static_cast<uint64_t>(Exponent + 1023) << 52U)
                          : std::ldexp(1.0, Exponent);
}

Range rangeOfBits(const Value &V, unsigned Width) {
  Range Numbers;
  Numbers.add(numberOf(V.Low, Width));
  if (V.Low == V.High)
    return Numbers;
  Numbers.add(numberOf(V.High, Width));
  const bool HasOneSign = V.Low < V.High && (V.Low ^ V.High) >> (Width - 1) == 0;
  return HasOneSign && !Numbers.MayBeNan ? Numbers : AnyFloat;
}

Value integers(uint64_t Low, unsigned __int128 Span, unsigned Zeros, unsigned Width, Causes Why) {
  const uint64_t Mask = maskOf(Width);
  if (Span == 0 || Zeros >= Width)
    return exactly(Low & Mask);
  if (const uint64_t Whole = Mask & ~maskOf(Zeros); Span >= Whole) {
    Low &= maskOf(Zeros);
    Span = Whole;
  }
  return {.Low = Low & Mask,
          .High = (Low + static_cast<uint64_t>(Span)) & Mask,
          .Why = Why,
          .Zeros = static_cast<uint8_t>(Zeros)};
}

Value asIntegers(const Value &V, unsigned Width) {
  if (!V.IsFloat)
    return V;
  if (V.MayBeNan || (V.Low ^ V.High) >> (Width - 1) != 0)
    return anything(Width, V.Why);
  return {.Low = std::min(V.Low, V.High), .High = std::max(V.Low, V.High), .Why = V.Why};
}

std::pair<__int128, __int128> limitsOf(const Value &V, unsigned Width, bool Signed) {
  const Value Set = asIntegers(V, Width);
  const auto Read = [&](uint64_t Bits) { return Signed ? __int128{signExtend(Bits, Width)} : __int128{Bits}; };
  if (Read(Set.Low) <= Read(Set.High))
    return {Read(Set.Low), Read(Set.High)};
  const __int128 Least = Read(Signed ? maskOf(Width) / 2 + 1 : 0) + (Set.Low & maskOf(Set.Zeros));
  return {Least, Least + (maskOf(Width) & ~maskOf(Set.Zeros))};
}

Value join(const Value &A, const Value &B, unsigned Width, bool AsFloats, Causes Why) {
  const bool AreSame = A.Low == B.Low && A.High == B.High && A.MayBeNan == B.MayBeNan;
  Why = A.Why | B.Why | (AreSame ? 0 : Why);
  Value Joined = A;
  if (AreSame && A.isExact()) {
    Joined.IsProduct = A.IsProduct || B.IsProduct;
  } else if (AsFloats || (A.IsFloat && !A.isExact()) || (B.IsFloat && !B.isExact())) {
    Range Numbers = rangeOf(A, Width);
    Numbers.add(rangeOf(B, Width));
    // The two zeros are one number, but other bits.
    if (Numbers.Low == 0 && Numbers.High == 0)
      Numbers = {-0.0, 0.0, Numbers.MayBeNan};
    Joined = floats(Numbers, Width, Why);
    Joined.IsProduct = A.IsProduct || B.IsProduct;
  } else {
    const auto From = [&](const Value &First, const Value &Second) {
      return std::max<unsigned __int128>(spanOf(First, Width),
                                         static_cast<unsigned __int128>((Second.Low - First.Low) & maskOf(Width)) +
                                             spanOf(Second, Width));
    };
    const unsigned Zeros =
        std::min({A.isExact() ? 64 : A.Zeros, B.isExact() ? 64 : B.Zeros, std::countr_zero(A.Low ^ B.Low)});
    Joined = integers(From(A, B) <= From(B, A) ? A.Low : B.Low, std::min(From(A, B), From(B, A)), Zeros, Width, Why);
  }
  Joined.Blame = A.Blame.Percents[0] != 0 ? A.Blame : B.Blame;
  return Joined;
}

bool contains(const Value &Whole, const Value &Part, unsigned Width) {
  if (Whole.IsFloat) {
    const Range Outer = rangeOf(Whole, Width), Inner = rangeOf(Part, Width);
    return (Outer.MayBeNan || !Inner.MayBeNan) &&
           (!Inner.hasNumbers() || (Outer.Low <= Inner.Low && Inner.High <= Outer.High));
  }
  const Value Inner = asIntegers(Part, Width);
  const uint64_t Start = (Inner.Low - Whole.Low) & maskOf(Width), Span = spanOf(Whole, Width);
  if ((Start & maskOf(Whole.Zeros)) != 0 || (!Inner.isExact() && Inner.Zeros < Whole.Zeros))
    return false;
  return Span == (maskOf(Width) & ~maskOf(Whole.Zeros)) || (Start <= Span && spanOf(Inner, Width) <= Span - Start);
}

double widthOf(const Value &V, unsigned Width) {
  if (!V.IsFloat || V.isExact())
    return static_cast<double>(spanOf(V, Width));
  const Range Numbers = rangeOf(V, Width);
  if (!Numbers.hasNumbers())
    return 0;
  return Numbers.MayBeNan ? INFINITY : Numbers.High - Numbers.Low;
}

Value middleOf(const Value &V, unsigned Width) {
  if (!V.IsFloat)
    return exactly((V.Low + (spanOf(V, Width) / 2 & ~maskOf(V.Zeros))) & maskOf(Width));
  const Range Numbers = rangeOf(V, Width);
  const double Middle = Numbers.Low / 2 + Numbers.High / 2;
  return V.isExact() ? V : exactly(bitsOf(std::isfinite(Middle) ? Middle : 1, Width));
}

} // namespace weft::compare::bounds
