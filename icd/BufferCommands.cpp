#include "MemoryChecks.h"
#include "Recordable.h"

#include "weft/runtime/MemoryCommands.h"

namespace weft {
namespace {

/// One side of a rectangular command, as the application gives it.
struct Rectangle {
  const size_t *Origin;
  size_t RowPitch;
  size_t SlicePitch;
};

/// Where such a side lies.
struct Layout {
  size_t RowPitch;
  size_t SlicePitch;
  size_t Offset;
  size_t Span; ///< From its first byte to past its last.
};

size_t multiplyAdd(size_t Count, size_t Pitch, size_t Rest) {
  size_t Result = 0;
  require(!__builtin_mul_overflow(Count, Pitch, &Result) && !__builtin_add_overflow(Result, Rest, &Result),
          CL_INVALID_VALUE, "the region is out of bounds");
  return Result;
}

device::Extent checkedRegion(const size_t *Region) {
  require(Region && Region[0] != 0 && Region[1] != 0 && Region[2] != 0, CL_INVALID_VALUE, "region is null or empty");
  return {Region[0], Region[1], Region[2]};
}

Layout checkedLayout(Rectangle Given, device::Extent Size) {
  require(Given.Origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  const size_t Row = Given.RowPitch != 0 ? Given.RowPitch : Size.RowBytes;
  require(Row >= Size.RowBytes, CL_INVALID_VALUE, "a row pitch is less than the region's width");
  const size_t LeastSlice = multiplyAdd(Size.Rows, Row, 0);
  const size_t Slice = Given.SlicePitch != 0 ? Given.SlicePitch : LeastSlice;
  require(Slice >= LeastSlice && Slice % Row == 0, CL_INVALID_VALUE,
          "a slice pitch is less than the region's rows, or is no multiple of the row pitch");
  return {Row, Slice, multiplyAdd(Given.Origin[2], Slice, multiplyAdd(Given.Origin[1], Row, Given.Origin[0])),
          multiplyAdd(Size.Slices - 1, Slice, multiplyAdd(Size.Rows - 1, Row, Size.RowBytes))};
}

device::Strided inBuffer(const MemoryObject &Buffer, Rectangle Given, device::Extent Size) {
  const Layout Place = checkedLayout(Given, Size);
  return {checkedRange(Buffer, Place.Offset, Place.Span), Place.RowPitch, Place.SlicePitch};
}

std::byte *checkedHostPointer(const void *Pointer) {
  require(Pointer != nullptr, CL_INVALID_VALUE, "ptr is null");
  return hostBytes(Pointer);
}

device::Strided onHost(const void *Pointer, Rectangle Given, device::Extent Size) {
  const Layout Place = checkedLayout(Given, Size);
  return {checkedHostPointer(Pointer) + Place.Offset, Place.RowPitch, Place.SlicePitch};
}

void submitRead(Enqueue &Call, cl_command_type Type, cl_bool Blocking, MemoryObject &Buffer, device::Strided Inside,
                device::Strided Host, device::Extent Size) {
  requireHostReadable(Buffer);
  Call.submit<CopyCommand>(Type, Blocking, Host, Inside, Size, &Buffer);
}

void submitWrite(Enqueue &Call, cl_command_type Type, cl_bool Blocking, MemoryObject &Buffer, device::Strided Inside,
                 device::Strided Host, device::Extent Size) {
  requireHostWritable(Buffer);
  Call.submit<CopyCommand>(Type, Blocking, Inside, Host, Size, &Buffer);
}

} // namespace
} // namespace weft

using namespace weft;

cl_int clEnqueueReadBuffer(cl_command_queue QueueHandle, cl_mem Handle, cl_bool Blocking, size_t Offset, size_t Size,
                           void *Pointer, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    MemoryObject &Source = unwrapBuffer(Call, Handle);
    submitRead(Call, CL_COMMAND_READ_BUFFER, Blocking, Source, {checkedRange(Source, Offset, Size)},
               {checkedHostPointer(Pointer)}, {Size});
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue QueueHandle, cl_mem Handle, cl_bool Blocking, size_t Offset, size_t Size,
                            const void *Pointer, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    MemoryObject &Target = unwrapBuffer(Call, Handle);
    submitWrite(Call, CL_COMMAND_WRITE_BUFFER, Blocking, Target, {checkedRange(Target, Offset, Size)},
                {checkedHostPointer(Pointer)}, {Size});
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue QueueHandle, cl_mem Handle, cl_bool Blocking, const size_t *Origin,
                               const size_t *HostOrigin, const size_t *Region, size_t RowPitch, size_t SlicePitch,
                               size_t HostRowPitch, size_t HostSlicePitch, void *Pointer, cl_uint NumEvents,
                               const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    MemoryObject &Source = unwrapBuffer(Call, Handle);
    const device::Extent Size = checkedRegion(Region);
    submitRead(Call, CL_COMMAND_READ_BUFFER_RECT, Blocking, Source,
               inBuffer(Source, {Origin, RowPitch, SlicePitch}, Size),
               onHost(Pointer, {HostOrigin, HostRowPitch, HostSlicePitch}, Size), Size);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue QueueHandle, cl_mem Handle, cl_bool Blocking, const size_t *Origin,
                                const size_t *HostOrigin, const size_t *Region, size_t RowPitch, size_t SlicePitch,
                                size_t HostRowPitch, size_t HostSlicePitch, const void *Pointer, cl_uint NumEvents,
                                const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    MemoryObject &Target = unwrapBuffer(Call, Handle);
    const device::Extent Size = checkedRegion(Region);
    submitWrite(Call, CL_COMMAND_WRITE_BUFFER_RECT, Blocking, Target,
                inBuffer(Target, {Origin, RowPitch, SlicePitch}, Size),
                onHost(Pointer, {HostOrigin, HostRowPitch, HostSlicePitch}, Size), Size);
  });
}

