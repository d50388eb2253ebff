#include "Enqueue.h"

#include "weft/runtime/CommandBuffer.h"

#include <algorithm>

namespace weft {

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
  if (Blocking && Work.status() != CL_COMPLETE) {
    if (Work.failedUnasked())
      Target.acknowledgeFailure();
    refuse(Work.status(), "an event in the wait list, or a command of the queue, has failed");
  }
  if (Result) {
    Work.handOver();
    *Result = wrap<Event>(&Work);
  }
}

} // namespace weft
