// Shares a result's uncertainty out, by computing it again with one operand at a time left uncertain.
#include "Arithmetic.h"

#include <algorithm>
#include <map>

namespace weft::compare::bounds {
namespace {

/// So that infinite widths still add up.
constexpr double Widest = 1e300;

std::array<unsigned, 3> operandWidths(const Step &Next) {
  if (Next.Code == Op::Widen)
    return {Next.Width, Next.Width, Next.Width};
  if (Next.Code == Op::Select)
    return {1, Next.Width, Next.Width};
  return {Next.Code == Op::Unless ? Next.Width : Next.From, Next.From, Next.From};
}

} // namespace

Value Arithmetic::trace(const Step &Next, const Value &A, const Value &B, const Value &C) const {
  Value Result = compute(Next, A, B, C);
  if (Result.isExact())
    return Result;
  const std::array Given{A, B, C};
  std::array Middles = Given;
  for (size_t Index = 0; Index < Given.size(); ++Index)
    if (!Given[Index].isExact())
      Middles[Index] = middleOf(Given[Index], operandWidths(Next)[Index]);
  const auto WidthWith = [&](const std::array<Value, 3> &Operands) {
    return std::min(Widest, widthOf(compute(Next, Operands[0], Operands[1], Operands[2]), Next.Width));
  };
  const double Own = WidthWith(Middles);
  std::map<uint16_t, double> Shares{{Next.Line <= UINT16_MAX ? Next.Line : 0, Own}};
  double Total = Own;
  for (size_t Index = 0; Index < Given.size(); ++Index) {
    std::array Operands = Middles;
    Operands[Index] = Given[Index];
    // The least double lets an operand count where only several together make the result uncertain.
    const double Share = Given[Index].isExact() ? 0 : std::max(WidthWith(Operands) - Own, 1 / Widest);
    Total += Share;
    for (size_t Rank = 0; Rank < Trail::Length; ++Rank)
      Shares[Given[Index].Blame.Lines[Rank]] += Share * Given[Index].Blame.Percents[Rank] / 100;
  }
  Result.Blame = {};
  for (size_t Rank = 0; Rank < Trail::Length && !Shares.empty() && Total > 0; ++Rank) {
    const auto Largest = std::ranges::max_element(Shares, {}, [](const auto &Entry) { return Entry.second; });
    Result.Blame.Lines[Rank] = Largest->first;
    Result.Blame.Percents[Rank] = std::lround(100 * Largest->second / Total);
    Shares.erase(Largest);
  }
  return Result;
}

} // namespace weft::compare::bounds
