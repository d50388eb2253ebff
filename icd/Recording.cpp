// The calls of cl_khr_command_buffer that record a command.
#include "CommandBuffer.h"
#include "MemoryChecks.h"
#include "PropertyList.h"
#include "Recordable.h"

#include "weft/device/Profile.h"
#include "weft/runtime/LaunchChecks.h"
#include "weft/runtime/MemoryCommands.h"

namespace weft {
namespace {

/// The parameters that all these calls have, and the name of the call that makes one.
struct Recording {
  cl_command_buffer_khr Handle;
  cl_command_queue QueueHandle;
  const cl_properties *Properties;
  cl_uint NumPoints;
  const cl_sync_point_khr *Points;
  cl_sync_point_khr *PointOut;
  cl_mutable_command_khr *MutableOut;
  const char *Function = __builtin_FUNCTION();
};

CommandBuffer &checkedBuffer(const Recording &Call) {
  CommandBuffer &Into = unwrap<CommandBuffer>(Call.Handle);
  require(!Call.QueueHandle, CL_INVALID_COMMAND_QUEUE, "command_queue is not null");
  require(Into.stage() == CommandBuffer::Stage::Recording, CL_INVALID_OPERATION,
          "the command buffer has been finalized");
  requireListAgrees(Call.Points, Call.NumPoints, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  for (const cl_sync_point_khr Point : std::span(Call.Points, Call.NumPoints))
    require(Point != 0 && Point <= Into.size(), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "a sync point is not valid");
  return Into;
}

/// Records what Submit would enqueue with these values.
template <class... Own> cl_int record(const Recording &Call, void (*Submit)(Enqueue &, Own...), Own... Values) {
  const auto Run = [&] {
    Enqueue Recorder(checkedBuffer(Call), Call.PointOut);
    require(!Call.Properties || Call.Properties[0] == 0, CL_INVALID_VALUE, "the command has no properties");
    require(!Call.MutableOut, CL_INVALID_VALUE, "only a launch has a mutable handle");
    Submit(Recorder, Values...);
  };
  return apiCall(Call.Handle, Run, Call.Function);
}

void barrier(Enqueue &Call) { Call.submit<EmptyCommand>(CL_COMMAND_BARRIER, CL_FALSE); }

void copySvm(Enqueue &Call, void *Target, const void *Source, size_t Size) {
  requireSvm();
  submitCopyByAddress(Call, CL_COMMAND_SVM_MEMCPY, CL_FALSE, Target, Source, Size);
}

void fillSvm(Enqueue &Call, void *Target, const void *Pattern, size_t PatternSize, size_t Size) {
  requireSvm();
  submitFillByAddress(Call, CL_COMMAND_SVM_MEMFILL, Target, Pattern, PatternSize, Size);
}

void recordLaunch(const Recording &Call, CommandBuffer &Into, Kernel &Launched, const device::NdRange &Range) {
  const bool HasMutableDispatch = device::profile().has(MutableDispatch);
  require(!Call.MutableOut || HasMutableDispatch, CL_INVALID_VALUE, "the device has no mutable dispatch");
  Ref<MutableLaunch> Launch = makeRef<MutableLaunch>(Into, Launched);
  Launch->UpdatableFields = UpdatableFields;
  bool GroupsNeverGrow = Into.options().GroupsNeverGrow;
  Launch->Properties = readProperties(Call.Properties, CL_INVALID_VALUE, [&](cl_properties Name, cl_properties Value) {
    require(HasMutableDispatch &&
                (Name == CL_MUTABLE_DISPATCH_ASSERTS_KHR || Name == CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR),
            CL_INVALID_VALUE, "a property is unknown");
    if (Name == CL_MUTABLE_DISPATCH_ASSERTS_KHR)
      GroupsNeverGrow |= checkedAssertions(Value);
    else
      Launch->UpdatableFields = Value;
  });
  require((Launch->UpdatableFields & ~UpdatableFields) == 0, CL_INVALID_VALUE, "an updatable field is unknown");
  require(!GroupsNeverGrow || Range.Local[0] != 0, CL_INVALID_VALUE,
          "an assertion on the number of groups needs local_work_size");

  const bool CanUpdate = Call.MutableOut && Into.options().IsMutable;
  Launch->Current = {CanUpdate ? Launched.clone() : Ref<Kernel>(), Range};
  Ref<Command> Work = createRecordedLaunch(
      Into.queue(), Launched, Range, CanUpdate && (Launch->UpdatableFields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR) != 0);
  writeIfAsked(Call.PointOut, Into.record(std::move(Work), Call.MutableOut ? Launch : Ref<MutableLaunch>()));
  writeIfAsked(Call.MutableOut, wrap(Launch.get()));
}

} // namespace

void setGivenLocalSize(device::NdRange &Range, const size_t *Local) {
  if (!Local)
    return;
  Range.Local = {1, 1, 1};
  std::copy_n(Local, Range.Dimensions, Range.Local.begin());
  require(std::ranges::count(Range.Local, 0) == 0, CL_INVALID_WORK_GROUP_SIZE, "a local size is zero");
}

Ref<Command> createRecordedLaunch(Queue &Target, const Kernel &Launched, const device::NdRange &Range,
                                  bool MayBeIncomplete) {
  const size_t *Local = Range.Local[0] != 0 ? Range.Local.data() : nullptr;
  if (MayBeIncomplete && !std::ranges::all_of(Launched.bindings(), &Kernel::Binding::IsSet)) {
    device::NdRange Checked = Range;
    checkLocalSize(builtKernel(Target, Launched), Local, Checked);
    return {};
  }
  Ref<Command> Work = createLaunch(Target, Launched, Range, Local);
  Work->setCommandType(CL_COMMAND_NDRANGE_KERNEL);
  return Work;
}

cl_int api::clCommandNDRangeKernelKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                      const cl_properties *Properties, cl_kernel KernelHandle, cl_uint Dimensions,
                                      Triple Offset, Triple Global, Triple Local, cl_uint NumPoints,
                                      const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                      cl_mutable_command_khr *MutableOut) {
  return apiCall(Handle, [&] {
    const Recording Call{Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut};
    CommandBuffer &Into = checkedBuffer(Call);
    Kernel &Launched = unwrap<Kernel>(KernelHandle);
    device::NdRange Range = checkedGlobalRange(Dimensions, Offset, Global);
    setGivenLocalSize(Range, Local);
    recordLaunch(Call, Into, Launched, Range);
  });
}

cl_int api::clCommandBarrierWithWaitListKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                            const cl_properties *Properties, cl_uint NumPoints,
                                            const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                            cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, barrier);
}

