#include "weft/runtime/Event.h"

#include "CallbackThread.h"

#include "weft/build/Variant.h"
#include "weft/runtime/Command.h"

namespace weft {
namespace {

/// A callback is told the status that it asked for, unless the command has failed.
cl_int reportedStatus(cl_int Threshold, cl_int Reached) { return Reached < CL_COMPLETE ? Reached : Threshold; }

} // namespace

void Event::addCallback(cl_int Threshold, EventCallback::Body Function) {
  if (const cl_int Reached = status();
      Reached <= Threshold && callBackAtOnce(Function, *this, reportedStatus(Threshold, Reached)))
    return;
  startCallbackThread();
  std::list<EventCallback> Added{{std::move(Function), Threshold}};
  std::unique_lock Guard(Lock);
  Callbacks.splice(Callbacks.end(), Added);
  Added = takeDueCallbacks(status());
  Guard.unlock();
  if (!Added.empty())
    postCallbacks(std::move(Added));
}

bool Event::addDependant(Dependency &Edge) {
  const std::lock_guard Guard(Lock);
  if (ended())
    return false;
  Edge.Next = std::exchange(Dependants, &Edge);
  return true;
}

std::list<EventCallback> Event::takeDueCallbacks(cl_int Reached) {
  std::list<EventCallback> Due;
  for (auto Next = Callbacks.begin(); Next != Callbacks.end();) {
    const auto Current = Next++;
    if (Reached > Current->Status)
      continue;
    Current->Status = reportedStatus(Current->Status, Reached);
    Current->Subject = *this;
    Due.splice(Due.end(), Callbacks, Current);
  }
  if (!Due.empty())
    announceCallbacks(Due.size());
  return Due;
}

void Event::advance(cl_int Reached) {
  std::unique_lock Guard(Lock);
  if (Callbacks.empty()) [[likely]] {
    Status.store(Reached, std::memory_order_release);
    return;
  }
  std::list<EventCallback> Due = takeDueCallbacks(Reached);
  Status.store(Reached, std::memory_order_release);
  Guard.unlock();
  if (!Due.empty())
    postCallbacks(std::move(Due));
}

void Event::end(cl_int Outcome, ReadyCommands &Ready) {
  // Dependants and sleepers join under the lock and only before the end, so after this nobody else touches them.
  advance(Outcome);
  if (HasSleepers.load(std::memory_order_relaxed) != 0) {
    HasSleepers.store(0, std::memory_order_release);
    device::wakeAll(HasSleepers);
  }
  Dependency *Oldest = nullptr;
  while (Dependency *Edge = Dependants) {
    Dependants = Edge->Next;
    Edge->Next = std::exchange(Oldest, Edge);
  }
  while (const Dependency *Edge = Oldest) {
    Oldest = Edge->Next;
    if (Edge->PassesFailure)
      Edge->Waiter->inheritFailure(*this);
    Edge->Waiter->resolveDependency(Ready);
  }
}

void Event::wait() {
  const device::Interest Own = interest();
  const auto HelpAndCheck = [&] { return ended() || (device::runOwnTasks(Own) && ended()); };
  if (!HelpAndCheck()) {
    device::flushTasks();
    if (!device::spinUntil(HelpAndCheck, device::spinNanoseconds()))
      sleepUntilEnded();
  }
  reveal(CL_COMPLETE);
  awaitCallbacksBriefly();
}

void Event::sleepUntilEnded() {
  {
    const std::lock_guard Guard(Lock);
    if (ended())
      return;
    HasSleepers.store(1, std::memory_order_relaxed);
  }
  constexpr uint64_t HelpEveryNanoseconds = 100'000'000;
  while (HasSleepers.load(std::memory_order_acquire) != 0) {
    build::helpLoading();
    device::sleepOn(HasSleepers, 1, HelpEveryNanoseconds);
  }
}

bool UserEvent::set(cl_int Outcome) {
  if (WasSet.exchange(true))
    return false;
  // A thread that sees the new status may release the event.
  const Ref<Event> Self(this);
  ReadyCommands Ready;
  end(Outcome, Ready);
  Ready.dispatch(false);
  awaitCallbacksBriefly();
  return true;
}

} // namespace weft
