#include "Boundary.h"

#include "Enqueue.h"
#include "ErrorNames.h"
#include "InfoWriter.h"

#include "weft/runtime/CommandBuffer.h"

#include <algorithm>
#include <cstring>
#include <exception>

namespace weft {

cl_int failCall(const char *Function, const void *Subject) noexcept {
  cl_int Code = CL_OUT_OF_HOST_MEMORY;
  try {
    std::string Reason;
    try {
      throw;
    } catch (const ApiError &Error) {
      Code = Error.Code;
      Reason = Error.Reason;
    } catch (const std::exception &Error) {
      Reason = Error.what();
    }
    Object *Concerned = objectOf(Subject);
    Context::report(Concerned ? Concerned->owner() : nullptr,
                    std::string(Function) + " returned " + errorName(Code) + ": " + Reason);
  } catch (...) { // NOLINT(bugprone-empty-catch): without memory for a message, the code alone has to do.
  }
  return Code;
}

void *InfoWriter::reserve(size_t Size) const {
  require(!Target || Capacity >= Size, CL_INVALID_VALUE, "param_value_size is too small for the answer");
  if (Written)
    *Written = Size;
  return Target;
}

void InfoWriter::writeBytes(const void *Bytes, size_t Size) const {
  if (void *Out = reserve(Size); Out && Size != 0)
    std::memcpy(Out, Bytes, Size);
}

void InfoWriter::writeString(std::string_view Text) const {
  if (auto *Out = static_cast<char *>(reserve(Text.size() + 1)))
    *std::ranges::copy(Text, Out).out = '\0';
}

Enqueue::Enqueue(cl_command_queue QueueHandle, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut)
    : Target(unwrap<Queue>(QueueHandle)), Result(EventOut), WaitCount(NumEvents) {
  requireListAgrees(Events, NumEvents, CL_INVALID_EVENT_WAIT_LIST);
  for (const cl_event Handle : std::span(Events, NumEvents))
    requireSameContext(Target, unwrap<Event>(Handle, CL_INVALID_EVENT_WAIT_LIST));
  if (NumEvents > FewWaits.size())
    ManyWaits.resize(NumEvents);
  std::transform(Events, Events + NumEvents, waits().begin(), [](cl_event Handle) { return &unwrap<Event>(Handle); });
}

Enqueue::Enqueue(CommandBuffer &Into, cl_sync_point_khr *PointOut)
    : Target(Into.queue()), Recording(&Into), Point(PointOut) {}

std::span<Event *> Enqueue::waits() { return {ManyWaits.empty() ? FewWaits.data() : ManyWaits.data(), WaitCount}; }

void Enqueue::submit(Command &Work, cl_command_type Type, cl_bool Blocking) {
  if (Recording) {
    Work.setCommandType(Type);
    writeIfAsked(Point, Recording->record(Work));
    return;
  }
  Target.submit(Work, Type, waits(), Blocking != CL_FALSE);
  require(!Blocking || Work.status() == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
          "an event in the wait list has failed");
  if (Result) {
    Work.retainForApplication();
    *Result = wrap<Event>(&Work);
  }
}

} // namespace weft
