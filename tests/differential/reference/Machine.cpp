#include "reference/Machine.h"

#include "reference/Reference.h"

#include <ucontext.h>

#include <algorithm>
#include <cstring>

namespace weft::differential {
namespace {

using Action = Intrinsic::Action;
using Sizes = std::array<uint64_t, 3>;

constexpr size_t StackBytes = 256U << 10U;
// Generated loops that nest through calls can take some millions of rounds over a launch.
constexpr uint64_t MaxIterations = 20'000'000;
constexpr uint64_t LocalFence = 1;
constexpr uint64_t GlobalFence = 2;

uint64_t product(const Sizes &Extent) { return Extent[0] * Extent[1] * Extent[2]; }

Sizes delinearize(uint64_t Index, const Sizes &Extent) {
  return {Index % Extent[0], Index / Extent[0] % Extent[1], Index / Extent[0] / Extent[1]};
}

struct WorkItem : Participant {
  ucontext_t Context;
  std::unique_ptr<char[]> Stack = std::make_unique_for_overwrite<char[]>(StackBytes);
  uint32_t LinearId = 0;
  const Intrinsic *WaitsAt = nullptr;
  const Intrinsic *PollsAt = nullptr; ///< The loop in which it last gave way.
  bool Returned = false;
  bool TouchedSignals = false, TouchedOthers = false; ///< In this round of some loop.
  Moment Local, Global;                               ///< A barrier orders only the memory that it names.

  bool endsRoundOfPolling() {
    const bool OnlyPolled = TouchedSignals && !TouchedOthers;
    TouchedSignals = TouchedOthers = false;
    return OnlyPolled;
  }
  bool mayGoOn() const { return !Returned && !WaitsAt; }
};

class Machine {
public:
  Machine(WorkItemEntry Entry, const char *Arguments, const Range &Items, uint32_t Lanes, Order Turns, Memory &Regions)
      : Entry(Entry), Arguments(Arguments), Items(Items), Lanes(Lanes), Turns(Turns), Regions(Regions) {
    for (int D = 0; D < 3; ++D)
      NumGroups[D] = (Items.Global[D] + Items.Local[D] - 1) / Items.Local[D];
    if (product(Items.Local) > MaxGroupSize || product(NumGroups) >= UINT16_MAX)
      throw UndefinedCase("the range is too large for the reference");
  }

  void run() {
    for (uint64_t Turn = 0; Turn < product(NumGroups); ++Turn)
      runGroup(Turns == Order::BackwardWithinGroups ? Turn : inTurn(Turn, product(NumGroups)));
  }

  uint64_t call(const Intrinsic &Call, uint64_t Value, uint64_t Selector) {
    if ((Call.Kind == Action::Iterate || Call.Kind == Action::Rejoin) && ++Iterations > MaxIterations)
      fail("a loop that does not end");
    WorkItem &Self = *Running;
    if (Call.Kind == Action::Iterate && Self.endsRoundOfPolling()) {
      Self.PollsAt = &Call;
      swapcontext(&Self.Context, &Scheduler);
    }
    if (Call.Kind < Action::Rejoin)
      return query(Call, Value);
    Self.WaitsAt = &Call;
    Self.Index = Call.OfLanes ? Self.LinearId % Lanes : Self.LinearId;
    Self.Value = Value;
    Self.Selector = Selector;
    swapcontext(&Self.Context, &Scheduler);
    return Self.Result;
  }

  void access(const char *Address, uint64_t Size, Access Kind) {
    if (isPrivate(Address, Size))
      return;
    Memory::Region *In = Regions.find(Address, Size);
    if (!In)
      return fail("an access out of bounds");
    (In->holdsSignals() ? Running->TouchedSignals : Running->TouchedOthers) = true;
    if (const char *Wrong = Memory::record(*In, Address, Size, Kind, In->IsLocal ? Running->Local : Running->Global))
      fail(Wrong, In->Name);
  }

