#include "Platform.h"
#include "PropertyList.h"

#include "weft/runtime/Queue.h"

namespace weft {
namespace {

constexpr cl_command_queue_properties HostQueueBits =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

cl_command_queue createQueue(Context &Owner, Device &Target, cl_command_queue_properties Bits,
                             std::vector<cl_queue_properties> Given) {
  require((Bits & ~Device::queueProperties()) == 0, CL_INVALID_QUEUE_PROPERTIES, "the device has no such queue");
  return publish(makeRef<Queue>(Owner, Target, Bits, std::move(Given)));
}

void requireConsistent(cl_command_queue_properties Bits, bool HasSize) {
  require((Bits & ~(HostQueueBits | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0, CL_INVALID_VALUE,
          "CL_QUEUE_PROPERTIES has an unknown bit");
  if ((Bits & CL_QUEUE_ON_DEVICE) != 0)
    require((Bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0, CL_INVALID_VALUE,
            "a device queue must be out of order");
  else
    require(!HasSize && (Bits & CL_QUEUE_ON_DEVICE_DEFAULT) == 0, CL_INVALID_VALUE,
            "a property is for device queues alone");
}

void queryQueue(const Queue &Subject, cl_command_queue_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_QUEUE_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_QUEUE_DEVICE: return Out.write<cl_device_id>(wrap(&Subject.device()));
  case CL_QUEUE_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_QUEUE_PROPERTIES: return Out.write<cl_command_queue_properties>(Subject.properties());
  case CL_QUEUE_PROPERTIES_ARRAY: return Out.writeArray<cl_queue_properties>(Subject.propertyList());
  case CL_QUEUE_DEVICE_DEFAULT: return Out.write<cl_command_queue>(nullptr);
  case CL_QUEUE_SIZE: refuse(CL_INVALID_COMMAND_QUEUE, "only a device queue has a size");
  default: refuseQuery();
  }
}

} // namespace
} // namespace weft

using namespace weft;

cl_command_queue clCreateCommandQueueWithProperties(cl_context ContextHandle, cl_device_id DeviceHandle,
                                                    const cl_queue_properties *Properties, cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    Context &Owner = unwrap<Context>(ContextHandle);
    Device &Target = unwrapDeviceOf(Owner, DeviceHandle);
    cl_command_queue_properties Bits = 0;
    bool HasSize = false;
    auto Given = readProperties(Properties, CL_INVALID_VALUE, [&](cl_queue_properties Name, cl_queue_properties Value) {
      require(Name == CL_QUEUE_PROPERTIES || Name == CL_QUEUE_SIZE, CL_INVALID_VALUE, "a queue property is unknown");
      if (Name == CL_QUEUE_PROPERTIES)
        Bits = Value;
      else
        HasSize = true;
    });
    requireConsistent(Bits, HasSize);
    return createQueue(Owner, Target, Bits, std::move(Given));
  });
}

cl_command_queue clCreateCommandQueue(cl_context ContextHandle, cl_device_id DeviceHandle,
                                      cl_command_queue_properties Bits, cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    Context &Owner = unwrap<Context>(ContextHandle);
    Device &Target = unwrapDeviceOf(Owner, DeviceHandle);
    require((Bits & ~HostQueueBits) == 0, CL_INVALID_VALUE, "properties has an unknown bit");
    return createQueue(Owner, Target, Bits, {});
  });
}

cl_int clRetainCommandQueue(cl_command_queue Handle) { return retainHandle<Queue>(Handle); }

cl_int clReleaseCommandQueue(cl_command_queue Handle) {
  device::flushTasks();
  return releaseHandle<Queue>(Handle);
}

cl_int clGetCommandQueueInfo(cl_command_queue Handle, cl_command_queue_info Name, size_t Room, void *Value,
                             size_t *SizeOut) {
  return apiCall(Handle, [&] { queryQueue(unwrap<Queue>(Handle), Name, {Room, Value, SizeOut}); });
}

cl_int clFlush(cl_command_queue Handle) {
  return apiCall(Handle, [&] {
    unwrap<Queue>(Handle);
    device::flushTasks();
  });
}

cl_int clFinish(cl_command_queue Handle) {
  return apiCall(Handle, [&] {
    Queue &Awaited = unwrap<Queue>(Handle);
    Awaited.finish();
    require(!Awaited.takeFailedAssertion(), CL_OUT_OF_RESOURCES, "an assertion failed in a kernel of the queue");
  });
}
