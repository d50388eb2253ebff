#pragma once

#include "Boundary.h"

#include "weft/runtime/Queue.h"

#include <array>
#include <vector>

namespace weft {

class CommandBuffer;

/// The queue, the wait list and the event of a clEnqueue* call. Making one checks the first two.
class Enqueue {
public:
  Enqueue(cl_command_queue QueueHandle, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut);
  /// Its command is recorded instead.
  Enqueue(CommandBuffer &Into, cl_sync_point_khr *PointOut);

  Queue &queue() const { return Target; }
  Context &context() const { return Target.context(); }

  /// Makes a command of class T from the arguments and submits it. Call it last: nothing can be undone after it.
  template <class T, class... Arguments> void submit(cl_command_type Type, cl_bool Blocking, Arguments &&...Values) {
    submit(*Target.create<T>(0, std::forward<Arguments>(Values)...), Type, Blocking);
  }
  void submit(Command &Work, cl_command_type Type, cl_bool Blocking);

private:
  std::span<Event *> waits();

  Queue &Target;
  cl_event *Result = nullptr;
  CommandBuffer *Recording = nullptr;
  cl_sync_point_khr *Point = nullptr;
  size_t WaitCount = 0;
  std::array<Event *, 8> FewWaits;
  std::vector<Event *> ManyWaits;
};

} // namespace weft
