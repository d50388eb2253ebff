#include "LaunchTree.h"

#include "weft/build/Variant.h"
#include "weft/device/ParallelFor.h"
#include "weft/device/Profile.h"
#include "weft/process/ServiceThread.h"
#include "weft/runtime/DeviceQueue.h"
#include "weft/runtime/LaunchChecks.h"
#include "weft/settings/Semantics.h"
#include "weft/settings/Settings.h"

#include <cstring>
#include <tuple>

namespace weft {
namespace {

/// OpenCL C's CLK_* codes.
enum EnqueueError : cl_int {
  InvalidArgumentSize = -51,
  InvalidWaitList = -57,
  NoEvent = -100,
  EnqueueFailure = -101,
  InvalidQueue = -102,
  InvalidRange = -160,
  QueueFull = -161,
};

/// What a command takes of its queue, besides its block's variables.
constexpr uint64_t CommandBytes = 32;

constexpr unsigned MaxHasteners = 64;

template <class T> std::span<T> listAt(uint64_t Address, size_t Count) {
  return {reinterpret_cast<T *>(Address), Count};
}

device::NdRange checkedRange(const abi::KernelDescription &Declared, const abi::ChildRange &Given) try {
  device::NdRange Range = checkedGlobalRange(Given.Dimensions, Given.Offset, Given.Global);
  if (device::volume(Range.Global) != 0)
    checkLocalSize(Declared, Given.Local[0] != 0 ? Given.Local : nullptr, Range);
  return Range;
} catch (const ApiError &Error) {
  refuse(InvalidRange, Error.Reason);
}

} // namespace

/// A launch, a marker or a user event.
struct LaunchTree::Node : std::enable_shared_from_this<Node> {
  explicit Node(LaunchTree &Whole) : Tree(Whole) {}

  /// As capture_event_profiling_info lays them out. Its target need not be aligned.
  void writeTimes(void *Target) const {
    const std::array Times{Ended - Started, Completed - Started};
    std::memcpy(Target, Times.data(), sizeof Times);
  }

  bool hasWork() const { return Outcome == CL_COMPLETE && device::volume(Range.Global) != 0; }

  bool mayStart() const {
    const std::shared_ptr<const Node> Parent = AwaitedParent.lock();
    return !HasStarted && (!Parent || Parent->HasRun);
  }

  LaunchTree &Tree;
  /// The nearest one whose end can be observed. So kernels that enqueue each other for ever take no more memory.
  NodeRef Ancestor;
  std::weak_ptr<const Node> AwaitedParent; ///< Whose own work must end before it starts.
  bool IsObserved = false;
  bool HasStarted = false, HasRun = false;
  uint32_t Awaited = 0;    ///< The events that keep it from starting.
  uint64_t Unfinished = 1; ///< Itself, and those whose Ancestor it is.
  cl_int Outcome = CL_COMPLETE;
  std::vector<NodeRef> Dependants;

  uint64_t DeviceQueue = 0;
  uint32_t Block = 0;
  device::NdRange Range{.Global{}}; ///< Empty where there is nothing to run.
  std::vector<std::byte> Captured;
  std::vector<uint64_t> LocalSizes;

  uint64_t Started = 0, Ended = 0, Completed = 0;
  std::vector<void *> TimeTargets;
};

LaunchTree::LaunchTree(const Command &Whole, const Kernel &Parent, uint64_t DefaultQueue)
    : Whole(Whole), Parent(Parent), Described(Parent.find(Whole.queue()->device())->Linked->description()),
      DefaultQueue(DefaultQueue), Root(std::make_shared<Node>(*this)), Blocks(Described.Blocks.size()) {
  Root->IsObserved = true;
}

template <class Step> void LaunchTree::attempt(Step Run) noexcept {
  ApiError Result{CL_OUT_OF_HOST_MEMORY, {}};
  try {
    return Run();
  } catch (ApiError &Error) {
    Result = std::move(Error);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): Result says so already.
  }
  const std::lock_guard Guard(Lock);
  if (!Failure)
    Failure = std::move(Result);
}

void LaunchTree::runRoot(LaunchCommand &Work) {
  Work.setServiceState(Root.get());
  attempt([&] { Work.executeAsPartOf(Whole); });
  const std::lock_guard Guard(Lock);
  end(Root, CL_COMPLETE);
}

