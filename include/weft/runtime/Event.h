#pragma once

#include "weft/device/Futex.h"
#include "weft/device/Scheduler.h"
#include "weft/runtime/Context.h"

#include <functional>
#include <list>

namespace weft {

class Command;
class Event;
class Queue;

/// Commands that have nothing left to wait for, in the order in which they became ready.
class ReadyCommands {
public:
  void push(Command &Ready);
  Command *pop();

  /// Ends those that have no work to do, and whatever that makes ready in turn, without recursion. Posts the others
  /// to the workers, except for one that it returns if KeepOne is set.
  Command *dispatch(bool KeepOne) noexcept;

private:
  Command *First = nullptr;
  Command *Last = nullptr;
};

/// Makes one command wait for one event. It is stored in the command.
struct Dependency {
  Command *Waiter = nullptr;
  Dependency *Next = nullptr;
  bool PassesFailure = true;
};

struct EventCallback {
  using Body = std::function<void(Event &, cl_int Status)>;

  Body Function;
  cl_int Status;        ///< The one that it waits for; once it is due, the one to report.
  Ref<Event> Subject{}; ///< Set once it is due.
};

/// The status of a command, or of a user event.
class Event : public Object {
public:
  static constexpr ObjectKind Kind = ObjectKind::Event;

  virtual Context &context() const = 0;
  Context *owner() override { return &context(); }
  /// Null for a user event.
  virtual Queue *queue() const { return nullptr; }
  cl_command_type commandType() const { return Type; }
  void setCommandType(cl_command_type CommandType) { Type = CommandType; }

  cl_int status() const { return Status.load(std::memory_order_acquire); }
  bool ended() const { return status() <= CL_COMPLETE; }

  /// Whether it has failed because some command could not be done. An application that fails a user event knows of
  /// that, but of this it must be told.
  bool failedUnasked() const { return status() < CL_COMPLETE && Unasked.load(std::memory_order_relaxed); }

  /// Calls back once the status has reached Threshold: at once if it has and this is no callback, and otherwise on the
  /// callback thread.
  void addCallback(cl_int Threshold, EventCallback::Body Function);

  /// False, with nothing changed, if the event has ended already.
  bool addDependant(Dependency &Edge);

  /// Blocks until the event has ended, running the commands that it waits for where it can.
  void wait();
  /// The application is being told this status.
  void reveal(cl_int Told) const {
    if (check::host::IsWatching && Told <= CL_COMPLETE) [[unlikely]]
      noteObserved();
  }

protected:
  Event(cl_command_type CommandType, cl_int Initial) : Object(Kind), Type(CommandType), Status(Initial) {}

  virtual device::Interest interest() const { return {}; }

  virtual void noteObserved() const {}

  void advance(cl_int Reached);

  void markUnasked() { Unasked.store(true, std::memory_order_relaxed); }
  bool isMarkedUnasked() const { return Unasked.load(std::memory_order_relaxed); }
  /// Moves on to CL_COMPLETE or an error, and adds the commands that were waiting for nothing else to Ready.
  void end(cl_int Outcome, ReadyCommands &Ready);

private:
  std::list<EventCallback> takeDueCallbacks(cl_int Reached);
  void sleepUntilEnded();

  cl_command_type Type;
  std::atomic<cl_int> Status;
  device::SpinLock Lock;
  std::atomic<bool> Unasked{false};
  std::atomic<uint32_t> HasSleepers{0};
  Dependency *Dependants = nullptr;
  std::list<EventCallback> Callbacks;
};

class UserEvent final : public Event {
public:
  explicit UserEvent(Context &Owner) : Event(CL_COMMAND_USER, CL_SUBMITTED), Home(Owner) {}

  Context &context() const override { return *Home; }

  /// False if it has been set before.
  bool set(cl_int Outcome);

private:
  Ref<Context> Home;
  std::atomic<bool> WasSet{false};
};

} // namespace weft
