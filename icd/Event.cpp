#include "Enqueue.h"
#include "InfoWriter.h"

#include "weft/build/Variant.h"
#include "weft/runtime/MemoryCommands.h"

namespace weft {
namespace {

cl_int polledStatus(const Event &Subject) {
  // Whoever polls is not going to run the command itself.
  if (!Subject.ended()) {
    device::flushTasks();
    build::helpLoading();
  }
  const cl_int Status = Subject.status();
  Subject.reveal(Status);
  return Status;
}

void queryEvent(const Event &Subject, cl_event_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_EVENT_COMMAND_QUEUE: return Out.write<cl_command_queue>(wrap(Subject.queue()));
  case CL_EVENT_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_EVENT_COMMAND_TYPE: return Out.write<cl_command_type>(Subject.commandType());
  case CL_EVENT_COMMAND_EXECUTION_STATUS: return Out.write<cl_int>(polledStatus(Subject));
  case CL_EVENT_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  default: refuseQuery();
  }
}

void queryTimes(const Command::Timestamps &Times, cl_profiling_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_PROFILING_COMMAND_QUEUED: return Out.write<cl_ulong>(Times.Queued);
  case CL_PROFILING_COMMAND_SUBMIT: return Out.write<cl_ulong>(Times.Submitted);
  case CL_PROFILING_COMMAND_START: return Out.write<cl_ulong>(Times.Started);
  case CL_PROFILING_COMMAND_END: return Out.write<cl_ulong>(Times.Ended);
  case CL_PROFILING_COMMAND_COMPLETE: return Out.write<cl_ulong>(Times.Completed);
  default: refuseQuery();
  }
}

void requireEventsOfOneContext(cl_uint NumEvents, const cl_event *Events) {
  require(Events && NumEvents != 0, CL_INVALID_VALUE, "no event is given");
  for (const cl_event Handle : std::span(Events, NumEvents))
    requireSameContext(unwrap<Event>(Handle), unwrap<Event>(Events[0]));
}

void submitEmpty(cl_command_type Type, cl_command_queue Handle, cl_uint NumEvents, const cl_event *Events,
                 cl_event *EventOut) {
  Enqueue(Handle, NumEvents, Events, EventOut).submit<EmptyCommand>(Type, CL_FALSE);
}

} // namespace
} // namespace weft

using namespace weft;

cl_event clCreateUserEvent(cl_context Handle, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] { return publish(makeRef<UserEvent>(unwrap<Context>(Handle))); });
}

cl_int clSetUserEventStatus(cl_event Handle, cl_int Status) {
  return apiCall(Handle, [&] {
    Event &Subject = unwrap<Event>(Handle);
    require(!Subject.queue(), CL_INVALID_EVENT, "the event is not a user event");
    require(Status <= CL_COMPLETE, CL_INVALID_VALUE, "the status is neither CL_COMPLETE nor negative");
    require(static_cast<UserEvent &>(Subject).set(Status), CL_INVALID_OPERATION, "the status has been set before");
  });
}

cl_int clWaitForEvents(cl_uint NumEvents, const cl_event *Events) {
  return apiCall(Events && NumEvents != 0 ? Events[0] : nullptr, [&] {
    requireEventsOfOneContext(NumEvents, Events);
    bool Failed = false;
    for (const cl_event Handle : std::span(Events, NumEvents)) {
      Event &Awaited = unwrap<Event>(Handle);
      Awaited.wait();
      Failed |= Awaited.status() < CL_COMPLETE;
    }
    for (const cl_event Handle : std::span(Events, Failed ? NumEvents : 0))
      if (const Event &Awaited = unwrap<Event>(Handle); Awaited.failedUnasked())
        Awaited.queue()->acknowledgeFailure();
    require(!Failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event has failed");
  });
}

cl_int clGetEventInfo(cl_event Handle, cl_event_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryEvent(unwrap<Event>(Handle), Name, {Room, Value, SizeOut}); });
}

cl_int clGetEventProfilingInfo(cl_event Handle, cl_profiling_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    const Event &Subject = unwrap<Event>(Handle);
    require(Subject.queue() && Subject.queue()->profiles(), CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
    require(Subject.status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
    Subject.reveal(CL_COMPLETE);
    queryTimes(static_cast<const Command &>(Subject).timestamps(), Name, {Room, Value, SizeOut});
  });
}

cl_int clSetEventCallback(cl_event Handle, cl_int Threshold, void(CL_CALLBACK *Notify)(cl_event, cl_int, void *),
                          void *UserData) {
  return apiCall(Handle, [&] {
    Event &Subject = unwrap<Event>(Handle);
    require(Notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(Threshold == CL_SUBMITTED || Threshold == CL_RUNNING || Threshold == CL_COMPLETE, CL_INVALID_VALUE,
            "no callback can be set for that status");
    Subject.addCallback(Threshold, [Notify, UserData](Event &Changed, cl_int Status) {
      Changed.reveal(Status);
      Notify(wrap(&Changed), Status, UserData);
    });
  });
}

cl_int clRetainEvent(cl_event Handle) { return retainHandle<Event>(Handle); }

cl_int clReleaseEvent(cl_event Handle) { return releaseHandle<Event>(Handle); }

cl_int clEnqueueMarkerWithWaitList(cl_command_queue Handle, cl_uint NumEvents, const cl_event *Events,
                                   cl_event *EventOut) {
  return apiCall(Handle, [&] { submitEmpty(CL_COMMAND_MARKER, Handle, NumEvents, Events, EventOut); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue Handle, cl_uint NumEvents, const cl_event *Events,
                                    cl_event *EventOut) {
  return apiCall(Handle, [&] { submitEmpty(CL_COMMAND_BARRIER, Handle, NumEvents, Events, EventOut); });
}

cl_int clEnqueueMarker(cl_command_queue Handle, cl_event *EventOut) {
  return apiCall(Handle, [&] {
    unwrap<Queue>(Handle);
    require(EventOut != nullptr, CL_INVALID_VALUE, "event is null");
    submitEmpty(CL_COMMAND_MARKER, Handle, 0, nullptr, EventOut);
  });
}

cl_int clEnqueueBarrier(cl_command_queue Handle) {
  return apiCall(Handle, [&] { submitEmpty(CL_COMMAND_BARRIER, Handle, 0, nullptr, nullptr); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue Handle, cl_uint NumEvents, const cl_event *Events) {
  return apiCall(Handle, [&] {
    unwrap<Queue>(Handle);
    requireEventsOfOneContext(NumEvents, Events);
    submitEmpty(CL_COMMAND_BARRIER, Handle, NumEvents, Events, nullptr);
  });
}