void LaunchTree::hasten() {
  const std::lock_guard Guard(Lock);
  std::vector<NodeRef> Early;
  for (const std::vector<NodeRef> *Candidates : {&Wave, &Ready})
    std::ranges::copy_if(*Candidates, std::back_inserter(Early), &Node::mayStart);
  if (Early.empty() || Hasteners == MaxHasteners)
    return;
  Hasteners += startServiceThread("weft-relief", [this, Early = std::move(Early)] {
    for (const NodeRef &Child : Early)
      run(Child);
    const std::lock_guard Ending(Lock);
    std::erase_if(Ready, [](const NodeRef &Child) { return Child->HasStarted; });
    --Hasteners;
    HastenerEnded.notify_all();
  });
}

void LaunchTree::awaitHasteners() {
  std::unique_lock Guard(Lock);
  while (!HastenerEnded.wait_for(Guard, std::chrono::milliseconds(100), [this] { return Hasteners == 0; })) {
    Guard.unlock();
    build::helpLoading();
    Guard.lock();
  }
}

void LaunchTree::cancelStalled() {
  if (!UnsetEvents.empty()) {
    for (const NodeRef &Unset : std::exchange(UnsetEvents, {}))
      end(Unset, CL_INVALID_EVENT);
    return;
  }
  if (!Failure)
    Failure = {CL_OUT_OF_RESOURCES, "an enqueued kernel waits for its own ancestor"};
  Ready.assign(Waiting.begin(), Waiting.end());
  Waiting.clear();
}

/// A helper that had to load code might wait for the leader, which by then waits for the helper.
void LaunchTree::loadCode() {
  const auto Shape = [](const Node &Child) {
    return std::tie(Child.Block, Child.Range.Offset, Child.Range.Global, Child.Range.Local);
  };
  const Node *Previous = nullptr;
  for (const NodeRef &Child : Wave)
    if (Child->hasWork() && (!Previous || Shape(*Previous) != Shape(*Child)))
      prepare(*(Previous = Child.get()));
}

void LaunchTree::runDescendants(const device::Team &Workers) {
  // Under that setting any launch may load code as it runs.
  const bool OnOneThread = processSemantics().isRepeatable() || settings().Specialize == Specialization::Always;
  uint64_t NanosecondsEach = device::UnknownDuration;
  for (awaitHasteners(); Root->Unfinished != 0; awaitHasteners()) {
    if (Ready.empty()) {
      cancelStalled();
      continue;
    }
    Wave = std::exchange(Ready, {});
    if (Wave.size() > 1 && !OnOneThread && !Failure)
      attempt([&] { loadCode(); });
    const auto RunPart = [&](uint64_t First, uint64_t End) {
      for (const NodeRef &Child : std::span(Wave).subspan(First, End - First))
        run(Child);
    };
    const uint64_t Expected = device::scaled(NanosecondsEach, Wave.size(), 1);
    if (OnOneThread)
      RunPart(0, Wave.size());
    else
      NanosecondsEach = device::parallelFor(Workers, Wave.size(), Expected, RunPart) / Wave.size();
  }
  if (Failure)
    refuse(Failure->Code, Failure->Reason);
  require(Root->Outcome == CL_COMPLETE, Root->Outcome, "a kernel has set a user event to an error, or never set it");
}

Ref<LaunchCommand> LaunchTree::prepare(const Node &Child) {
  const std::lock_guard Guard(BlocksLock);
  Ref<Kernel> &Launched = Blocks[Child.Block];
  if (!Launched)
    Launched = makeRef<Kernel>(Parent.program(), Described.Blocks[Child.Block].Name);
  Launched->setReachesOtherMemory();
  Launched->setValue(0, Child.Captured.data());
  for (uint32_t Index = 0; const uint64_t Bytes : Child.LocalSizes)
    Launched->setLocal(++Index, Bytes);
  return LaunchCommand::create(*Whole.queue(), *Launched, Child.Range);
}

void LaunchTree::run(const NodeRef &Child) noexcept {
  std::unique_lock Guard(Lock);
  if (std::exchange(Child->HasStarted, true))
    return;
  QueuedBytes[Child->DeviceQueue] -= CommandBytes + Child->Captured.size();
  const bool HasWork = !Failure && Child->hasWork();
  Guard.unlock();

  attempt([&] {
    const Ref<LaunchCommand> Work = HasWork ? prepare(*Child) : Ref<LaunchCommand>();
    Child->Started = device::now();
    if (Work) {
      Work->setServiceState(Child.get());
      Work->executeAsPartOf(Whole);
    }
  });
  Child->Ended = device::now();

  Guard.lock();
  end(Child, CL_COMPLETE);
}

