#include "Arithmetic.h"

#include <algorithm>

namespace weft::compare::bounds {
namespace {

using Wide = __int128;
using Unsigned = unsigned __int128;

unsigned relationOf(Wide X, Wide Y) { return X == Y ? IsEqual : X < Y ? IsLess : IsGreater; }

/// Shifts by the width or more give zero, and so does a division by zero.
uint64_t computeExactly(const Step &Next, uint64_t A, uint64_t B) {
  const auto Read = [&](uint64_t Bits) { return Next.has(IsSigned) ? Wide{signExtend(Bits, Next.From)} : Wide{Bits}; };
  switch (Next.Code) {
  case Op::Add: return A + B;
  case Op::Subtract: return A - B;
  case Op::Multiply: return A * B;
  case Op::Divide: return B == 0 ? 0 : Read(A) / Read(B);
  case Op::Remainder: return B == 0 ? 0 : Read(A) % Read(B);
  case Op::ShiftLeft: return B < 64 ? A << B : 0;
  case Op::ShiftRight: return Read(A) >> std::min<uint64_t>(B, 64);
  case Op::And: return A & B;
  case Op::Or: return A | B;
  case Op::Xor: return A ^ B;
  case Op::Least: return std::min(Read(A), Read(B));
  case Op::Greatest: return std::max(Read(A), Read(B));
  case Op::CountOnes: return std::popcount(A);
  case Op::LeadingZeros: return Next.Width - std::bit_width(A);
  case Op::TrailingZeros: return std::min<int>(std::countr_zero(A), Next.Width);
  case Op::Resize: return Read(A);
  case Op::Compare: return (relationOf(Read(A), Read(B)) & Next.Extra) != 0 ? 1 : 0;
  default: return A + B * Next.Extra;
  }
}

class Operands {
public:
  Operands(const Step &Next, const Value &Left, const Value &Right)
      : Next(Next), Width(Next.Width), A(asIntegers(Left, Next.From)), B(asIntegers(Right, Next.From)),
        Why(A.Why | B.Why) {}

  Value compute() const {
    const bool Signed = Next.has(IsSigned);
    const auto [LowA, HighA] = limitsOf(A, Next.From, Signed);
    const auto [LowB, HighB] = limitsOf(B, Next.From, Signed);
    // A compiler takes signed arithmetic not to overflow, and may undo it.
    if (Signed && (Why & Undefined) != 0 && Next.Code != Op::Least && Next.Code != Op::Greatest)
      return anything(Width, Why);
    switch (Next.Code) {
    case Op::Add: return sum(A.Low + B.Low);
    case Op::Subtract: return sum(A.Low - B.High);
    case Op::Multiply: return product(B);
    case Op::ShiftLeft:
      return B.isExact() ? withSeams(product(exactly(B.Low < Width ? uint64_t{1} << B.Low : 0)), B.Low)
                         : anything(Width, Why);
    case Op::ShiftRight:
      return corners([](Wide X, Wide Y) { return X >> std::clamp<Wide>(Y, 0, 64); }, Signed,
                     B.isExact() && B.Low < A.Zeros ? A.Zeros - B.Low : 0);
    case Op::Divide: return LowB <= 0 && HighB >= 0 ? anything(Width, Why) : corners(std::divides(), Signed, 0);
    case Op::Remainder: {
      if (LowB == HighB && LowB != 0 && LowA / LowB == HighA / LowB)
        return between(LowA % LowB, HighA % LowB);
      const Wide Largest = std::max({-LowB, HighB, Wide{1}}) - 1;
      return between(std::clamp<Wide>(LowA, -Largest, 0), std::clamp<Wide>(HighA, 0, Largest));
    }
    case Op::Least: return between(std::min(LowA, LowB), std::min(HighA, HighB));
    case Op::Greatest: return between(std::max(LowA, LowB), std::max(HighA, HighB));
    case Op::LeadingZeros: return between(computeExactly(Next, HighA, 0), computeExactly(Next, LowA, 0));
    case Op::CountOnes:
    case Op::TrailingZeros: return between(0, Width);
    case Op::Resize:
      return Width < Next.From ? integers(A.Low, span(A), A.Zeros, Width, Why)
                               : withSeams(between(LowA, HighA, A.Zeros), 0);
    case Op::Compare:
      return truthOf((LowA < HighB ? IsLess : 0) | (HighA > LowB ? IsGreater : 0) | (mayBeEqual() ? IsEqual : 0),
                     Next.Extra, Why);
    case Op::Advance: return advance();
    default: return bitwise();
    }
  }

private:
  static unsigned zerosOf(const Value &V) { return V.isExact() ? 64 : V.Zeros; }
  Unsigned span(const Value &V) const { return (V.High - V.Low) & maskOf(Next.From); }

  Value between(Wide Low, Wide High, unsigned Zeros = 0) const {
    return integers(Low, static_cast<Unsigned>(High) - static_cast<Unsigned>(Low), Zeros, Width, Why);
  }

  Value sum(uint64_t Low) const {
    return integers(Low, span(A) + span(B), std::min(zerosOf(A), zerosOf(B)), Width, Why);
  }

