#include "Recording.h"

#include <algorithm>

namespace weft::recorder {
namespace {

using capture::RegionKind;

constexpr size_t BatchBytes = 16 * capture::PieceBytes;
constexpr size_t NoOffset[3] = {};

} // namespace

Event adopt(const Driver &Vendor, cl_event Handle) { return Handle ? Event(Handle, Vendor.clReleaseEvent) : nullptr; }

cl_int statusOf(const Driver &Vendor, cl_event Handle) {
  return std::min(CL_COMPLETE, ask<cl_int>(Vendor.clGetEventInfo, CL_EVENT_COMMAND_EXECUTION_STATUS, Handle));
}

Recording::Recording(cl_command_queue Queue, capture::Launch Described, std::vector<Source> Sources)
    : Vendor(driverOf(Queue)), Queue(Queue), Run(std::move(Described)), Sources(std::move(Sources)) {}

bool Recording::hostTakesPart() const { return std::ranges::any_of(Sources, &Source::HostTakesPart); }

bool Recording::check(cl_int Status, const char *What) {
  if (Status != CL_SUCCESS && Run.Unrecorded.empty())
    Run.Unrecorded = What + (" with the error " + std::to_string(Status));
  return Run.Unrecorded.empty();
}

cl_int Recording::chain(const Command &Next) {
  std::vector<cl_event> Waits = WaitList;
  if (!Chain.empty())
    Waits.push_back(Chain.back().get());
  cl_event Made = nullptr;
  const cl_int Status = Next(Waits.size(), Waits.empty() ? nullptr : Waits.data(), &Made);
  if (Status == CL_SUCCESS)
    Chain.push_back(adopt(Vendor, Made));
  return Status;
}

cl_int Recording::enqueueReadThroughCopy(const capture::Region &Memory, const Source &From, size_t Offset, size_t Size,
                                         char *Into) {
  cl_int Status = CL_SUCCESS;
  auto *Context = ask<cl_context>(Vendor.clGetCommandQueueInfo, CL_QUEUE_CONTEXT, Queue);
  const std::unique_ptr<_cl_mem, cl_int (*)(cl_mem)> Copy(
      Vendor.clCreateBuffer(Context, CL_MEM_READ_WRITE, Size, nullptr, &Status), Vendor.clReleaseMemObject);
  if (!Copy)
    return Status;
  Status = chain([&](auto... Order) {
    return Memory.Kind == RegionKind::Image
               ? Vendor.clEnqueueCopyImageToBuffer(Queue, From.Memory, Copy.get(), NoOffset, Memory.Image.Pixels.data(),
                                                   0, Order...)
               : Vendor.clEnqueueCopyBuffer(Queue, From.Memory, Copy.get(), From.Offset + Offset, 0, Size, Order...);
  });
  return Status != CL_SUCCESS ? Status : enqueueRead({}, {Copy.get()}, 0, Size, Into);
}

cl_int Recording::enqueueRead(const capture::Region &Memory, const Source &From, size_t Offset, size_t Size,
                              char *Into) {
  if (Memory.Kind == RegionKind::Shared)
    return chain([&](auto... Order) {
      const auto Copy = From.IsUnified ? Vendor.EnqueueMemcpy : Vendor.clEnqueueSVMMemcpy;
      return Copy(Queue, CL_FALSE, Into, reinterpret_cast<const char *>(Memory.Address) + Offset, Size, Order...);
    });
  if ((ask<cl_mem_flags>(Vendor.clGetMemObjectInfo, CL_MEM_FLAGS, From.Memory) &
       (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0)
    return enqueueReadThroughCopy(Memory, From, Offset, Size, Into);
  return chain([&](auto... Order) {
    return Memory.Kind == RegionKind::Image
               ? Vendor.clEnqueueReadImage(Queue, From.Memory, CL_FALSE, NoOffset, Memory.Image.Pixels.data(), 0, 0,
                                           Into, Order...)
               : Vendor.clEnqueueReadBuffer(Queue, From.Memory, CL_FALSE, From.Offset + Offset, Size, Into, Order...);
  });
}

void Recording::snapshot(Pace How, capture::Contents capture::Region::*Moment) {
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    const Source &From = Sources[Index];
    capture::Region &Memory = Run.Regions[Index];
    const bool IsInput = Moment == &capture::Region::Before;
    if (How == Pace::Wait && Known[Index].Held && (IsInput || Known[Index].StaysAsItIs)) {
      Memory.*Moment = Known[Index].Held.value();
      continue;
    }
    const size_t Step = How == Pace::Wait && Memory.Kind != RegionKind::Image ? BatchBytes : From.Size;
    for (size_t Offset = 0; Offset < From.Size && Run.Unrecorded.empty(); Offset += Step) {
      // The pages stay untouched until the read runs, so launches that are waiting take no memory.
      const size_t Size = std::min(Step, From.Size - Offset);
      Pending.push_back({std::make_unique_for_overwrite<char[]>(Size), Size, &(Memory.*Moment)});
      cl_int Status = enqueueRead(Memory, From, Offset, Size, Pending.back().Bytes.get());
      if (cl_event Read = lastEvent().get(); Status == CL_SUCCESS && How == Pace::Wait)
        Status = Vendor.clWaitForEvents(1, &Read);
      if (check(Status, "reading its memory failed") && How == Pace::Wait)
        storeStaged();
    }
  }
}

void Recording::storeStaged() {
  for (const Staged &Read : std::exchange(Pending, {}))
    contentStore().append(*Read.Into, {Read.Bytes.get(), Read.Size}, Run.Regions);
}

cl_int Recording::enqueue(Pace How, const Command &Launch, cl_uint Count, const cl_event *Waits) {
  WaitList.assign(Waits, Waits + Count);
  const auto Snapshot = [&](capture::Contents capture::Region::*Moment) {
    bool Whole = false;
    guarded([&] {
      snapshot(How, Moment);
      Whole = true;
    });
    check(Whole ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "storing its memory failed");
  };
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    Known.push_back(knowledgeOf(Sources[Index], Run.Kernel, Queue));
    Run.Regions[Index].Origin = Known.back().Origin;
  }
  Snapshot(&capture::Region::Before);
  const cl_int Status = chain(Launch);
  if (Status != CL_SUCCESS)
    return Status;
  Kernel = lastEvent();
  // Some drivers call a command complete that they dropped because one of these failed.
  for (cl_event Awaited : WaitList)
    if (Vendor.clRetainEvent(Awaited) == CL_SUCCESS)
      Chain.insert(Chain.begin(), adopt(Vendor, Awaited));
  if (cl_event Running = Kernel.get(); How == Pace::Wait)
    check(Vendor.clWaitForEvents(1, &Running), "it failed on the device");
  Snapshot(&capture::Region::After);
  guarded([&] {
    if (How != Pace::Wait || !Run.Unrecorded.empty())
      return forgetContents(Queue);
    for (size_t Index = 0; Index < Sources.size(); ++Index)
      learn(Sources[Index], Known[Index], Run.Regions[Index], Run.Kernel);
  });
  return CL_SUCCESS;
}

void Recording::finish() {
  cl_int Status = CL_COMPLETE;
  for (const Event &Step : Chain)
    Status = Status != CL_COMPLETE ? Status : statusOf(Vendor, Step.get());
  guarded([&] {
    if (Kernel && check(Status, "it, or what it waited for, failed on the device"))
      storeStaged();
    if (Kernel)
      write(std::move(Run));
  });
}

} // namespace weft::recorder