/// Ends the subject's own work. It completes once its descendants have, and then its ancestor may.
void LaunchTree::end(NodeRef Subject, cl_int Outcome) {
  for (Subject->HasRun = true; Subject; Subject = std::move(Subject->Ancestor)) {
    Outcome = Subject->Outcome = Subject->Outcome == CL_COMPLETE ? Outcome : Subject->Outcome;
    if (--Subject->Unfinished != 0)
      return;
    Subject->Completed = device::now();
    for (void *Target : Subject->TimeTargets)
      Subject->writeTimes(Target);
    for (NodeRef &Waiter : std::exchange(Subject->Dependants, {})) {
      if (Outcome != CL_COMPLETE)
        Waiter->Outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
      if (--Waiter->Awaited == 0 && Waiting.erase(Waiter) != 0)
        Ready.push_back(std::move(Waiter));
    }
  }
}

uint64_t LaunchTree::publish(const NodeRef &Subject) {
  require(Events.size() < DeviceQueue::MaxEvents, NoEvent, "the launch holds CL_DEVICE_MAX_ON_DEVICE_EVENTS events");
  Events.emplace(++LastEvent, EventHandle{Subject});
  Subject->IsObserved = true;
  return LastEvent;
}

void LaunchTree::describeLaunch(Node &Child, const abi::ChildRequest &Request) {
  const abi::KernelDescription &Declared = Described.Blocks.at(Request.Block);
  Child.Block = Request.Block;
  Child.Range = checkedRange(Declared, *reinterpret_cast<const abi::ChildRange *>(Request.Range));
  const auto Captured = listAt<const std::byte>(Request.Captured, Declared.Arguments.at(0).Size);
  Child.Captured.assign(Captured.begin(), Captured.end());
  require(Request.LocalCount + 1 == Declared.Arguments.size(), InvalidArgumentSize, "a local argument has no size");
  uint64_t LocalBytes = Declared.LocalBytes;
  for (const uint64_t Bytes : listAt<const uint64_t>(Request.LocalSizes, Request.LocalCount)) {
    require(Bytes != 0, InvalidArgumentSize, "the size of a local argument is zero");
    LocalBytes += std::min(Child.LocalSizes.emplace_back(Bytes), UINT64_MAX - LocalBytes);
  }
  requireWithin(LocalBytes, device::profile().LocalBytes, "bytes of local memory");
}