cl_int api::clCommandCopyBufferKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                   const cl_properties *Properties, cl_mem Source, cl_mem Target, size_t SourceOffset,
                                   size_t TargetOffset, size_t Size, cl_uint NumPoints, const cl_sync_point_khr *Points,
                                   cl_sync_point_khr *PointOut, cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, copyBuffer, Source, Target,
                SourceOffset, TargetOffset, Size);
}

cl_int api::clCommandCopyBufferRectKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                       const cl_properties *Properties, cl_mem Source, cl_mem Target,
                                       Triple SourceOrigin, Triple TargetOrigin, Triple Region, size_t SourceRowPitch,
                                       size_t SourceSlicePitch, size_t TargetRowPitch, size_t TargetSlicePitch,
                                       cl_uint NumPoints, const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                       cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, copyBufferRect, Source,
                Target, SourceOrigin, TargetOrigin, Region, SourceRowPitch, SourceSlicePitch, TargetRowPitch,
                TargetSlicePitch);
}

cl_int api::clCommandCopyBufferToImageKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                          const cl_properties *Properties, cl_mem Source, cl_mem Target, size_t Offset,
                                          Triple Origin, Triple Region, cl_uint NumPoints,
                                          const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                          cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, copyBufferToImage, Source,
                Target, Offset, Origin, Region);
}

cl_int api::clCommandCopyImageKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                  const cl_properties *Properties, cl_mem Source, cl_mem Target, Triple SourceOrigin,
                                  Triple TargetOrigin, Triple Region, cl_uint NumPoints,
                                  const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                  cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, copyImage, Source, Target,
                SourceOrigin, TargetOrigin, Region);
}

cl_int api::clCommandCopyImageToBufferKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                          const cl_properties *Properties, cl_mem Source, cl_mem Target, Triple Origin,
                                          Triple Region, size_t Offset, cl_uint NumPoints,
                                          const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                          cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, copyImageToBuffer, Source,
                Target, Origin, Region, Offset);
}

cl_int api::clCommandFillBufferKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                   const cl_properties *Properties, cl_mem Target, const void *Pattern,
                                   size_t PatternSize, size_t Offset, size_t Size, cl_uint NumPoints,
                                   const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                   cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, fillBuffer, Target, Pattern,
                PatternSize, Offset, Size);
}

cl_int api::clCommandFillImageKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                  const cl_properties *Properties, cl_mem Target, const void *Color, Triple Origin,
                                  Triple Region, cl_uint NumPoints, const cl_sync_point_khr *Points,
                                  cl_sync_point_khr *PointOut, cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, fillImage, Target, Color,
                Origin, Region);
}

cl_int api::clCommandSVMMemcpyKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                  const cl_properties *Properties, void *Target, const void *Source, size_t Size,
                                  cl_uint NumPoints, const cl_sync_point_khr *Points, cl_sync_point_khr *PointOut,
                                  cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, copySvm, Target, Source,
                Size);
}

cl_int api::clCommandSVMMemFillKHR(cl_command_buffer_khr Handle, cl_command_queue QueueHandle,
                                   const cl_properties *Properties, void *Target, const void *Pattern,
                                   size_t PatternSize, size_t Size, cl_uint NumPoints, const cl_sync_point_khr *Points,
                                   cl_sync_point_khr *PointOut, cl_mutable_command_khr *MutableOut) {
  return record({Handle, QueueHandle, Properties, NumPoints, Points, PointOut, MutableOut}, fillSvm, Target, Pattern,
                PatternSize, Size);
}

} // namespace weft
