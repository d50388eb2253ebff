// Reading, writing, copying, filling and mapping images.
#include "ImageChecks.h"
#include "MemoryChecks.h"
#include "Recordable.h"

#include "weft/runtime/MemoryCommands.h"

using namespace weft;

namespace {

/// A region that lies inside an image of the call's context.
struct ImageBox {
  ImageBox(const Enqueue &Call, cl_mem Handle, const size_t *GivenOrigin, const size_t *GivenRegion)
      : Picture(unwrapImage(Handle)) {
    requireSameContext(Call, Picture);
    require(GivenOrigin && GivenRegion, CL_INVALID_VALUE, "an origin or the region is null");
    const ImageCoordinates Whole = Picture.extent();
    for (size_t Axis = 0; Axis < Whole.size(); ++Axis) {
      Origin[Axis] = GivenOrigin[Axis];
      Region[Axis] = GivenRegion[Axis];
      require(Region[Axis] != 0, CL_INVALID_VALUE, "a size of the region is 0");
      require(Origin[Axis] < Whole[Axis] && Region[Axis] <= Whole[Axis] - Origin[Axis], CL_INVALID_VALUE,
              "the region reaches outside the image");
    }
  }

  device::Strided place() const { return Picture.locate(Origin); }
  device::Extent size() const { return Picture.measure(Region); }

  Image &Picture;
  ImageCoordinates Origin{}, Region{};
};

device::Strided checkedHostPlace(const ImageBox &Box, const void *Pointer, size_t RowPitch, size_t SlicePitch) {
  const ImageLayout &Layout = Box.Picture.layout();
  require(Pointer != nullptr, CL_INVALID_VALUE, "ptr is null");
  require(SlicePitch == 0 || Layout.hasSlices(), CL_INVALID_VALUE, "a slice pitch is given for a 1D or 2D image");
  const device::Extent Size = Box.size();
  RowPitch = checkedPitch(RowPitch, Size.RowBytes, CL_INVALID_VALUE);
  if (Layout.Type == CL_MEM_OBJECT_IMAGE1D_ARRAY) // Its layers are the rows of the box.
    RowPitch = checkedPitch(std::exchange(SlicePitch, 0), RowPitch, CL_INVALID_VALUE);
  SlicePitch = checkedPitch(SlicePitch, checkedProduct(RowPitch, Size.Rows, CL_INVALID_VALUE), CL_INVALID_VALUE);
  checkedProduct(SlicePitch, Size.Slices, CL_INVALID_VALUE);
  return {hostBytes(Pointer), RowPitch, SlicePitch};
}

device::Strided checkedBufferPlace(const ImageBox &Box, const MemoryObject &Buffer, size_t Offset) {
  require(Box.Picture.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || Box.Picture.parent() != &Buffer, CL_INVALID_MEM_OBJECT,
          "the image is made from the buffer");
  const device::Extent Size = Box.size();
  return {checkedRange(Buffer, Offset, Size.bytes()), Size.RowBytes, Size.RowBytes * Size.Rows};
}

} // namespace

cl_int clEnqueueReadImage(cl_command_queue QueueHandle, cl_mem ImageHandle, cl_bool Blocking, const size_t *Origin,
                          const size_t *Region, size_t RowPitch, size_t SlicePitch, void *Pointer, cl_uint NumEvents,
                          const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    const ImageBox From(Call, ImageHandle, Origin, Region);
    const device::Strided To = checkedHostPlace(From, Pointer, RowPitch, SlicePitch);
    requireHostReadable(From.Picture);
    Call.submit<CopyCommand>(CL_COMMAND_READ_IMAGE, Blocking, To, From.place(), From.size(), &From.Picture);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue QueueHandle, cl_mem ImageHandle, cl_bool Blocking, const size_t *Origin,
                           const size_t *Region, size_t RowPitch, size_t SlicePitch, const void *Pointer,
                           cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    const ImageBox To(Call, ImageHandle, Origin, Region);
    const device::Strided From = checkedHostPlace(To, Pointer, RowPitch, SlicePitch);
    requireHostWritable(To.Picture);
    Call.submit<CopyCommand>(CL_COMMAND_WRITE_IMAGE, Blocking, To.place(), From, To.size(), &To.Picture);
  });
}

void weft::copyImage(Enqueue &Call, cl_mem SourceHandle, cl_mem TargetHandle, const size_t *SourceOrigin,
                     const size_t *TargetOrigin, const size_t *Region) {
  const ImageBox From(Call, SourceHandle, SourceOrigin, Region), To(Call, TargetHandle, TargetOrigin, Region);
  requireMutable(To.Picture);
  require(From.Picture.layout().Format == To.Picture.layout().Format, CL_IMAGE_FORMAT_MISMATCH,
          "the images have different formats");
  require(&From.Picture != &To.Picture || !device::overlap(From.place(), From.size(), To.place(), To.size()),
          CL_MEM_COPY_OVERLAP, "the regions overlap");
  Call.submit<CopyCommand>(CL_COMMAND_COPY_IMAGE, CL_FALSE, To.place(), From.place(), To.size(), &From.Picture,
                           &To.Picture);
}

