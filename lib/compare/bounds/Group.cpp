#include "Group.h"

#include <algorithm>
#include <utility>

namespace weft::compare::bounds {
namespace {

constexpr uint64_t BranchesBetweenClocks = 1 << 16;

/// A way that no device takes may hold a loop that never ends, though each of its branches is certain.
constexpr uint32_t MostDoubtfulBranches = 1 << 15;

/// Once the forks have run out so often, they will again, and there is no point in waiting for it.
constexpr uint32_t Patience = 16, FewForks = 8;

} // namespace

bool Group::widens(const Item &One) const {
  return One.Forks > (Widenings > Patience ? FewForks : With.MostForks) || One.DoubtfulBranches > MostDoubtfulBranches;
}

bool Group::waits(const Kernel &Code) {
  return std::ranges::any_of(Code.Steps,
                             [](const Step &Next) { return Next.Code == Op::Barrier || Next.Code == Op::Collective; });
}

uint64_t Group::answer(const Item &One, const Step &Next) const {
  const Shape &Range = With.Range;
  const size_t D = Next.From;
  const auto LocalId = [&] {
    return D == 0 ? One.Id % Size[0] : D == 1 ? One.Id / Size[0] % Size[1] : One.Id / Size[0] / Size[1];
  };
  switch (static_cast<Query>(Next.Extra)) {
  case Query::GlobalId: return Range.Offset[D] + Id[D] * Range.Local[D] + LocalId();
  case Query::LocalId: return LocalId();
  case Query::GroupId: return Id[D];
  case Query::GlobalSize: return Range.Global[D];
  case Query::GlobalOffset: return Range.Offset[D];
  case Query::LocalSize: return Size[D];
  case Query::EnqueuedLocalSize: return Range.Local[D];
  case Query::GroupCount: return Range.groups(D);
  case Query::LocalLinearId: return One.Id;
  case Query::Dimensions: return Range.Dimensions;
  case Query::LaneId: return One.Id % Range.SubGroupSize;
  case Query::LaneCount: return Range.SubGroupSize;
  default: return One.Id / Range.SubGroupSize;
  }
}

void Group::follow(Item &One, uint32_t Index) const {
  const Edge &Way = With.Code.Edges[Index];
  const auto Position = std::ranges::lower_bound(One.Waiting, Way.Target, std::greater());
  const bool Joins = Position != One.Waiting.end() && *Position == Way.Target;
  const bool Widens = Way.Target <= One.Next && widens(One);
  bool Changes = !Widens || std::exchange(One.ChangesAt[Index], With.Places.changes() + 1) != With.Places.changes() + 1;
  for (const Step &Move : Way.Moves) {
    Value &Into = One.Registers[Move.To];
    const Value &Given = One.Registers[Move.A];
    if (!Widens) {
      Into = Joins ? join(Into, Given, Move.Width, Move.has(IsFloat), One.Doubt) : Given;
    } else if (!contains(Into, Given, Move.Width)) {
      Into = anything(Move.Width, Given.Why | One.Doubt);
      Changes = true;
    }
  }
  if (!Joins && Changes)
    One.Waiting.insert(Position, Way.Target);
}

void Group::branch(Item &One, const Step &Next) {
  if (++Branches % BranchesBetweenClocks == 0 && std::chrono::steady_clock::now() > With.Until)
    throw NoBounds("it took longer than --timeout allows");
  const Value &Condition = One.Registers[Next.A];
  if (Next.Code == Op::Branch && Condition.isExact()) {
    follow(One, Condition.Low != 0 ? Next.B : Next.C);
  } else if (Next.Code == Op::Branch) {
    One.Doubt |= Condition.Why | Forked;
    ++One.Forks;
    follow(One, Next.B);
    follow(One, Next.C);
  }
  One.Next = One.Waiting.empty() ? Ended : One.Waiting.back();
  if (!One.Waiting.empty())
    One.Waiting.pop_back();
  ++One.DoubtfulBranches;
  if (One.Waiting.empty()) {
    Widenings += widens(One) ? 1 : 0;
    One.Forks = One.DoubtfulBranches = One.Doubt = 0;
  }
}

void Group::advance(Item &One) {
  Value *const Registers = One.Registers.data();
  const Step *const Steps = With.Code.Steps.data();
  const auto Actor = [&] { return Memory::Actor{One.Id, One.Waiting.empty(), widens(One)}; };
  while (One.Next != Ended) {
    const Step &Next = Steps[One.Next];
    if (Next.Code >= Op::Branch) {
      branch(One, Next);
      continue;
    }
    const Value &A = Registers[Next.A], &B = Registers[Next.B], &C = Registers[Next.C];
    Value &Result = Registers[Next.To];
    switch (Next.Code) {
    case Op::Copy: Result = A; break;
    case Op::Query: Result = exactly(answer(One, Next)); break;
    case Op::AddressSpace: Result = With.Places.spaceOf(A); break;
    case Op::Load: Result = With.Places.load(Actor(), Next, A); break;
    case Op::Store:
    case Op::Atomic: Result = With.Places.update(Actor(), Next, A, B, C); break;
    case Op::CopyBytes:
    case Op::FillBytes: With.Places.copy(Actor(), Next, A, B, C); break;
    case Op::Barrier:
    case Op::Collective: return;
    default: Result = With.Traces ? With.Compute.trace(Next, A, B, C) : With.Compute.compute(Next, A, B, C);
    }
    ++One.Next;
  }
}

void Group::start(Item &One, uint32_t LocalId) const {
  // No step changes a constant or an argument.
  if (One.Registers.empty())
    One.Registers = With.Registers;
  One.Id = LocalId;
  One.Next = 0;
  One.ChangesAt.clear();
  With.Places.startItem(LocalId);
}

void Group::run(uint64_t LinearId) {
  const Shape &Range = With.Range;
  Id = Range.groupAt(LinearId);
  for (size_t D = 0; D < Size.size(); ++D)
    Size[D] = std::min(Range.Local[D], Range.Global[D] - Id[D] * Range.Local[D]);
  const uint32_t Count = Size[0] * Size[1] * Size[2];
  if (Items.empty())
    Items.resize(waits(With.Code) ? Range.Local[0] * Range.Local[1] * Range.Local[2] : 1);
  With.Places.startGroup(LinearId);
  for (uint32_t LocalId = 0; LocalId < Count; ++LocalId) {
    start(Items[LocalId % Items.size()], LocalId);
    advance(Items[LocalId % Items.size()]);
  }
  const std::span All(Items.data(), std::min<size_t>(Count, Items.size()));
  do {
    for (size_t First = 0; First < All.size(); First += Range.SubGroupSize)
      while (gather(All.subspan(First, std::min<size_t>(Range.SubGroupSize, All.size() - First)), true)) {
      }
  } while (gather(All, false));
}

} // namespace weft::compare::bounds
