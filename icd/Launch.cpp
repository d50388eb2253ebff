#include "MemoryChecks.h"
#include "Recordable.h"

#include "weft/device/Profile.h"
#include "weft/runtime/ForcedFailures.h"
#include "weft/runtime/LaunchChecks.h"
#include "weft/runtime/MemoryCommands.h"
#include "weft/runtime/ParentLaunch.h"

#include <cstring>

namespace weft {
namespace {

using device::profile;

[[noreturn]] void refuseArgument(const Kernel &Launched, size_t Index, const char *Fault) {
  refuse(CL_INVALID_KERNEL_ARGS, "argument " + std::to_string(Index) + " of " + Launched.description().Name + Fault);
}

/// The kernel as it is on the queue's device, once all its arguments are seen to be set.
const abi::KernelDescription &checkedKernel(const Queue &Target, const Kernel &Launched) {
  const abi::KernelDescription &Declared = builtKernel(Target, Launched);
  for (size_t Index = 0; const Kernel::Binding &Bound : Launched.bindings()) {
    if (!Bound.IsSet)
      refuseArgument(Launched, Index, " has not been set");
    if (Bound.Memory && !Bound.Memory->Object.load(std::memory_order_relaxed))
      refuseArgument(Launched, Index, " has been released");
    ++Index;
  }
  return Declared;
}

/// Weft itself has no trouble with more than it reports of these. The device that it stands in for would.
void requireStandInLimits(const Kernel &Launched, const abi::KernelDescription &Declared) {
  uint64_t Parameters = 0, Constants = 0, ReadImages = 0, WrittenImages = 0, Samplers = 0;
  for (size_t Index = 0; const abi::ArgumentDescription &Argument : Declared.Arguments) {
    const Kernel::Binding &Bound = Launched.bindings()[Index++];
    Parameters += Argument.Size;
    if (Bound.Bytes == Kernel::UnknownBytes && !profile().has("cl_intel_unified_shared_memory") &&
        !profile().has("cl_ext_buffer_device_address"))
      requireSvm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    if (Argument.Kind == abi::ArgumentKind::ConstantPointer) {
      ++Constants;
      requireWithin(Bound.Memory && !profile().TakesLargeConstantBuffers ? Bound.Bytes : 0, profile().ConstantBytes,
                    "bytes in one constant buffer");
    }
    if (Argument.Kind == abi::ArgumentKind::Image)
      ++(Argument.AccessQualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY ? ReadImages : WrittenImages);
    Samplers += Argument.Kind == abi::ArgumentKind::Sampler ? 1 : 0;
  }
  requireWithin(Parameters, profile().ParameterBytes, "bytes of arguments");
  requireWithin(Constants, profile().ConstantArguments, "constant arguments");
  requireWithin(ReadImages, profile().ReadImageArguments, "images to read");
  requireWithin(WrittenImages, profile().WriteImageArguments, "images to write");
  requireWithin(Samplers, profile().SamplerArguments, "samplers");
}

void launch(Enqueue &Call, cl_command_type Type, cl_kernel Handle, cl_uint Dimensions, const size_t *Offset,
            const size_t *Global, const size_t *Local) {
  Kernel &Launched = unwrap<Kernel>(Handle);
  if (check::host::IsWatching) [[unlikely]]
    Launched.checkArguments();
  const Ref<Command> Work = createLaunch(Call.queue(), Launched, checkedGlobalRange(Dimensions, Offset, Global), Local);
  require(!mustFail(Fallible::Launch), CL_OUT_OF_RESOURCES, ForcedReason);
  Call.submit(*Work, Type, CL_FALSE);
}

/// A native kernel with its own copy of its arguments.
struct NativeCall {
  void(CL_CALLBACK *Function)(void *);
  std::shared_ptr<device::Allocation> Arguments;
  std::vector<Ref<MemoryObject>> Buffers;

