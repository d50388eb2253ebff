// A deferred launch is enqueued as:  marker -> [Turn] -> reads -> kernel -> reads -> [Written] -> marker
// The two user events are ours. Launches take turns in the order in which they become ready, so that none sees
// another's writes in its snapshots, and only one holds its memory on the host.
#include "Deferred.h"

#include "weft/process/ForkSafe.h"
#include "weft/process/PerProcess.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace weft::recorder {
namespace {

using Callback = void (*)(cl_event, cl_int, void *);

/// A driver may make no progress while one of its callbacks blocks.
thread_local bool InCallback = false;

struct DeferredLaunch {
  Recording Job;
  Event Turn;
  Event Written;
  bool Ended = false;
};
using LaunchRef = std::shared_ptr<DeferredLaunch>;

struct StandIn {
  Event Kernel;
  unsigned References = 1;
};

struct Events {
  std::unordered_set<cl_event> UnsetUserEvents;
  size_t LaunchesInFlight = 0;
  std::deque<LaunchRef> Ready; ///< The first has the turn.
  std::unordered_map<cl_event, StandIn> StandIns;

  void forgetParent() {}
};

struct Locks {
  std::mutex Waiting;
  std::recursive_mutex Enqueuing; ///< Two chains that interleave in one queue would wait for each other.
};

cl_int onCompletion(const Driver &Vendor, cl_event Handle, cl_int Stage, std::function<void(cl_event, cl_int)> Action) {
  using Stored = decltype(Action);
  const Callback Run = [](cl_event Done, cl_int Status, void *Data) {
    const std::unique_ptr<Stored> Owned(static_cast<Stored *>(Data));
    const bool Outer = std::exchange(InCallback, true);
    (*Owned)(Done, Status);
    InCallback = Outer;
  };
  auto *Data = new (std::nothrow) Stored(std::move(Action));
  const cl_int Status = Data ? Vendor.clSetEventCallback(Handle, Stage, Run, Data) : CL_OUT_OF_HOST_MEMORY;
  if (Status != CL_SUCCESS)
    delete Data;
  return Status;
}

void signal(const LaunchRef &Launch, Event DeferredLaunch::*Gate, cl_int Status) {
  Launch->Job.vendor().clSetUserEventStatus(((*Launch).*Gate).get(), Status);
}

void becameReady(const LaunchRef &Launch, cl_int Status) {
  if (Status == CL_COMPLETE) {
    const ForkSafe<Events> State;
    if (!Launch->Ended) {
      State->Ready.push_back(Launch);
      if (State->Ready.size() > 1)
        return;
    }
  }
  signal(Launch, &DeferredLaunch::Turn, Status);
}

void ended(const LaunchRef &Launch) {
  Launch->Job.finish();
  LaunchRef Next;
  {
    const ForkSafe<Events> State;
    Launch->Ended = true;
    --State->LaunchesInFlight;
    if (State->Ready.size() > 1 && State->Ready.front() == Launch)
      Next = State->Ready[1];
    std::erase(State->Ready, Launch);
  }
  if (Next)
    signal(Next, &DeferredLaunch::Turn, CL_COMPLETE);
  signal(Launch, &DeferredLaunch::Written, CL_COMPLETE);
}

/// The kernel's event if Handle stands in for one, and else Handle.
cl_event behind(cl_event Handle) {
  const ForkSafe<Events> State;
  const auto Found = State->StandIns.find(Handle);
  return Found == State->StandIns.end() ? Handle : Found->second.Kernel.get();
}

/// Returns the kernel's event with the last reference, so that it is released outside the lock.
Event countReference(cl_event Handle, int Change) {
  const ForkSafe<Events> State;
  const auto Found = State->StandIns.find(Handle);
  if (Found == State->StandIns.end())
    return nullptr;
  Found->second.References += Change;
  return Found->second.References == 0 ? State->StandIns.extract(Found).mapped().Kernel : nullptr;
}

void watchStandIns(Patch &Table) {
  Table.replace<&Driver::clRetainEvent>([](cl_event Handle) {
    countReference(Handle, 1);
    return driverOf(Handle).clRetainEvent(Handle);
  });
  Table.replace<&Driver::clReleaseEvent>([](cl_event Handle) {
    countReference(Handle, -1);
    return driverOf(Handle).clReleaseEvent(Handle);
  });
  Table.replace<&Driver::clGetEventInfo>([](cl_event Handle, cl_event_info Name, auto... Rest) {
    return driverOf(Handle).clGetEventInfo(Name == CL_EVENT_COMMAND_TYPE ? behind(Handle) : Handle, Name, Rest...);
  });
  Table.replace<&Driver::clGetEventProfilingInfo>(
      [](cl_event Handle, auto... Rest) { return driverOf(Handle).clGetEventProfilingInfo(behind(Handle), Rest...); });
}

} // namespace

