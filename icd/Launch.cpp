#include "MemoryChecks.h"

#include "weft/device/Profile.h"
#include "weft/runtime/LaunchCommand.h"
#include "weft/runtime/MemoryCommands.h"

#include <cstring>

namespace weft {
namespace {

using device::profile;

[[noreturn]] void refuseArgument(const Kernel &Launched, size_t Index, const char *Fault) {
  refuse(CL_INVALID_KERNEL_ARGS, "argument " + std::to_string(Index) + " of " + Launched.description().Name + Fault);
}

/// The kernel as it is on the queue's device, once all its arguments are seen to be set.
const abi::KernelDescription &checkedKernel(const Queue &Target, const Kernel &Launched) {
  requireSameContext(Target, Launched);
  const Kernel::OnDevice *Built = Launched.find(Target.device());
  require(Built != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for the queue's device");
  for (size_t Index = 0; const Kernel::Binding &Bound : Launched.bindings()) {
    if (!Bound.IsSet)
      refuseArgument(Launched, Index, " has not been set");
    if (Bound.Memory && !Bound.Memory->load(std::memory_order_relaxed))
      refuseArgument(Launched, Index, " has been released");
    ++Index;
  }
  return Built->Code->description();
}

/// A null global size gives an empty range.
device::NdRange checkedGlobalRange(cl_uint Dimensions, const size_t *Offset, const size_t *Global) {
  require(Dimensions >= 1 && Dimensions <= 3, CL_INVALID_WORK_DIMENSION, "work_dim is not 1, 2 or 3");
  device::NdRange Range{.Dimensions = Dimensions};
  uint64_t Items = 1;
  bool TooMany = false;
  for (cl_uint Axis = 0; Axis < Dimensions; ++Axis) {
    Range.Global[Axis] = Global ? Global[Axis] : 0;
    Range.Offset[Axis] = Offset ? Offset[Axis] : 0;
    require(Range.Offset[Axis] <= SIZE_MAX - Range.Global[Axis], CL_INVALID_GLOBAL_OFFSET,
            "an offset and its global size together exceed size_t");
    TooMany |= __builtin_mul_overflow(Items, Range.Global[Axis], &Items);
  }
  require(!TooMany || std::ranges::count(Range.Global, 0) != 0, CL_INVALID_GLOBAL_WORK_SIZE,
          "the number of work-items exceeds size_t");
  return Range;
}

void checkLocalSize(const abi::KernelDescription &Declared, const size_t *Local, device::NdRange &Range) {
  const auto [X, Y, Z] = Declared.RequiredLocalSize;
  if (!Local && X == 0)
    return;
  Range.Local = {1, 1, 1};
  std::copy_n(Local ? Local : device::Sizes{X, Y, Z}.data(), Range.Dimensions, Range.Local.begin());
  require(X == 0 || Range.Local == device::Sizes{X, Y, Z}, CL_INVALID_WORK_GROUP_SIZE,
          "the local size is not the kernel's reqd_work_group_size");
  const bool MustDivide = Declared.RequiresUniformGroups || !profile().NonUniformGroups;
  const uint64_t Limit = device::maxGroupSize(Declared);
  for (const unsigned Axis : {0, 1, 2}) {
    require(Range.Local[Axis] != 0, CL_INVALID_WORK_GROUP_SIZE, "a local size is zero");
    require(Range.Local[Axis] <= profile().MaxItemSizes[Axis], CL_INVALID_WORK_ITEM_SIZE,
            "a local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES");
    require(!MustDivide || Range.Global[Axis] % Range.Local[Axis] == 0, CL_INVALID_WORK_GROUP_SIZE,
            "the local size does not divide the global size, and the kernel needs uniform groups");
  }
  require(device::volume(Range.Local) <= Limit, CL_INVALID_WORK_GROUP_SIZE,
          "the group exceeds CL_KERNEL_WORK_GROUP_SIZE");
}

void requireWithin(uint64_t Used, uint64_t Limit, const char *What) {
  if (Used > Limit)
    refuse(CL_OUT_OF_RESOURCES,
           "the kernel uses " + std::to_string(Used) + " " + What + ", and the device allows " + std::to_string(Limit));
}

/// Weft itself has no trouble with more than it reports of these. The device that it stands in for would.
void requireStandInLimits(const Kernel &Launched, const abi::KernelDescription &Declared) {
  uint64_t Parameters = 0, Constants = 0, ReadImages = 0, WrittenImages = 0, Samplers = 0;
  for (size_t Index = 0; const abi::ArgumentDescription &Argument : Declared.Arguments) {
    const Kernel::Binding &Bound = Launched.bindings()[Index++];
    Parameters += Argument.Size;
    if (Bound.Bytes == Kernel::UnknownBytes && !profile().has("cl_intel_unified_shared_memory"))
      requireSvm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    if (Argument.Kind == abi::ArgumentKind::ConstantPointer) {
      ++Constants;
      requireWithin(Bound.Memory ? Bound.Bytes : 0, profile().ConstantBytes, "bytes in one constant buffer");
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
  const Kernel &Launched = unwrap<Kernel>(Handle);
  const abi::KernelDescription &Declared = checkedKernel(Call.queue(), Launched);
  device::NdRange Range = checkedGlobalRange(Dimensions, Offset, Global);
  if (device::volume(Range.Global) == 0)
    return Call.submit<EmptyCommand>(Type, CL_FALSE);
  checkLocalSize(Declared, Local, Range);
  requireWithin(Launched.localBytes(Declared), profile().LocalBytes, "bytes of local memory");
  requireWithin(Declared.PrivateBytes, device::MaxPrivateBytes, "bytes of private memory");
  if (!profile().Name.empty())
    requireStandInLimits(Launched, Declared);
  Call.submit(*LaunchCommand::create(Call.queue(), Launched, Range), Type, CL_FALSE);
}

/// A native kernel with its own copy of its arguments.
struct NativeCall {
  void(CL_CALLBACK *Function)(void *);
  std::shared_ptr<device::Allocation> Arguments;
  std::vector<Ref<MemoryObject>> Buffers;

  void operator()() const { Function(Arguments->data()); }
};

} // namespace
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
    std::copy_n(device::chooseLocalSize(Declared, Range.Global, Target.device().team().size()).begin(), Dimensions,
                Suggested);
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
      std::memcpy(Copy + Offset, static_cast<const void *>(&Address), sizeof(void *));
    }
    Call.submit<HostCommand>(CL_COMMAND_NATIVE_KERNEL, CL_FALSE, std::move(Native));
  });
}
