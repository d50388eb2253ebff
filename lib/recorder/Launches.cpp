#include "Launches.h"

#include "Deferred.h"
#include "Histories.h"
#include "Programs.h"

#include <algorithm>

namespace weft::recorder {
namespace {

struct Range {
  cl_uint Dimensions;
  const size_t *Offset;
  const size_t *Global;
  const size_t *Local;
};

capture::Device describeDevice(const Driver &Vendor, cl_device_id Device) {
  auto *Platform = ask<cl_platform_id>(Vendor.clGetDeviceInfo, CL_DEVICE_PLATFORM, Device);
  return {askText(Vendor.clGetPlatformInfo, CL_PLATFORM_NAME, Platform),
          askText(Vendor.clGetDeviceInfo, CL_DEVICE_NAME, Device),
          askText(Vendor.clGetDeviceInfo, CL_DRIVER_VERSION, Device),
          (ask<cl_device_fp_config>(Vendor.clGetDeviceInfo, CL_DEVICE_SINGLE_FP_CONFIG, Device) & CL_FP_DENORM) != 0,
          ask<size_t>(Vendor.clGetDeviceInfo, CL_DEVICE_MAX_WORK_GROUP_SIZE, Device)};
}

// These two ask the device first: a query that fails on another object would reach the application's error callback.

uint32_t subGroupSize(const Driver &Vendor, cl_device_id Device, cl_kernel Kernel, const Range &Items) {
  size_t Size = 0;
  if (Items.Local && Vendor.clGetKernelSubGroupInfo &&
      ask<cl_uint>(Vendor.clGetDeviceInfo, CL_DEVICE_MAX_NUM_SUB_GROUPS, Device) != 0)
    Vendor.clGetKernelSubGroupInfo(Kernel, Device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                   Items.Dimensions * sizeof(size_t), Items.Local, sizeof Size, &Size, nullptr);
  return Size;
}

bool hasDeviceQueue(const Driver &Vendor, cl_device_id Device, cl_command_queue Queue) {
  return ask<cl_uint>(Vendor.clGetDeviceInfo, CL_DEVICE_MAX_ON_DEVICE_QUEUES, Device) != 0 &&
         ask<cl_command_queue>(Vendor.clGetCommandQueueInfo, CL_QUEUE_DEVICE_DEFAULT, Queue) != nullptr;
}

/// Nothing if the launch is filtered out, or so malformed that the driver will refuse it.
std::optional<Recording> prepare(cl_command_queue Queue, cl_kernel Kernel, const Range &Items) {
  if (!Kernel || !Items.Global || Items.Dimensions < 1 || Items.Dimensions > 3)
    return std::nullopt;
  const Driver &Vendor = driverOf(Queue);
  auto *Device = ask<cl_device_id>(Vendor.clGetCommandQueueInfo, CL_QUEUE_DEVICE, Queue);
  auto *Program = ask<cl_program>(Vendor.clGetKernelInfo, CL_KERNEL_PROGRAM, Kernel);
  if (!Device || !Program)
    return std::nullopt;
  const std::optional<capture::Contents> Code = storeProgram(Program);
  capture::Launch Run{.Kernel = askText(Vendor.clGetKernelInfo, CL_KERNEL_FUNCTION_NAME, Kernel),
                      .Code = Code.value_or(capture::Contents()),
                      .Dimensions = Items.Dimensions};
  if (!admit(Run.Kernel, Run.Code))
    return std::nullopt;
  Run.Target = describeDevice(Vendor, Device);
  for (const auto &[From, To] :
       {std::pair(Items.Offset, &Run.Offset), {Items.Global, &Run.Global}, {Items.Local, &Run.Local}})
    std::copy_n(From, From ? Items.Dimensions : 0, To->begin());
  Run.SubGroupSize = subGroupSize(Vendor, Device, Kernel, Items);
  std::vector<Source> Sources = describeArguments(Kernel, Run);
  if (!Code)
    Run.Unrecorded = "it is built into the device, or its program was made through an extension";
  if (isVendorsBinary(Program))
    Run.Unrecorded = capture::VendorsBinary;
  if (hasDeviceQueue(Vendor, Device, Queue))
    Run.Unrecorded = "it may enqueue kernels on the device";
  return Recording(Queue, std::move(Run), std::move(Sources));
}

cl_int recordNow(Recording &Job, const Command &Launch, cl_uint Count, const cl_event *Waits, cl_event *Result) {
  // In an out-of-order queue, earlier commands could otherwise write to other parts of the buffers meanwhile.
  Job.vendor().clFinish(Job.queue());
  const cl_int Status = Job.enqueue(Recording::Pace::Wait, Launch, Count, Waits);
  Job.finish();
  if (Result && Status == CL_SUCCESS)
    Job.vendor().clRetainEvent(*Result = Job.kernelEvent().get());
  return Status;
}

cl_int record(cl_command_queue Queue, cl_kernel Kernel, const Range &Items, const Command &Launch, cl_uint Count,
              const cl_event *Waits, cl_event *Result) {
  std::optional<cl_int> Status;
  guarded([&] {
    std::optional<Recording> Job =
        isRecording() && (Count == 0) == !Waits ? prepare(Queue, Kernel, Items) : std::nullopt;
    if (!Job)
      return;
    const std::unique_lock Permission = Job->hostTakesPart() ? std::unique_lock<std::mutex>() : permissionToWait();
    Status = Permission ? recordNow(*Job, Launch, Count, Waits, Result)
                        : recordLater(std::move(*Job), Launch, Count, Waits, Result);
  });
  if (Status)
    return *Status;
  const cl_int Unrecorded = Launch(Count, Waits, Result);
  guarded([&] { forgetContents(Queue); });
  return Unrecorded;
}

} // namespace

void watchLaunches(Patch &Table) {
  Table.replace<&Driver::clEnqueueNDRangeKernel>([](cl_command_queue Queue, cl_kernel Kernel, cl_uint Dimensions,
                                                    const size_t *Offset, const size_t *Global, const size_t *Local,
                                                    auto... Order) {
    const auto Launch = [&](auto... Chained) {
      return driverOf(Queue).clEnqueueNDRangeKernel(Queue, Kernel, Dimensions, Offset, Global, Local, Chained...);
    };
    return record(Queue, Kernel, {Dimensions, Offset, Global, Local}, std::ref(Launch), Order...);
  });
  Table.replace<&Driver::clEnqueueTask>([](cl_command_queue Queue, cl_kernel Kernel, auto... Order) {
    const size_t One = 1;
    const auto Launch = [&](auto... Chained) { return driverOf(Queue).clEnqueueTask(Queue, Kernel, Chained...); };
    return record(Queue, Kernel, {1, nullptr, &One, &One}, std::ref(Launch), Order...);
  });
  Table.after<&Driver::clEnqueueNativeKernel>([](cl_int, cl_command_queue Queue, auto...) {
    forgetContents(Queue);
    if (const std::string Name = "(native kernel)"; admit(Name, {}))
      writeUnrecorded(Name, "it is a function of the host");
  });
  Table.replace<&Driver::CreateCommandBuffer>(
      [](cl_uint Count, const cl_command_queue *Queues, auto... Rest) {
        cl_command_queue First = Count != 0 && Queues ? Queues[0] : nullptr;
        cl_command_buffer_khr Made = functionOf<&Driver::CreateCommandBuffer>(First)(Count, Queues, Rest...);
        if (Made && isRecording())
          guarded([] {
            forgetContents(nullptr);
            writeUnrecorded("(command buffer)", "the launches in a command buffer are not recorded");
          });
        return Made;
      },
      "clCreateCommandBufferKHR");
}

} // namespace weft::recorder