void LaunchTree::enqueue(Node &Caller, uint64_t DeviceQueue, bool NeedsParentEnded, const abi::ChildRequest &Request) {
  require(DeviceQueue != 0, InvalidQueue, "the queue is null, as the default one is until the host has made it");
  require((Request.WaitList == 0) == (Request.WaitCount == 0) && (Request.Range != 0 || Request.WaitCount != 0),
          InvalidWaitList, "the wait list is null but its length is not zero, or the reverse");
  const auto Child = std::make_shared<Node>(*this);
  Child->DeviceQueue = DeviceQueue;
  if (NeedsParentEnded)
    Child->AwaitedParent = Caller.weak_from_this();
  if (Request.Range != 0)
    describeLaunch(*Child, Request);

  const std::lock_guard Guard(Lock);
  const auto Waits = listAt<const uint64_t>(Request.WaitList, Request.WaitCount);
  for (const uint64_t Handle : Waits)
    require(Events.contains(Handle), InvalidWaitList, "an event in the wait list is not valid");
  uint64_t &Queued = QueuedBytes[DeviceQueue];
  const uint64_t Bytes = CommandBytes + Child->Captured.size();
  require(Queued + Bytes <= DeviceQueue::bytesOf(DeviceQueue), QueueFull, "the queue holds its CL_QUEUE_SIZE");
  const uint64_t Published = Request.EventOut != 0 ? publish(Child) : 0;

  Queued += Bytes;
  for (const uint64_t Handle : Waits) {
    if (Node &Earlier = *Events[Handle].Subject; Earlier.Unfinished != 0) {
      Earlier.Dependants.push_back(Child);
      ++Child->Awaited;
    } else if (Earlier.Outcome != CL_COMPLETE) {
      Child->Outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
  }
  if (Child->Awaited == 0)
    Ready.push_back(Child);
  else
    Waiting.insert(Child);
  Child->Ancestor = Caller.IsObserved ? Caller.shared_from_this() : Caller.Ancestor;
  ++Child->Ancestor->Unfinished;
  // Last, as it may be a place in the wait list.
  if (Published != 0)
    *reinterpret_cast<uint64_t *>(Request.EventOut) = Published;
}

uint64_t LaunchTree::answerOnEvent(abi::Service What, uint64_t Handle, uint64_t Value, void *Data) {
  const std::lock_guard Guard(Lock);
  const auto Found = Events.find(Handle);
  if (Found == Events.end())
    return 0;
  auto &[Subject, References] = Found->second;
  if (What == abi::RetainEvent)
    ++References;
  else if (What == abi::ReleaseEvent && --References == 0)
    Events.erase(Found);
  else if (What == abi::SetEventStatus && UnsetEvents.erase(Subject) != 0)
    end(Subject, std::min(static_cast<cl_int>(Value), CL_COMPLETE));
  else if (What == abi::CaptureTimes && Subject->Unfinished != 0)
    Subject->TimeTargets.push_back(Data);
  else if (What == abi::CaptureTimes)
    Subject->writeTimes(Data);
  return 1;
}

uint64_t LaunchTree::answerOnBlock(abi::Service What, uint32_t Block, const abi::ChildRange *Given) {
  const abi::KernelDescription &Declared = Described.Blocks.at(Block);
  if (What == abi::BlockGroupSize)
    return device::maxGroupSize(Declared);
  if (What == abi::BlockGroupMultiple)
    return std::min(device::PreferredRowMultiple, device::maxGroupSize(Declared));
  device::NdRange Range = checkedRange(Declared, *Given);
  if (Range.Local[0] == 0 && device::volume(Range.Global) != 0)
    Range.Local = device::chooseLocalSize(Declared, Range.Global, Whole.queue()->team().size());
  const uint64_t Varied = processSemantics().SubGroupSize,
                 Lanes = Varied != 0 ? Varied : device::profile().SubGroupSize;
  return What == abi::BlockSubGroupSize ? Lanes : (device::volume(Range.Local) + Lanes - 1) / Lanes;
}

uint64_t LaunchTree::answer(Node &Caller, abi::Service What, uint64_t Handle, uint64_t Value, uint32_t Index,
                            void *Data) {
  if (What == abi::GetDefaultQueue)
    return DefaultQueue;
  if (What == abi::EnqueueChild) {
    enqueue(Caller, Handle, /*NeedsParentEnded=*/Value == 0, *static_cast<const abi::ChildRequest *>(Data));
    return CL_SUCCESS;
  }
  if (What == abi::HastenChildren) {
    hasten();
    return 0;
  }
  if (What == abi::CreateEvent) {
    const auto Created = std::make_shared<Node>(*this);
    const std::lock_guard Guard(Lock);
    const uint64_t Published = publish(Created);
    UnsetEvents.insert(Created);
    return Published;
  }
  return What < abi::BlockGroupSize ? answerOnEvent(What, Handle, Value, Data)
                                    : answerOnBlock(What, Index, static_cast<const abi::ChildRange *>(Data));
}

/// Tells the context of the first refusal only, since all work-items tend to make the same mistake.
int32_t LaunchTree::refusal(const ApiError &Error) {
  if (!HasRefused.test_and_set())
    Context::report(&Parent.context(),
                    "device-side enqueue failed in a launch of " + Parent.description().Name + ": " + Error.Reason);
  return Described.HasDebugInfo ? Error.Code : EnqueueFailure;
}

uint64_t LaunchTree::serve(void *State, abi::Service What, uint64_t Handle, uint64_t Value, uint32_t Index,
                           void *Data) noexcept {
  int32_t Code = EnqueueFailure;
  // A program's constructors and destructors run outside any tree.
  if (auto *Caller = static_cast<Node *>(State)) {
    try {
      try {
        return Caller->Tree.answer(*Caller, What, Handle, Value, Index, Data);
      } catch (const ApiError &Error) {
        Code = Caller->Tree.refusal(Error);
      }
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): without memory, the code alone has to do.
    }
  }
  return What == abi::EnqueueChild ? Code : 0;
}

} // namespace weft
