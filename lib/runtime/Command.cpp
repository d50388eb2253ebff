#include "weft/runtime/Command.h"

#include "Trace.h"

#include "weft/runtime/Error.h"
#include "weft/runtime/Queue.h"

namespace weft {

void ReadyCommands::push(Command &Ready) {
  Ready.NextReady = nullptr;
  if (First)
    Last->NextReady = &Ready;
  else
    First = &Ready;
  Last = &Ready;
}

Command *ReadyCommands::pop() {
  return First ? std::exchange(First, static_cast<Command *>(First->NextReady)) : nullptr;
}

Command *ReadyCommands::dispatch(bool KeepOne) noexcept {
  Command *Kept = nullptr;
  while (Command *Next = pop()) {
    const bool Failed = Next->DependencyFailed.load(std::memory_order_relaxed);
    if (Failed || Next->ExpectedCost == Command::Cost::Negligible) {
      Next->perform(*this);
      continue;
    }
    Next->markSubmitted();
    if (KeepOne && !Kept)
      Kept = Next;
    else
      device::post(*Next, Next->ExpectedCost == Command::Cost::ProbablyBrief);
  }
  return Kept;
}

Context &Command::context() const { return Home->context(); }

void Command::inheritFailure(const Event &Earlier) {
  if (Earlier.status() == CL_COMPLETE)
    return;
  DependencyFailed.store(true, std::memory_order_relaxed);
  if (Earlier.failedUnasked())
    markUnasked();
}

void Command::resolveDependency(ReadyCommands &Ready) {
  if (Unresolved.fetch_sub(1, std::memory_order_acq_rel) == 1)
    Ready.push(*this);
}

void Command::dependOn(Event &Earlier, Dependency &Edge, bool PassesFailure) {
  if (!Earlier.ended()) {
    Edge = {this, nullptr, PassesFailure};
    Unresolved.fetch_add(1, std::memory_order_relaxed);
    if (Earlier.addDependant(Edge))
      return;
    Unresolved.fetch_sub(1, std::memory_order_relaxed);
  }
  if (PassesFailure)
    inheritFailure(Earlier);
}

device::Interest Command::interest() const { return {Stream, Rank, FollowsAllOlder ? 0 : Sequence, Sequence}; }

void Command::markSubmitted() {
  if (Home->Timed)
    Times.Submitted = device::now();
  advance(CL_SUBMITTED);
}

device::Task *Command::run() noexcept {
  const device::Team *Own = Workers;
  ReadyCommands Ready;
  perform(Ready);
  Command *Next = Ready.dispatch(true);
  if (!Next || Next->Workers == Own)
    return Next;
  device::post(*Next, false);
  return nullptr;
}

void Command::perform(ReadyCommands &Ready) noexcept {
  const cl_int Outcome = attempt();
  if (Watched) [[unlikely]]
    check::host::finish(*Watched);
  releaseResources();
  end(Outcome, Ready);
  Home->retire(*this, Ready);
}

cl_int Command::attempt() noexcept {
  const bool WaitListFailed = DependencyFailed.load(std::memory_order_relaxed);
  // Freeing needs no earlier result, and nobody else would do it.
  if (Home->cancels(*this) && commandType() != CL_COMMAND_SVM_FREE) [[unlikely]] {
    markUnasked();
    return WaitListFailed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_OUT_OF_RESOURCES;
  }
  cl_int Outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  if (!WaitListFailed) {
    if (Home->Timed) {
      Times.Started = device::now();
      Times.Submitted = Times.Submitted != 0 ? Times.Submitted : Times.Started;
    }
    advance(CL_RUNNING);
    Outcome = executeCatching();
    // The latter comes from a user event that a kernel has failed.
    if (Outcome != CL_COMPLETE && Outcome != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
      markUnasked();
  }
  if (isMarkedUnasked())
    Home->noteFailure();
  return Outcome;
}

cl_int Command::executeCatching() noexcept try {
  try {
    execute();
    if (Home->Timed)
      recordEnd();
    return CL_COMPLETE;
  } catch (const ApiError &Error) {
    Context::report(&context(), "a command failed: " + Error.Reason);
    return Error.Code;
  }
} catch (const std::bad_alloc &) {
  return CL_OUT_OF_HOST_MEMORY;
}

void Command::executeAsPartOf(const Command &Whole) {
  Workers = Whole.Workers;
  Watched = Whole.Watched;
  if (!Whole.Home->Traced)
    return execute();
  Stream = Whole.Stream;
  Times = {.Started = device::now()};
  execute();
  recordEnd(Whole.Times.Started);
}

void Command::recordEnd(uint64_t WholeStarted) {
  Times.Completed = device::now();
  Times.Ended = Times.Ended != 0 ? Times.Ended : Times.Completed;
  if (!Home->Traced)
    return;
  TraceSpan Span{"command", commandName(commandType()), {}, Times.Started, Times.Completed, Stream, WholeStarted};
  describe(Span);
  trace(Span);
}

void Command::destroy() {
  const Ref<Queue> Owner = Ref<Queue>::adopt(Home);
  const size_t Bytes = BlockBytes;
  void *Block = dynamic_cast<void *>(this);
  this->~Command();
  Owner->Blocks.giveBack(Block, Bytes);
}

} // namespace weft