  template <class Function> Value cornersWith(const Value &Right, Function Of, bool Signed, unsigned Zeros) const {
    const auto [LowA, HighA] = limitsOf(A, Width, Signed);
    const auto [LowB, HighB] = limitsOf(Right, Width, Signed);
    const auto [Low, High] = std::minmax({Of(LowA, LowB), Of(LowA, HighB), Of(HighA, LowB), Of(HighA, HighB)});
    return between(Low, High, Zeros);
  }

  template <class Function> Value corners(Function Of, bool Signed, unsigned Zeros) const {
    return cornersWith(B, Of, Signed, Zeros);
  }

  Value product(const Value &Right) const {
    const unsigned Zeros = std::min({zerosOf(A) + std::countr_zero(Right.Low), zerosOf(Right) + std::countr_zero(A.Low),
                                     zerosOf(A) + zerosOf(Right)});
    return cornersWith(Right, std::multiplies(), true, Zeros);
  }

  bool mayBeEqual() const {
    return ((B.Low - A.Low) & maskOf(Next.From)) <= span(A) || ((A.Low - B.Low) & maskOf(Next.From)) <= span(B);
  }

  /// However wild the index, a correct kernel stays in its object.
  Value advance() const {
    constexpr Wide Furthest = Wide{1} << (ObjectBits - 4);
    const auto [Low, High] = limitsOf(B, 64, true);
    const Wide First = std::max(Low * Next.Extra, std::min(-Furthest, High * Next.Extra));
    const Wide Last = std::min(High * Next.Extra, std::max(Furthest, First));
    const bool IsCut = Last - First != (High - Low) * Next.Extra;
    const unsigned Zeros = std::min(zerosOf(A), (IsCut ? 0 : zerosOf(B)) + std::countr_zero(Next.Extra));
    return integers(A.Low + First, span(A) + (Last - First), Zeros, 64, Why);
  }

  /// The bits that differ within a set.
  uint64_t unknownIn(const Value &V) const {
    const auto [Low, High] = limitsOf(V, Width, false);
    return maskOf(std::bit_width(static_cast<uint64_t>(Low ^ High))) & ~maskOf(zerosOf(V));
  }

  /// Of two values that have no bit in common.
  Value packed(uint64_t OpenA, uint64_t OpenB) const {
    Value Whole = sum(A.Low + B.Low);
    if (A.Low > A.High || B.Low > B.High || Whole.Low != A.Low + B.Low || Whole.High != A.High + B.High)
      return Whole;
    bool HasSeveralRanges = false;
    for (unsigned Byte = 1; Byte < Width / 8; ++Byte) {
      const auto Straddles = [&](uint64_t Open) { return (Open & maskOf(8 * Byte)) != 0 && Open >> 8 * Byte != 0; };
      const auto Parts = [&](const Value &V, uint64_t Open) { return (V.Seams >> Byte & 1U) != 0 || !Straddles(Open); };
      if (Parts(A, OpenA) && Parts(B, OpenB)) {
        Whole.Seams |= 1U << Byte;
        HasSeveralRanges |= Straddles(OpenA | OpenB);
      }
    }
    Whole.Seams = HasSeveralRanges ? Whole.Seams : 0;
    return Whole;
  }

  /// Keeps the seams of A in a result that is just A, moved up by whole bytes.
  Value withSeams(Value Moved, uint64_t Bits) const {
    if (Bits % 8 == 0 && Bits < Width && A.High <= maskOf(Width) >> Bits && Moved.Low == A.Low << Bits &&
        Moved.High == A.High << Bits)
      Moved.Seams = A.Seams << Bits / 8;
    return Moved;
  }

  Value bitwise() const {
    const uint64_t OpenA = unknownIn(A), OpenB = unknownIn(B);
    const uint64_t SetA = A.Low & ~OpenA, SetB = B.Low & ~OpenB, MayA = SetA | OpenA, MayB = SetB | OpenB;
    if (Next.Code != Op::And && (MayA & MayB) == 0)
      return packed(OpenA, OpenB);
    if (Next.Code == Op::Xor && SetB == maskOf(Width))
      return integers(~A.High, span(A), A.Zeros, Width, Why);
    // A mask that keeps all the open bits only takes a constant away.
    if (Next.Code == Op::And && OpenB == 0 && (OpenA & ~SetB) == 0 && A.Low <= A.High)
      return integers(A.Low & SetB, span(A), A.Zeros, Width, Why);
    uint64_t Set = (SetA ^ SetB) & ~(OpenA | OpenB), May = Set | OpenA | OpenB;
    if (Next.Code != Op::Xor)
      std::tie(Set, May) =
          Next.Code == Op::And ? std::pair(SetA & SetB, MayA & MayB) : std::pair(SetA | SetB, MayA | MayB);
    return between(Set, May, std::countr_zero(Set ^ May));
  }

  const Step &Next;
  unsigned Width;
  Value A, B;
  Causes Why;
};

} // namespace

Value computeIntegers(const Step &Next, const Value &A, const Value &B) {
  if (A.isExact() && B.isExact())
    return exactly(computeExactly(Next, A.Low, B.Low) & maskOf(Next.Width));
  return Operands(Next, A, B).compute();
}

} // namespace weft::compare::bounds