  /// An exception cannot cross the kernel's frames, so the fibre is abandoned and the scheduler throws.
  void fail(std::string_view Reason, std::string_view Place = "") {
    Fault.append(Reason).append(Place.empty() ? "" : " in ").append(Place);
    setcontext(&Scheduler);
  }

  static inline Machine *Current = nullptr;
  bool PassedBarrierShort = false;

private:
  uint64_t inTurn(uint64_t Turn, uint64_t Count) const { return Turns == Order::Forward ? Turn : Count - 1 - Turn; }

  /// The two orders start from different bytes, so that a result that depends on them shows.
  char rubbish() const { return Turns == Order::Forward ? '\0' : '\xa5'; }

  bool isPrivate(const char *Address, uint64_t Size) const {
    return Address >= Running->Stack.get() && Address + Size <= Running->Stack.get() + StackBytes;
  }

  uint64_t query(const Intrinsic &Call, uint64_t Operand) {
    const uint32_t D = Call.Dimension;
    switch (Call.Kind) {
    case Action::GlobalId:
      return Items.Offset[D] + GroupId[D] * Items.Local[D] + delinearize(Running->LinearId, GroupSize)[D];
    case Action::LocalId: return delinearize(Running->LinearId, GroupSize)[D];
    case Action::GroupId: return GroupId[D];
    case Action::GlobalSize: return Items.Global[D];
    case Action::GlobalOffset: return Items.Offset[D];
    case Action::LocalSize: return GroupSize[D];
    case Action::EnqueuedLocalSize: return Items.Local[D];
    case Action::NumGroups: return NumGroups[D];
    case Action::LocalLinearId: return Running->LinearId;
    case Action::WorkDim: return Items.Dimensions;
    case Action::LaneId: return Running->LinearId % Lanes;
    case Action::LaneCount: return Lanes;
    case Action::SubGroupId: return Running->LinearId / Lanes;
    case Action::AddressSpace: {
      const Memory::Region *In = Regions.find(reinterpret_cast<const char *>(Operand), 1);
      return !In ? 0 : In->IsLocal ? 3 : 1;
    }
    default: return 0;
    }
  }

  static void enter() {
    Current->Entry(Current->Arguments);
    Current->Running->Returned = true;
  }

  void prepare(WorkItem &Item, uint32_t LinearId, uint64_t Group) {
    Item.LinearId = LinearId;
    Item.WaitsAt = nullptr;
    Item.Returned = Item.TouchedSignals = Item.TouchedOthers = false;
    Item.Local = Item.Global = {.Group = static_cast<uint16_t>(Group + 1),
                                .SubGroup = static_cast<uint16_t>(LinearId / Lanes),
                                .Item = static_cast<uint16_t>(LinearId)};
    constexpr size_t UsualFrameBytes = 4096;
    std::memset(&Item.Stack[StackBytes - UsualFrameBytes], rubbish(), UsualFrameBytes);
    getcontext(&Item.Context);
    Item.Context.uc_stack = {.ss_sp = Item.Stack.get(), .ss_size = StackBytes};
    Item.Context.uc_link = &Scheduler;
    makecontext(&Item.Context, enter, 0);
  }

  void runGroup(uint64_t Number) {
    GroupId = delinearize(Number, NumGroups);
    for (int D = 0; D < 3; ++D)
      GroupSize[D] = std::min(Items.Local[D], Items.Global[D] - GroupId[D] * Items.Local[D]);
    static std::vector<WorkItem> Fibres(MaxGroupSize);
    const std::span<WorkItem> Group(Fibres.data(), product(GroupSize));
    for (uint32_t I = 0; I < Group.size(); ++I)
      prepare(Group[I], I, Number);
    Regions.startGroup(rubbish());

    const uint64_t SubGroups = (Group.size() + Lanes - 1) / Lanes;
    do {
      for (uint64_t Turn = 0; Turn < SubGroups; ++Turn) {
        const uint64_t First = inTurn(Turn, SubGroups) * Lanes;
        const std::span<WorkItem> SubGroup = Group.subspan(First, std::min<uint64_t>(Lanes, Group.size() - First));
        do
          resume(SubGroup);
        while (releaseLanes(SubGroup));
      }
    } while (std::ranges::any_of(Group, &WorkItem::mayGoOn) || releaseGroup(Group));
  }