cl_int clEnqueueCopyImage(cl_command_queue QueueHandle, cl_mem SourceHandle, cl_mem TargetHandle,
                          const size_t *SourceOrigin, const size_t *TargetOrigin, const size_t *Region,
                          cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    copyImage(Call, SourceHandle, TargetHandle, SourceOrigin, TargetOrigin, Region);
  });
}

void weft::copyImageToBuffer(Enqueue &Call, cl_mem ImageHandle, cl_mem BufferHandle, const size_t *Origin,
                             const size_t *Region, size_t Offset) {
  MemoryObject &Buffer = unwrapBuffer(Call, BufferHandle);
  const ImageBox From(Call, ImageHandle, Origin, Region);
  requireMutable(Buffer);
  Call.submit<CopyCommand>(CL_COMMAND_COPY_IMAGE_TO_BUFFER, CL_FALSE, checkedBufferPlace(From, Buffer, Offset),
                           From.place(), From.size(), &From.Picture, &Buffer);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue QueueHandle, cl_mem ImageHandle, cl_mem BufferHandle,
                                  const size_t *Origin, const size_t *Region, size_t Offset, cl_uint NumEvents,
                                  const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    copyImageToBuffer(Call, ImageHandle, BufferHandle, Origin, Region, Offset);
  });
}

void weft::copyBufferToImage(Enqueue &Call, cl_mem BufferHandle, cl_mem ImageHandle, size_t Offset,
                             const size_t *Origin, const size_t *Region) {
  MemoryObject &Buffer = unwrapBuffer(Call, BufferHandle);
  const ImageBox To(Call, ImageHandle, Origin, Region);
  requireMutable(To.Picture);
  Call.submit<CopyCommand>(CL_COMMAND_COPY_BUFFER_TO_IMAGE, CL_FALSE, To.place(),
                           checkedBufferPlace(To, Buffer, Offset), To.size(), &Buffer, &To.Picture);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue QueueHandle, cl_mem BufferHandle, cl_mem ImageHandle, size_t Offset,
                                  const size_t *Origin, const size_t *Region, cl_uint NumEvents, const cl_event *Events,
                                  cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    copyBufferToImage(Call, BufferHandle, ImageHandle, Offset, Origin, Region);
  });
}

void weft::fillImage(Enqueue &Call, cl_mem ImageHandle, const void *Color, const size_t *Origin, const size_t *Region) {
  const ImageBox To(Call, ImageHandle, Origin, Region);
  requireMutable(To.Picture);
  require(Color != nullptr, CL_INVALID_VALUE, "fill_color is null");
  const cl_image_format Format = To.Picture.layout().Format;
  Call.submit<FillCommand>(CL_COMMAND_FILL_IMAGE, CL_FALSE, To.place(), To.size(), encodePixel(Format, Color).data(),
                           pixelBytes(Format), &To.Picture);
}

cl_int clEnqueueFillImage(cl_command_queue QueueHandle, cl_mem ImageHandle, const void *Color, const size_t *Origin,
                          const size_t *Region, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    fillImage(Call, ImageHandle, Color, Origin, Region);
  });
}

void *clEnqueueMapImage(cl_command_queue QueueHandle, cl_mem ImageHandle, cl_bool Blocking, cl_map_flags Flags,
                        const size_t *Origin, const size_t *Region, size_t *RowPitchOut, size_t *SlicePitchOut,
                        cl_uint NumEvents, const cl_event *Events, cl_event *EventOut, cl_int *CodeOut) {
  return apiCreate(QueueHandle, CodeOut, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    const ImageBox Box(Call, ImageHandle, Origin, Region);
    const ImageLayout &Layout = Box.Picture.layout();
    if ((Flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0)
      requireMutable(Box.Picture);
    require(RowPitchOut != nullptr, CL_INVALID_VALUE, "image_row_pitch is null");
    require(SlicePitchOut || !Layout.hasSlices(), CL_INVALID_VALUE, "image_slice_pitch is null");
    *RowPitchOut = Layout.RowPitch;
    if (SlicePitchOut)
      *SlicePitchOut = Layout.visibleSlicePitch();
    return submitMap(Call, CL_COMMAND_MAP_IMAGE, Blocking, Box.Picture, Flags, Box.place(), Box.size());
  });
}
