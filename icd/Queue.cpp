#include "Platform.h"
#include "PropertyList.h"

#include "weft/device/Profile.h"
#include "weft/runtime/DeviceQueue.h"
#include "weft/runtime/Queue.h"

namespace weft {
namespace {

constexpr cl_command_queue_properties HostQueueBits =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

/// What a list of properties asks for.
struct QueueRequest {
  cl_command_queue_properties Bits = 0;
  std::optional<cl_queue_properties> Bytes;
  bool HasHints = false;
  Queue::Hints Hints;
};

void readProperty(QueueRequest &Into, cl_queue_properties Name, cl_queue_properties Value) {
  if (Name == CL_QUEUE_PROPERTIES) {
    Into.Bits = Value;
  } else if (Name == CL_QUEUE_SIZE) {
    Into.Bytes = Value;
  } else if (Name == CL_QUEUE_PRIORITY_KHR && device::profile().has("cl_khr_priority_hints")) {
    require(Value == CL_QUEUE_PRIORITY_HIGH_KHR || Value == CL_QUEUE_PRIORITY_MED_KHR ||
                Value == CL_QUEUE_PRIORITY_LOW_KHR,
            CL_INVALID_VALUE, "the priority is unknown");
    Into.HasHints = true;
    if (Value != CL_QUEUE_PRIORITY_MED_KHR)
      Into.Hints.Rank = Value == CL_QUEUE_PRIORITY_HIGH_KHR ? device::Priority::High : device::Priority::Low;
  } else if (Name == CL_QUEUE_THROTTLE_KHR && device::profile().has("cl_khr_throttle_hints")) {
    require(Value == CL_QUEUE_THROTTLE_HIGH_KHR || Value == CL_QUEUE_THROTTLE_MED_KHR ||
                Value == CL_QUEUE_THROTTLE_LOW_KHR,
            CL_INVALID_VALUE, "the throttle is unknown");
    Into.HasHints = true;
    Into.Hints.Throttled = Value == CL_QUEUE_THROTTLE_LOW_KHR;
  } else {
    refuse(CL_INVALID_VALUE, "a queue property is unknown");
  }
}

cl_command_queue createHostQueue(Context &Owner, Device &Target, const QueueRequest &Asked,
                                 std::vector<cl_queue_properties> Given) {
  require((Asked.Bits & ~HostQueueBits) == 0 && !Asked.Bytes, CL_INVALID_VALUE,
          "a property is unknown, or for device queues alone");
  require((Asked.Bits & ~Device::queueProperties()) == 0, CL_INVALID_QUEUE_PROPERTIES, "the device has no such queue");
  return publish(makeRef<Queue>(Owner, Target, Asked.Bits, Asked.Hints, std::move(Given)));
}

bool hasDeviceQueues() { return device::profile().has("__opencl_c_device_enqueue"); }

cl_command_queue createDeviceQueue(Context &Owner, Device &Target, const QueueRequest &Asked,
                                   std::vector<cl_queue_properties> Given) {
  require((Asked.Bits & ~(HostQueueBits | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0, CL_INVALID_VALUE,
          "CL_QUEUE_PROPERTIES has an unknown bit");
  require((Asked.Bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0, CL_INVALID_VALUE,
          "a device queue must be out of order");
  require(hasDeviceQueues(), CL_INVALID_QUEUE_PROPERTIES, "the device has no device-side queues");
  require(!Asked.HasHints, CL_INVALID_QUEUE_PROPERTIES, "a device queue has no priority or throttle");
  require(Asked.Bytes <= DeviceQueue::MaxBytes, CL_INVALID_VALUE,
          "CL_QUEUE_SIZE exceeds CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE");
  const uint32_t Bytes = Asked.Bytes > 0U ? *Asked.Bytes : DeviceQueue::PreferredBytes;
  return wrap(&DeviceQueue::open(Owner, Target, Asked.Bits, Bytes, std::move(Given)));
}

template <class AnyQueue> void queryQueue(const AnyQueue &Subject, cl_command_queue_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_QUEUE_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_QUEUE_DEVICE: return Out.write<cl_device_id>(wrap(&Subject.device()));
  case CL_QUEUE_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_QUEUE_PROPERTIES: return Out.write<cl_command_queue_properties>(Subject.properties());
  case CL_QUEUE_PROPERTIES_ARRAY: return Out.writeArray<cl_queue_properties>(Subject.propertyList());
  case CL_QUEUE_DEVICE_DEFAULT:
    return Out.write<cl_command_queue>(wrap(DeviceQueue::defaultOf(Subject.context(), Subject.device()).get()));
  case CL_QUEUE_SIZE:
    if constexpr (std::is_same_v<AnyQueue, DeviceQueue>)
      return Out.write<cl_uint>(DeviceQueue::bytesOf(Subject.kernelValue()));
    refuse(CL_INVALID_COMMAND_QUEUE, "only a device queue has a size");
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
    QueueRequest Asked;
    auto Given = readProperties(Properties, CL_INVALID_VALUE, std::bind_front(readProperty, std::ref(Asked)));
    const auto Create = (Asked.Bits & CL_QUEUE_ON_DEVICE) != 0 ? createDeviceQueue : createHostQueue;
    return Create(Owner, Target, Asked, std::move(Given));
  });
}

cl_command_queue clCreateCommandQueue(cl_context ContextHandle, cl_device_id DeviceHandle,
                                      cl_command_queue_properties Bits, cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    Context &Owner = unwrap<Context>(ContextHandle);
    return createHostQueue(Owner, unwrapDeviceOf(Owner, DeviceHandle), {.Bits = Bits}, {});
  });
}

cl_int clRetainCommandQueue(cl_command_queue Handle) {
  return isHandleOf<DeviceQueue>(Handle) ? retainHandle<DeviceQueue>(Handle) : retainHandle<Queue>(Handle);
}

cl_int clReleaseCommandQueue(cl_command_queue Handle) {
  if (isHandleOf<DeviceQueue>(Handle))
    return apiCall(Handle, [&] { unwrap<DeviceQueue>(Handle).close(); });
  device::flushTasks();
  return releaseHandle<Queue>(Handle);
}

cl_int clGetCommandQueueInfo(cl_command_queue Handle, cl_command_queue_info Name, size_t Room, void *Value,
                             size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    if (isHandleOf<DeviceQueue>(Handle))
      return queryQueue(unwrap<DeviceQueue>(Handle), Name, {Room, Value, SizeOut});
    queryQueue(unwrap<Queue>(Handle), Name, {Room, Value, SizeOut});
  });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context ContextHandle, cl_device_id DeviceHandle, cl_command_queue Handle) {
  return apiCall(ContextHandle, [&] {
    const Context &Owner = unwrap<Context>(ContextHandle);
    const Device &Target = unwrapDeviceOf(Owner, DeviceHandle);
    require(hasDeviceQueues(), CL_INVALID_OPERATION, "the device has no device-side queues");
    DeviceQueue &Chosen = unwrap<DeviceQueue>(Handle);
    require(&Chosen.context() == &Owner && &Chosen.device() == &Target, CL_INVALID_COMMAND_QUEUE,
            "the queue belongs to another context or device");
    Chosen.makeDefault();
  });
}

cl_int clSetCommandQueueProperty(cl_command_queue Handle, cl_command_queue_properties, cl_bool,
                                 cl_command_queue_properties *) {
  return apiCall(Handle, [&] {
    unwrap<Queue>(Handle);
    refuse(CL_INVALID_OPERATION, "a queue's properties cannot be changed");
  });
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
    require(!Awaited.acknowledgeFailure(), CL_OUT_OF_RESOURCES, "a command of the queue has failed");
  });
}