void weft::copyBuffer(Enqueue &Call, cl_mem SourceHandle, cl_mem TargetHandle, size_t SourceOffset, size_t TargetOffset,
                      size_t Size) {
  MemoryObject &Source = unwrapBuffer(Call, SourceHandle), &Target = unwrapBuffer(Call, TargetHandle);
  requireMutable(Target);
  const device::Strided From{checkedRange(Source, SourceOffset, Size)}, To{checkedRange(Target, TargetOffset, Size)};
  requireNoOverlap(From, To, {Size});
  Call.submit<CopyCommand>(CL_COMMAND_COPY_BUFFER, CL_FALSE, To, From, device::Extent{Size}, &Source, &Target);
}

cl_int clEnqueueCopyBuffer(cl_command_queue QueueHandle, cl_mem SourceHandle, cl_mem TargetHandle, size_t SourceOffset,
                           size_t TargetOffset, size_t Size, cl_uint NumEvents, const cl_event *Events,
                           cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    copyBuffer(Call, SourceHandle, TargetHandle, SourceOffset, TargetOffset, Size);
  });
}

void weft::copyBufferRect(Enqueue &Call, cl_mem SourceHandle, cl_mem TargetHandle, const size_t *SourceOrigin,
                          const size_t *TargetOrigin, const size_t *Region, size_t SourceRowPitch,
                          size_t SourceSlicePitch, size_t TargetRowPitch, size_t TargetSlicePitch) {
  MemoryObject &Source = unwrapBuffer(Call, SourceHandle), &Target = unwrapBuffer(Call, TargetHandle);
  requireMutable(Target);
  const device::Extent Size = checkedRegion(Region);
  const device::Strided From = inBuffer(Source, {SourceOrigin, SourceRowPitch, SourceSlicePitch}, Size);
  const device::Strided To = inBuffer(Target, {TargetOrigin, TargetRowPitch, TargetSlicePitch}, Size);
  require(&Source != &Target || (From.RowPitch == To.RowPitch && From.SlicePitch == To.SlicePitch), CL_INVALID_VALUE,
          "a copy within one buffer has different pitches on its two sides");
  requireNoOverlap(From, To, Size);
  Call.submit<CopyCommand>(CL_COMMAND_COPY_BUFFER_RECT, CL_FALSE, To, From, Size, &Source, &Target);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue QueueHandle, cl_mem SourceHandle, cl_mem TargetHandle,
                               const size_t *SourceOrigin, const size_t *TargetOrigin, const size_t *Region,
                               size_t SourceRowPitch, size_t SourceSlicePitch, size_t TargetRowPitch,
                               size_t TargetSlicePitch, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    copyBufferRect(Call, SourceHandle, TargetHandle, SourceOrigin, TargetOrigin, Region, SourceRowPitch,
                   SourceSlicePitch, TargetRowPitch, TargetSlicePitch);
  });
}

void weft::fillBuffer(Enqueue &Call, cl_mem Handle, const void *Pattern, size_t PatternSize, size_t Offset,
                      size_t Size) {
  MemoryObject &Target = unwrapBuffer(Call, Handle);
  requireMutable(Target);
  requireValidPattern(Pattern, PatternSize, Offset, Size);
  Call.submit<FillCommand>(CL_COMMAND_FILL_BUFFER, CL_FALSE, device::Strided{checkedRange(Target, Offset, Size)},
                           device::Extent{Size}, Pattern, PatternSize, &Target);
}

cl_int clEnqueueFillBuffer(cl_command_queue QueueHandle, cl_mem Handle, const void *Pattern, size_t PatternSize,
                           size_t Offset, size_t Size, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    fillBuffer(Call, Handle, Pattern, PatternSize, Offset, Size);
  });
}

void *clEnqueueMapBuffer(cl_command_queue QueueHandle, cl_mem Handle, cl_bool Blocking, cl_map_flags Flags,
                         size_t Offset, size_t Size, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut,
                         cl_int *CodeOut) {
  return apiCreate(QueueHandle, CodeOut, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    MemoryObject &Buffer = unwrapBuffer(Call, Handle);
    require(Size != 0, CL_INVALID_VALUE, "size is zero");
    return submitMap(Call, CL_COMMAND_MAP_BUFFER, Blocking, Buffer, Flags, {checkedRange(Buffer, Offset, Size)},
                     {Size});
  });
}
