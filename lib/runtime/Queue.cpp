#include "weft/runtime/Queue.h"

#include "CallbackThread.h"
#include "Trace.h"

#include "weft/runtime/MemoryCommands.h"

namespace weft {
namespace {

uint64_t newStream() {
  static std::atomic<uint64_t> Count{0};
  return ++Count;
}

std::optional<device::Team> halfOf(const device::Team &Whole) {
  if (Whole.size() == 1)
    return std::nullopt;
  return device::Team({Whole.members().begin(), Whole.members().begin() + Whole.size() / 2});
}

/// Another core has written the commands of a backlog, so each is fetched while the one before it runs.
void claimLines(const void *Start, size_t Bytes) {
  constexpr size_t CacheLine = 64;
  for (size_t Offset = 0; Offset < Bytes; Offset += CacheLine)
    __builtin_prefetch(static_cast<const char *>(Start) + Offset, /*rw=*/1);
}

} // namespace

Queue::Queue(Context &Owner, Device &Target, cl_command_queue_properties Bits, Hints Wished,
             std::vector<cl_queue_properties> Given)
    : ContextObject(Kind, Owner), Executor(Target),
      FewerWorkers(Wished.Throttled ? halfOf(Target.team()) : std::nullopt),
      Workers(FewerWorkers ? *FewerWorkers : Target.team()), Properties(Bits), PropertyList(std::move(Given)),
      Stream(newStream()), Rank(Wished.Rank), Traced(tracing()), Timed(profiles() || Traced) {
  if (check::host::IsWatching)
    Order = check::host::newQueueOrder(isInOrder());
  Owner.addQueue(*this);
}

Queue::~Queue() { context().removeQueue(*this); }

void Queue::adopt(Command &Made, size_t Bytes) {
  addReference();
  Made.Home = this;
  Made.BlockBytes = Bytes;
  Made.Workers = &Workers;
  Made.Stream = Stream;
  Made.Rank = Rank;
}

void Queue::submit(Command &Work, cl_command_type Type, std::span<Event *const> Waits, bool Blocking) {
  // One more edge is for the queue's barrier.
  if (Waits.size() >= Work.FewEdges.size())
    Work.ManyEdges = std::make_unique<Dependency[]>(Waits.size() + 1);
  Dependency *Edges = Work.ManyEdges ? Work.ManyEdges.get() : Work.FewEdges.data();

  const bool IsBarrier = Type == CL_COMMAND_BARRIER;
  Work.setCommandType(Type);
  Work.FollowsAllOlder = isInOrder() || (Waits.empty() && (IsBarrier || Type == CL_COMMAND_MARKER));
  if (Order) [[unlikely]]
    watch(Work, Waits, Blocking);
  if (Timed)
    Work.Times.Queued = device::now();
  for (Event *Earlier : Waits)
    Work.dependOn(*Earlier, *Edges++, true);
  append(Work, IsBarrier && !isInOrder(), *Edges);

  ReadyCommands Ready;
  Work.resolveDependency(Ready);
  if (Command *Own = Ready.dispatch(Blocking))
    device::runOwnTasks(Work.interest(), Own);
  if (Blocking)
    Work.wait();
}

void Queue::watch(Command &Work, std::span<Event *const> Waits, bool Blocking) {
  check::host::Enqueued Call{commandName(Work.commandType()), Work.FollowsAllOlder,
                             Work.commandType() == CL_COMMAND_BARRIER};
  for (const Event *Earlier : Waits)
    if (Earlier->queue())
      Call.Waits.push_back(static_cast<const Command *>(Earlier)->Watched.get());
    else
      Call.WaitsForUser |= !Earlier->ended();
  Work.Watched = check::host::enqueue(*Order, Call);
  Work.declare(*Work.Watched, Blocking);
}

void Queue::append(Command &Work, bool IsBarrier, Dependency &BarrierEdge) {
  Work.addReference();
  const std::lock_guard Guard(Lock);
  Work.Sequence = ++Submitted;
  if (Work.FollowsAllOlder && Newest)
    Work.Unresolved.fetch_add(1, std::memory_order_relaxed);
  else if (Barrier)
    Work.dependOn(*Barrier, BarrierEdge, false);
  if (IsBarrier)
    Barrier = &Work;
  Work.Older = Newest;
  (Newest ? Newest->Newer : Oldest) = &Work;
  Newest = &Work;
}

void Queue::retire(Command &Ended, ReadyCommands &Ready) {
  Command *NowOldest = nullptr;
  {
    const std::lock_guard Guard(Lock);
    if (Barrier == &Ended)
      Barrier = nullptr;
    if (!Ended.Older && Ended.Newer && Ended.Newer->FollowsAllOlder)
      NowOldest = Ended.Newer;
    if (NowOldest && NowOldest->Newer)
      claimLines(NowOldest->Newer, NowOldest->BlockBytes);
    (Ended.Older ? Ended.Older->Newer : Oldest) = Ended.Newer;
    (Ended.Newer ? Ended.Newer->Older : Newest) = Ended.Older;
  }
  if (NowOldest)
    NowOldest->resolveDependency(Ready);
  Ended.dropReference();
}

void Queue::collectOutstanding(std::vector<Ref<Command>> &Into) {
  const std::lock_guard Guard(Lock);
  for (Command *Each = Newest; Each; Each = Each->FollowsAllOlder ? nullptr : Each->Older)
    Into.emplace_back(Each);
}

Ref<Command> Queue::newest() {
  const std::lock_guard Guard(Lock);
  return Ref<Command>(Newest);
}

void Queue::noteFailure() {
  const std::lock_guard Guard(Lock);
  LastCancelled.store(UntilAcknowledged, std::memory_order_relaxed);
}

bool Queue::acknowledgeFailure() {
  if (LastCancelled.load(std::memory_order_relaxed) != UntilAcknowledged) [[likely]]
    return false;
  const std::lock_guard Guard(Lock);
  LastCancelled.store(Submitted, std::memory_order_relaxed);
  return true;
}

void Queue::finish() {
  const Ref<Command> Last = newest();
  // The checks must hear of those too that have ended already.
  if (Order || (Last && !Last->FollowsAllOlder))
    submit(*create<EmptyCommand>(0), CL_COMMAND_MARKER, {}, true);
  else if (Last)
    Last->wait();
  else
    awaitCallbacksBriefly();
}

} // namespace weft