void watchEvents(Patch &Table) {
  Table.after<&Driver::clCreateUserEvent>([](cl_event Made, auto...) {
    ForkSafe<Events>()->UnsetUserEvents.insert(Made);
    if (!InCallback)
      const std::lock_guard OutlastWaiter(PerProcess<Locks>::get().Waiting);
  });
  Table.before<&Driver::clSetUserEventStatus>([](cl_event Handle, cl_int Status) {
    if (Status <= CL_COMPLETE)
      ForkSafe<Events>()->UnsetUserEvents.erase(Handle);
  });
  Table.replace<&Driver::clSetEventCallback>([](cl_event Handle, cl_int Stage, Callback Notify, void *Data) {
    const Driver &Vendor = driverOf(Handle);
    if (!Notify)
      return Vendor.clSetEventCallback(Handle, Stage, Notify, Data);
    return onCompletion(Vendor, Handle, Stage, [=](cl_event Done, cl_int Status) { Notify(Done, Status, Data); });
  });
  watchStandIns(Table);
}

std::unique_lock<std::mutex> permissionToWait() {
  if (InCallback)
    return {};
  std::unique_lock Lock(PerProcess<Locks>::get().Waiting);
  const ForkSafe<Events> State;
  if (!State->UnsetUserEvents.empty() || State->LaunchesInFlight != 0)
    Lock.unlock();
  return Lock;
}

cl_int recordLater(Recording Job, const Command &Launch, cl_uint Count, const cl_event *Waits, cl_event *Result) {
  const Driver &Vendor = Job.vendor();
  cl_command_queue Queue = Job.queue();
  auto *Context = ask<cl_context>(Vendor.clGetCommandQueueInfo, CL_QUEUE_CONTEXT, Queue);
  const auto NewGate = [&] { return adopt(Vendor, Vendor.clCreateUserEvent(Context, nullptr)); };
  // A real marker may wait for all of an out-of-order queue, so a fill of a buffer that nobody reads serves as one.
  const auto Marker = [&](cl_uint Length, const cl_event *List) {
    const cl_uint Pattern = 0;
    cl_event Made = nullptr;
    if (cl_mem Unread = Vendor.clCreateBuffer(Context, CL_MEM_READ_WRITE, sizeof Pattern, nullptr, nullptr)) {
      Vendor.clEnqueueFillBuffer(Queue, Unread, &Pattern, sizeof Pattern, 0, sizeof Pattern, Length, List, &Made);
      Vendor.clReleaseMemObject(Unread);
    }
    return adopt(Vendor, Made);
  };
  const auto Deferred = std::make_shared<DeferredLaunch>(DeferredLaunch{std::move(Job), NewGate(), NewGate()});

  std::unique_lock Lock(PerProcess<Locks>::get().Enqueuing);
  const Event Ready = Marker(Count, Waits);
  if (!Ready || !Deferred->Turn || !Deferred->Written) {
    const cl_int Status = Launch(Count, Waits, Result);
    if (Status == CL_SUCCESS)
      stopRecording("the driver refuses a fill or a user event");
    return Status;
  }

  ++ForkSafe<Events>()->LaunchesInFlight;
  std::vector<cl_event> Start(Waits, Waits + Count);
  Start.insert(Start.end(), {Ready.get(), Deferred->Turn.get()});
  const cl_int Status = Deferred->Job.enqueue(Recording::Pace::Defer, Launch, Start.size(), Start.data());
  const Event Last = Deferred->Job.lastEvent() ? Deferred->Job.lastEvent() : Ready;
  std::vector<cl_event> End(Waits, Waits + Count);
  End.insert(End.end(), {Last.get(), Deferred->Written.get()});
  const Event Visible = Marker(End.size(), End.data());
  Lock.unlock();

  if (Result && Status == CL_SUCCESS) {
    *Result = (Visible ? Visible : Deferred->Job.kernelEvent()).get();
    Vendor.clRetainEvent(*Result);
    ForkSafe<Events>()->StandIns[*Result] = {Deferred->Job.kernelEvent()};
  }
  onCompletion(Vendor, Ready.get(), CL_COMPLETE,
               [=](cl_event Done, cl_int) { becameReady(Deferred, statusOf(Deferred->Job.vendor(), Done)); });
  onCompletion(Vendor, Last.get(), CL_COMPLETE, [=](cl_event, cl_int) { ended(Deferred); });
  // A launch that has the turn must not sit in a queue that nobody flushes.
  Vendor.clFlush(Queue);
  return Status;
}

} // namespace weft::recorder
