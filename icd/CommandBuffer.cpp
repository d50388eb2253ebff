// cl_khr_command_buffer, apart from the calls that record.
#include "CommandBuffer.h"

#include "Enqueue.h"
#include "InfoWriter.h"
#include "PropertyList.h"

#include "weft/device/Profile.h"

namespace weft {
namespace {

CommandBuffer::Options checkedOptions(const cl_properties *Properties) {
  CommandBuffer::Options Chosen;
  Chosen.Properties = readProperties(Properties, CL_INVALID_VALUE, [&](cl_properties Name, cl_properties Value) {
    if (Name == CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR) {
      Chosen.GroupsNeverGrow = checkedAssertions(Value);
    } else {
      constexpr cl_bitfield Known = CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR;
      require(Name == CL_COMMAND_BUFFER_FLAGS_KHR && (Value & ~Known) == 0, CL_INVALID_VALUE,
              "a property or a flag is unknown");
      Chosen.IsMutable = (Value & CL_COMMAND_BUFFER_MUTABLE_KHR) != 0;
    }
    require(Value == 0 || device::profile().has(MutableDispatch), CL_INVALID_PROPERTY,
            "the device has no mutable dispatch");
  });
  return Chosen;
}

cl_command_buffer_state_khr stateOf(const CommandBuffer &Subject) {
  switch (Subject.stage()) {
  case CommandBuffer::Stage::Recording: return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
  case CommandBuffer::Stage::Finalized: return CL_COMMAND_BUFFER_STATE_FINALIZED_KHR;
  case CommandBuffer::Stage::Executable: break;
  }
  return CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
}

void queryCommandBuffer(const CommandBuffer &Subject, cl_command_buffer_info_khr Name, InfoWriter Out) {
  switch (Name) {
  case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return Out.write<cl_uint>(1);
  case CL_COMMAND_BUFFER_QUEUES_KHR: return Out.write<cl_command_queue>(wrap(&Subject.queue()));
  case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_COMMAND_BUFFER_STATE_KHR: return Out.write<cl_command_buffer_state_khr>(stateOf(Subject));
  case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: return Out.writeArray<cl_properties>(Subject.options().Properties);
  case CL_COMMAND_BUFFER_CONTEXT_KHR: return Out.write<cl_context>(wrap(&Subject.context()));
  default: refuseQuery();
  }
}

} // namespace

bool checkedAssertions(cl_bitfield Assertions) {
  require((Assertions & ~CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR) == 0, CL_INVALID_VALUE,
          "an assertion is unknown");
  return Assertions != 0;
}

cl_command_buffer_khr api::clCreateCommandBufferKHR(cl_uint NumQueues, const cl_command_queue *Queues,
                                                    const cl_properties *Properties, cl_int *CodeOut) {
  return apiCreate(Queues && NumQueues != 0 ? Queues[0] : nullptr, CodeOut, [&] {
    require(Queues && NumQueues == 1, CL_INVALID_VALUE, "a command buffer takes exactly one queue");
    Queue &Target = unwrap<Queue>(Queues[0]);
    return publish(makeRef<CommandBuffer>(Target, checkedOptions(Properties)));
  });
}

cl_int api::clRetainCommandBufferKHR(cl_command_buffer_khr Handle) { return retainHandle<CommandBuffer>(Handle); }

cl_int api::clReleaseCommandBufferKHR(cl_command_buffer_khr Handle) { return releaseHandle<CommandBuffer>(Handle); }

cl_int api::clFinalizeCommandBufferKHR(cl_command_buffer_khr Handle) {
  return apiCall(Handle, [&] {
    require(unwrap<CommandBuffer>(Handle).finalize(), CL_INVALID_OPERATION, "the command buffer is final already");
  });
}

cl_int api::clEnqueueCommandBufferKHR(cl_uint NumQueues, cl_command_queue *Queues, cl_command_buffer_khr Handle,
                                      cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(Handle, [&] {
    CommandBuffer &Recorded = unwrap<CommandBuffer>(Handle);
    require(Recorded.stage() == CommandBuffer::Stage::Executable, CL_INVALID_OPERATION,
            "the command buffer has not been finalized, or one of its kernels lacks an argument");
    require(NumQueues == (Queues ? 1 : 0), CL_INVALID_VALUE, "queues is neither null nor a list of one");
    Enqueue Call(Queues ? Queues[0] : wrap(&Recorded.queue()), NumEvents, Events, EventOut);
    require(&Call.queue().device() == &Recorded.queue().device(), CL_INVALID_DEVICE,
            "the command buffer was recorded for another device");
    requireSameContext(Call, Recorded);
    Call.submit(*Recorded.createReplay(Call.queue()), CL_COMMAND_COMMAND_BUFFER_KHR, CL_FALSE);
  });
}

cl_int api::clGetCommandBufferInfoKHR(cl_command_buffer_khr Handle, cl_uint Name, size_t Room, void *Value,
                                      size_t *SizeOut) {
  return apiQuery(Handle, Name,
                  [&] { queryCommandBuffer(unwrap<CommandBuffer>(Handle), Name, {Room, Value, SizeOut}); });
}

} // namespace weft