  void resume(std::span<WorkItem> SubGroup) {
    for (uint64_t Turn = 0; Turn < SubGroup.size(); ++Turn) {
      Running = &SubGroup[inTurn(Turn, SubGroup.size())];
      if (Running->mayGoOn())
        swapcontext(&Scheduler, &Running->Context);
      if (!Fault.empty())
        throw UndefinedCase(Fault);
    }
  }

  bool releaseLanes(std::span<WorkItem> SubGroup) {
    const Intrinsic *Earliest = nullptr;
    for (const WorkItem &Item : SubGroup)
      if (Item.WaitsAt && Item.WaitsAt->OfLanes && (!Earliest || Item.WaitsAt->Position < Earliest->Position))
        Earliest = Item.WaitsAt;
    const auto IsOnItsWay = [&](const WorkItem &Item) {
      return Item.mayGoOn() && Item.PollsAt->Position < Earliest->Position;
    };
    if (!Earliest || std::ranges::any_of(SubGroup, IsOnItsWay))
      return false;
    release(*Earliest, SubGroup);
    return true;
  }

  bool releaseGroup(std::span<WorkItem> Group) {
    const auto First = std::find_if(Group.begin(), Group.end(), [](const WorkItem &Item) { return !Item.Returned; });
    if (First == Group.end())
      return false;
    const Intrinsic &Call = *First->WaitsAt;
    for (const WorkItem &Item : Group)
      if (Item.Returned ? Call.Kind != Action::Barrier : Item.WaitsAt != &Call)
        throw UndefinedCase("a barrier or collective that only some work-items reach");
    PassedBarrierShort |= std::ranges::any_of(Group, &WorkItem::Returned);
    release(Call, Group);
    return true;
  }

  void release(const Intrinsic &Call, std::span<WorkItem> Candidates) const {
    std::vector<Participant *> Arrived;
    for (WorkItem &Item : Candidates) {
      // A loop's backward branches share their position.
      if (!Item.WaitsAt || Item.WaitsAt->Position != Call.Position)
        continue;
      Arrived.push_back(&Item);
      Item.WaitsAt = nullptr;
      const auto Count = Call.OfLanes ? &Moment::LaneBarriers : &Moment::Barriers;
      if (Call.Kind == Action::Barrier) {
        Item.Local.*Count += (Item.Value & LocalFence) != 0;
        Item.Global.*Count += (Item.Value & GlobalFence) != 0;
      }
    }
    if (!exchange(Call, Arrived, Lanes))
      throw UndefinedCase("a broadcast from no single work-item");
  }

  WorkItemEntry Entry;
  const char *Arguments;
  const Range &Items;
  uint32_t Lanes;
  Order Turns;
  Memory &Regions;
  Sizes NumGroups{}, GroupId{}, GroupSize{};
  ucontext_t Scheduler{};
  WorkItem *Running = nullptr;
  uint64_t Iterations = 0;
  std::string Fault;
};

} // namespace

bool runWorkItems(WorkItemEntry Entry, const char *Arguments, const Range &Items, uint32_t SubGroupSize, Order Turns,
                  Memory &Regions) {
  Machine Instance(Entry, Arguments, Items, SubGroupSize, Turns, Regions);
  Machine::Current = &Instance;
  Instance.run();
  return Instance.PassedBarrierShort;
}

uint64_t hooks::intrinsic(const Intrinsic *Call, uint64_t Value, uint64_t Selector) {
  return Machine::Current->call(*Call, Value, Selector);
}

void hooks::access(const char *Address, uint64_t Size, uint64_t Kind) {
  Machine::Current->access(Address, Size, static_cast<Access>(Kind));
}

void hooks::require(uint64_t Holds, const char *Fault) {
  if (!Holds)
    Machine::Current->fail(Fault);
}

} // namespace weft::differential
