// Barriers, and what the work-items of a group or a sub-group compute together.
#include "Group.h"

#include <algorithm>

namespace weft::compare::bounds {
namespace {

constexpr uint64_t GlobalFence = 2;

/// What an exclusive scan gives the first work-item.
Value identityOf(const Step &Next) {
  const auto Code = static_cast<Op>(Next.Extra);
  if (Next.has(IsFloat))
    return exactly(bitsOf(Code == Op::Least      ? INFINITY
                          : Code == Op::Greatest ? -INFINITY
                          : Code == Op::Multiply ? 1
                                                 : 0,
                          Next.Width));
  const uint64_t Ones = maskOf(Next.Width), Sign = Next.has(IsSigned) ? Ones / 2 + 1 : 0;
  return exactly(Code == Op::Least || Code == Op::And ? Ones ^ Sign : Code == Op::Multiply ? 1 : Sign);
}

} // namespace

bool Group::gather(std::span<Item> Among, bool OfLanes) {
  const Step *First = nullptr;
  for (const Item &One : Among)
    if (const Step *Next = stepOf(One); Next && Next->has(AmongLanes) == OfLanes && (!First || Next < First))
      First = Next;
  if (!First)
    return false;
  std::vector<Item *> Members;
  for (Item &One : Among)
    if (stepOf(One) == First)
      Members.push_back(&One);
  if (First->Code == Op::Barrier)
    With.Places.passBarrier((Members[0]->Registers[First->A].Low & GlobalFence) != 0);
  else if (static_cast<Gathering>(First->From) != Gathering::Barrier)
    share(*First, Members, Among);
  for (Item *One : Members) {
    ++One->Next;
    advance(*One);
  }
  return true;
}

void Group::share(const Step &Next, std::span<Item *const> Members, std::span<Item> Among) const {
  const auto What = static_cast<Gathering>(Next.From);
  const auto Given = [&](const Item *One) { return One->Registers[Next.A]; };
  const auto Result = [&](Item *One) -> Value & { return One->Registers[Next.To]; };
  const uint32_t Lanes = With.Range.SubGroupSize;
  // Members that may not be here at all make the result open, unless all went the same ways.
  if (std::ranges::any_of(Members, [&](const Item *One) { return One->Waiting != Members[0]->Waiting; })) {
    for (Item *One : Members)
      Result(One) = anything(Next.Width, One->Doubt | Forked);
    return;
  }
  if (What == Gathering::Broadcast || What == Gathering::Shuffle) {
    for (Item *One : Members) {
      const Value &Index = One->Registers[Next.B];
      const uint64_t From = Next.has(AmongLanes) ? Index.Low % Lanes : Index.Low;
      const bool IsThere = From < Among.size() && stepOf(Among[From]) == &Next;
      Result(One) = Index.isExact() && IsThere ? Given(&Among[From])
                                               : anything(Next.Width, Index.isExact() ? Undefined : Index.Why | Forked);
    }
    return;
  }
  const Step Combine{What == Gathering::Ballot ? Op::Or : static_cast<Op>(Next.Extra),
                     Next.Width,
                     Next.Width,
                     static_cast<uint8_t>(Next.Flags | MayRegroup),
                     0,
                     0,
                     0,
                     0,
                     0,
                     Next.Line};
  const auto TermOf = [&](const Item *One) {
    if (What != Gathering::Ballot)
      return Given(One);
    const Value Holds =
        computeIntegers({.Code = Op::Compare, .Width = 1, .From = 32, .Extra = IsLess | IsGreater}, Given(One), {});
    return computeIntegers({Op::ShiftLeft, 64, 64}, Holds, exactly(One->Id % Lanes));
  };
  const uint64_t Cluster =
      What == Gathering::Cluster ? std::max<uint64_t>(Members[0]->Registers[Next.B].Low, 1) : UINT64_MAX;
  for (size_t Begin = 0, End = 0; Begin < Members.size(); Begin = End) {
    Value Whole = identityOf(Next);
    for (; End < Members.size() && Members[End]->Id / Cluster == Members[Begin]->Id / Cluster; ++End) {
      const Value Before = Whole, Term = TermOf(Members[End]);
      Whole = End == Begin  ? Term
              : With.Traces ? With.Compute.trace(Combine, Whole, Term, {})
                            : With.Compute.compute(Combine, Whole, Term, {});
      Result(Members[End]) = What == Gathering::Exclusive ? Before : Whole;
    }
    for (size_t Index = Begin; Index < End && What != Gathering::Inclusive && What != Gathering::Exclusive; ++Index)
      Result(Members[Index]) = Whole;
  }
}

} // namespace weft::compare::bounds