  void operator()() const { Function(Arguments->data()); }
};

} // namespace

const abi::KernelDescription &builtKernel(const Queue &Target, const Kernel &Launched) {
  requireSameContext(Target, Launched);
  const Kernel::OnDevice *Built = Launched.find(Target.device());
  require(Built != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for the queue's device");
  return Built->Code->description();
}

Ref<Command> createLaunch(Queue &Target, const Kernel &Launched, device::NdRange Range, const size_t *Local) {
  const abi::KernelDescription &Declared = checkedKernel(Target, Launched);
  if (device::volume(Range.Global) == 0)
    return Target.create<EmptyCommand>(0);
  checkLocalSize(Declared, Local, Range);
  requireWithin(Launched.localBytes(Declared), profile().LocalBytes, "bytes of local memory");
  requireWithin(Declared.PrivateBytes, device::MaxPrivateBytes, "bytes of private memory");
  if (!profile().Name.empty())
    requireStandInLimits(Launched, Declared);
  if (Declared.EnqueuesKernels)
    return Target.create<ParentLaunch>(0, Target, Launched, Range);
  return LaunchCommand::create(Target, Launched, Range);
}

} // namespace weft

using namespace weft;

cl_int clEnqueueNDRangeKernel(cl_command_queue QueueHandle, cl_kernel Handle, cl_uint Dimensions, const size_t *Offset,
                              const size_t *Global, const size_t *Local, cl_uint NumEvents, const cl_event *Events,
                              cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    launch(Call, CL_COMMAND_NDRANGE_KERNEL, Handle, Dimensions, Offset, Global, Local);
  });
}

cl_int clEnqueueTask(cl_command_queue QueueHandle, cl_kernel Handle, cl_uint NumEvents, const cl_event *Events,
                     cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    const size_t One = 1;
    launch(Call, CL_COMMAND_TASK, Handle, 1, nullptr, &One, &One);
  });
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue QueueHandle, cl_kernel Handle, cl_uint Dimensions,
                                            const size_t *Offset, const size_t *Global, size_t *Suggested) {
  return apiCall(QueueHandle, [&] {
    const Queue &Target = unwrap<Queue>(QueueHandle);
    const abi::KernelDescription &Declared = checkedKernel(Target, unwrap<Kernel>(Handle));
    const device::NdRange Range = checkedGlobalRange(Dimensions, Offset, Global);
    require(device::volume(Range.Global) != 0, CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is null or holds a zero");
    require(Suggested != nullptr, CL_INVALID_VALUE, "suggested_local_work_size is null");
    std::copy_n(device::chooseLocalSize(Declared, Range.Global, Target.team().size()).begin(), Dimensions, Suggested);
  });
}

cl_int clEnqueueNativeKernel(cl_command_queue QueueHandle, void(CL_CALLBACK *Function)(void *), void *Arguments,
                             size_t Size, cl_uint NumBuffers, const cl_mem *Buffers, const void **Places,
                             cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(profile().NativeKernels, CL_INVALID_OPERATION, "the device runs no native kernels");
    require(Function != nullptr, CL_INVALID_VALUE, "user_func is null");
    requireListAgrees(Arguments, Size);
    requireListAgrees(Buffers, NumBuffers);
    requireListAgrees(Places, NumBuffers);

    NativeCall Native{
        Function, std::make_shared<device::Allocation>(Arguments ? device::Allocation(Size) : device::Allocation())};
    std::byte *Copy = Native.Arguments->data();
    std::copy_n(hostBytes(Arguments), Size, Copy);
    for (cl_uint Index = 0; Index < NumBuffers; ++Index) {
      const size_t Offset = reinterpret_cast<uintptr_t>(Places[Index]) - reinterpret_cast<uintptr_t>(Arguments);
      require(Offset < Size && Size - Offset >= sizeof(void *), CL_INVALID_VALUE,
              "an entry of args_mem_loc is outside args");
      const void *Address = Native.Buffers.emplace_back(unwrapBuffer(Call, Buffers[Index]))->data();
      Native.Buffers.back()->prepareForCommand();
      if (check::host::IsWatching)
        check::host::takeAsWritten(Address);
      std::memcpy(Copy + Offset, static_cast<const void *>(&Address), sizeof(void *));
    }
    Call.submit<HostCommand>(CL_COMMAND_NATIVE_KERNEL, CL_FALSE, std::move(Native));
  });
}
