#include "reference/Intrinsic.h"

#include "Case.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>

namespace weft::differential {
namespace {

using Action = Intrinsic::Action;
using Operation = Intrinsic::Operation;

template <typename T> T identityOf(Operation Combiner) {
  using Limits = std::numeric_limits<T>;
  switch (Combiner) {
  case Operation::Mul: return 1;
  case Operation::Min: return Limits::has_infinity ? Limits::infinity() : Limits::max();
  case Operation::Max: return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  case Operation::And: return static_cast<T>(-1);
  default: return 0;
  }
}

template <typename T> T combine(Operation Combiner, T Left, T Right) {
  if (Combiner == Operation::Min || Combiner == Operation::Max)
    return Combiner == Operation::Min ? std::min(Left, Right) : std::max(Left, Right);
  if constexpr (std::is_floating_point_v<T>) {
    return Combiner == Operation::Add ? Left + Right : Left * Right;
  } else {
    const auto A = static_cast<uint64_t>(static_cast<std::make_unsigned_t<T>>(Left));
    const auto B = static_cast<uint64_t>(static_cast<std::make_unsigned_t<T>>(Right));
    switch (Combiner) {
    case Operation::Add: return static_cast<T>(A + B);
    case Operation::Mul: return static_cast<T>(A * B);
    case Operation::And: return static_cast<T>(A & B);
    case Operation::Or: return static_cast<T>(A | B);
    default: return static_cast<T>(A ^ B);
    }
  }
}

bool contributes(const Intrinsic &Call, const Participant &From, const Participant &To) {
  switch (Call.Kind) {
  case Action::Inclusive: return From.Index <= To.Index;
  case Action::Exclusive: return From.Index < To.Index;
  case Action::Cluster: return (From.Index ^ To.Index) < To.Selector;
  default: return true;
  }
}

template <typename T, typename Unsigned> void fold(const Intrinsic &Call, std::span<Participant *const> All) {
  for (Participant *To : All) {
    T Total = identityOf<T>(Call.Combiner);
    for (const Participant *From : All)
      if (contributes(Call, *From, *To))
        Total = combine(Call.Combiner, Total, std::bit_cast<T>(static_cast<Unsigned>(From->Value)));
    To->Result = std::bit_cast<Unsigned>(Total);
  }
}

template <typename Unsigned> void foldIntegers(const Intrinsic &Call, std::span<Participant *const> All) {
  Call.Class == 'i' ? fold<std::make_signed_t<Unsigned>, Unsigned>(Call, All) : fold<Unsigned, Unsigned>(Call, All);
}

void foldAny(const Intrinsic &Call, std::span<Participant *const> All) {
  if (Call.Class == 'f')
    return Call.Bits == 32 ? fold<float, uint32_t>(Call, All) : fold<double, uint64_t>(Call, All);
  switch (Call.Bits) {
  case 8: return foldIntegers<uint8_t>(Call, All);
  case 16: return foldIntegers<uint16_t>(Call, All);
  case 32: return foldIntegers<uint32_t>(Call, All);
  default: return foldIntegers<uint64_t>(Call, All);
  }
}

} // namespace

Intrinsic Intrinsic::named(const std::string &Name) {
  static const std::pair<std::string, Action> Actions[] = {
      {"global.id", Action::GlobalId},
      {"local.id", Action::LocalId},
      {"group.id", Action::GroupId},
      {"global.size", Action::GlobalSize},
      {"global.offset", Action::GlobalOffset},
      {"enqueued.local.size", Action::EnqueuedLocalSize},
      {"local.size", Action::LocalSize},
      {"num.groups", Action::NumGroups},
      {"local.linear.id", Action::LocalLinearId},
      {"work.dim", Action::WorkDim},
      {"lane.id", Action::LaneId},
      {"lane.count", Action::LaneCount},
      {"sub.group.id", Action::SubGroupId},
      {"address.space", Action::AddressSpace},
      {"barrier", Action::Barrier},
      {"lane.barrier", Action::Barrier},
      {"lane.ballot", Action::Ballot},
      {"lane.shuffle", Action::Shuffle},
      {"lane.cluster", Action::Cluster},
      {"lane.broadcast", Action::Broadcast},
      {"group.broadcast", Action::Broadcast},
      {"lane.reduce", Action::Reduce},
      {"group.reduce", Action::Reduce},
      {"lane.inclusive", Action::Inclusive},
      {"group.inclusive", Action::Inclusive},
      {"lane.exclusive", Action::Exclusive},
      {"group.exclusive", Action::Exclusive},
  };
  static const std::pair<std::string, Operation> Operations[] = {
      {"add", Operation::Add}, {"mul", Operation::Mul}, {"min", Operation::Min}, {"max", Operation::Max},
      {"and", Operation::And}, {"or", Operation::Or},   {"xor", Operation::Xor}};

  const auto *Known = std::find_if(std::begin(Actions), std::end(Actions),
                                   [&](const auto &Entry) { return Name.starts_with("weft." + Entry.first); });
  if (Known == std::end(Actions) || Name.ends_with(".f16"))
    throw std::logic_error("the reference does not implement " + Name);

  Intrinsic Call{.Kind = Known->second};
  Call.OfLanes = Call.Kind >= Action::Barrier && Name.starts_with("weft.lane.");
  const std::vector<std::string> Words = split(Name, '.');
  if (Call.Kind <= Action::NumGroups)
    Call.Dimension = std::stoul(Words.back());
  if (Call.Kind >= Action::Reduce) {
    Call.Class = Words.back()[0];
    Call.Bits = std::stoul(Words.back().substr(1));
    for (const auto &[Word, Combiner] : std::span(Operations))
      if (Words[3] == Word || Words[3].substr(1) == Word)
        Call.Combiner = Combiner;
  }
  return Call;
}

bool exchange(const Intrinsic &Call, std::span<Participant *const> All, uint32_t LaneCount) {
  if (Call.Kind >= Action::Reduce) {
    foldAny(Call, All);
  } else if (Call.Kind == Action::Ballot) {
    uint64_t Votes = 0;
    for (const Participant *From : All)
      Votes |= static_cast<uint64_t>(From->Value != 0) << From->Index;
    for (Participant *To : All)
      To->Result = Votes;
  } else if (Call.Kind == Action::Broadcast || Call.Kind == Action::Shuffle) {
    for (Participant *To : All) {
      const uint64_t Wanted = Call.OfLanes ? To->Selector % LaneCount : To->Selector;
      const auto From = std::find_if(All.begin(), All.end(), [&](const Participant *P) { return P->Index == Wanted; });
      if (Call.Kind == Action::Broadcast && (From == All.end() || To->Selector != All[0]->Selector))
        return false;
      // The library shuffles from absent lanes and then selects, so such a result is merely arbitrary.
      To->Result = From == All.end() ? std::bit_cast<uintptr_t>(To) : (*From)->Value;
    }
  }
  return true;
}

} // namespace weft::differential
