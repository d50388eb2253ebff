// Creating images, and asking about them and their formats.
#include "ImageChecks.h"
#include "InfoWriter.h"
#include "MemoryChecks.h"

#include "weft/device/Profile.h"

#include <algorithm>

using namespace weft;

namespace {

bool isImageType(cl_mem_object_type Type) {
  return Type >= CL_MEM_OBJECT_IMAGE2D && Type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

size_t checkedDimension(size_t Size, uint64_t Limit) {
  require(Size != 0, CL_INVALID_IMAGE_SIZE, "a dimension of the image is 0");
  require(Size <= Limit, CL_INVALID_IMAGE_SIZE, "a dimension of the image exceeds the device's limit");
  return Size;
}

/// Leaves the pitches at 0.
ImageLayout checkedShape(const cl_image_format *Format, const cl_image_desc *Desc) {
  require(Format && isValidFormat(*Format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is null or not valid");
  require(Desc && isImageType(Desc->image_type), CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is null or of no image type");
  require(Desc->num_mip_levels == 0 && Desc->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
          "num_mip_levels and num_samples must be 0");

  const device::Profile &Limits = device::profile();
  ImageLayout Layout{Desc->image_type, *Format};
  const bool IsVolume = Layout.Type == CL_MEM_OBJECT_IMAGE3D;
  const uint64_t Side = IsVolume ? Limits.Image3dSize : Limits.Image2dSize;
  Layout.Width =
      checkedDimension(Desc->image_width, Layout.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? Limits.ImageBufferSize : Side);
  if (Layout.hasRows())
    Layout.Height = checkedDimension(Desc->image_height, Side);
  if (IsVolume)
    Layout.Slices = checkedDimension(Desc->image_depth, Side);
  if (Layout.isArray())
    Layout.Slices = checkedDimension(Desc->image_array_size, Limits.ImageArraySize);
  require(isSupportedFormat(*Format, Layout.Type), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "clGetSupportedImageFormats does not list this format for this type of image");
  return Layout;
}

void setPitches(ImageLayout &Layout, const cl_image_desc &Desc, bool HasBytes, cl_int Code) {
  const size_t SlicePitch = Layout.hasSlices() ? Desc.image_slice_pitch : 0;
  require(HasBytes || (Desc.image_row_pitch == 0 && SlicePitch == 0), Code, "a pitch is given without host_ptr");
  const size_t Pixel = pixelBytes(Layout.Format);
  Layout.RowPitch = checkedPitch(Desc.image_row_pitch, Layout.Width * Pixel, Code);
  require(Layout.RowPitch % Pixel == 0, Code, "image_row_pitch is no multiple of the size of a pixel");
  Layout.SlicePitch = checkedPitch(SlicePitch, checkedProduct(Layout.RowPitch, Layout.Height, Code), Code);
  require(Layout.SlicePitch % Layout.RowPitch == 0, Code, "image_slice_pitch is no multiple of the row pitch");
  checkedProduct(Layout.SlicePitch, Layout.Slices, Code);
}

void layOutInBuffer(ImageLayout &Layout, const cl_image_desc &Desc, const MemoryObject &Buffer) {
  if (Layout.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    Layout.RowPitch = Layout.SlicePitch = Layout.Width * pixelBytes(Layout.Format);
  } else {
    require(Layout.Type == CL_MEM_OBJECT_IMAGE2D && device::profile().has("cl_khr_image2d_from_buffer"),
            CL_INVALID_IMAGE_DESCRIPTOR, "this type of image cannot be made from a buffer");
    setPitches(Layout, Desc, true, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    require(reinterpret_cast<uintptr_t>(Buffer.data()) % pixelBytes(Layout.Format) == 0,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the buffer's host_ptr is not aligned to a pixel");
  }
  require(Layout.bytes() <= Buffer.size(), CL_INVALID_IMAGE_SIZE, "the image is larger than its buffer");
}

void layOutLike(ImageLayout &Layout, const cl_image_desc &Desc, const ImageLayout &Original) {
  require(Layout.Type == CL_MEM_OBJECT_IMAGE2D && Original.Type == Layout.Type, CL_INVALID_IMAGE_DESCRIPTOR,
          "only a 2D image can be made from an image, which must be 2D too");
  require(Layout.Width == Original.Width && Layout.Height == Original.Height &&
              (Desc.image_row_pitch == 0 || Desc.image_row_pitch == Original.RowPitch),
          CL_INVALID_IMAGE_DESCRIPTOR, "image_desc differs from that of mem_object");
  require(canViewAs(Original.Format, Layout.Format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format is not compatible with that of mem_object");
  Layout.RowPitch = Original.RowPitch;
  Layout.SlicePitch = Original.SlicePitch;
}

/// BadPitch is the error for a pitch that breaks the rules, in which the old entry points differ from the new.
cl_mem createImage(cl_context ContextHandle, const cl_mem_properties *Properties, cl_mem_flags Flags,
                   const cl_image_format *Format, const cl_image_desc *Desc, void *HostPointer, cl_int BadPitch) {
  Context &Owner = unwrap<Context>(ContextHandle);
  require(device::profile().hasImages(), CL_INVALID_OPERATION, "the device has no images");
  MemoryObject::PropertyList Given = checkedMemoryProperties(Properties, false);
  const cl_mem_flags OwnFlags = checkedMemoryFlags(Flags);
  ImageLayout Layout = checkedShape(Format, Desc);

  if (Desc->mem_object || Layout.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    MemoryObject &Viewed = unwrap<MemoryObject>(Desc->mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
    require(&Viewed.context() == &Owner, CL_INVALID_IMAGE_DESCRIPTOR, "mem_object belongs to another context");
    require(Viewed.isBuffer() || Viewed.isImage(), CL_INVALID_IMAGE_DESCRIPTOR, "mem_object is a pipe");
    require((Viewed.flags() & ~Flags & CL_MEM_IMMUTABLE_EXT) == 0, CL_INVALID_VALUE,
            "mem_object is immutable, and flags does not say so");
    const cl_mem_flags ViewFlags = checkedViewFlags(Viewed, Flags);
    requireHostPointerAgrees(Flags & ~CL_MEM_IMMUTABLE_EXT, HostPointer);
    if (Viewed.isBuffer())
      layOutInBuffer(Layout, *Desc, Viewed);
    else
      layOutLike(Layout, *Desc, static_cast<Image &>(Viewed).layout());
    return publish(makeRef<Image>(Viewed, ViewFlags, Layout, std::move(Given)));
  }

  requireHostPointerAgrees(Flags, HostPointer);
  setPitches(Layout, *Desc, HostPointer != nullptr, BadPitch);
  // The host's own memory is there already, so only a profile limits it.
  const uint64_t Limit = Flags & CL_MEM_USE_HOST_PTR ? device::profile().AllocationBytes : Device::maxAllocationBytes();
  require(Layout.bytes() <= Limit, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the image is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  return publish(makeRef<Image>(Owner, OwnFlags, Layout, HostPointer, std::move(Given)));
}

void queryImage(const Image &Picture, cl_image_info Name, InfoWriter Out) {
  const ImageLayout &Layout = Picture.layout();
  MemoryObject *Parent = Picture.parent();
  switch (Name) {
  case CL_IMAGE_FORMAT: return Out.write<cl_image_format>(Layout.Format);
  case CL_IMAGE_ELEMENT_SIZE: return Out.write<size_t>(pixelBytes(Layout.Format));
  case CL_IMAGE_ROW_PITCH: return Out.write<size_t>(Layout.RowPitch);
  case CL_IMAGE_SLICE_PITCH: return Out.write<size_t>(Layout.visibleSlicePitch());
  case CL_IMAGE_WIDTH: return Out.write<size_t>(Layout.Width);
  case CL_IMAGE_HEIGHT: return Out.write<size_t>(Layout.hasRows() ? Layout.Height : 0);
  case CL_IMAGE_DEPTH: return Out.write<size_t>(Layout.Type == CL_MEM_OBJECT_IMAGE3D ? Layout.Slices : 0);
  case CL_IMAGE_ARRAY_SIZE: return Out.write<size_t>(Layout.isArray() ? Layout.Slices : 0);
  case CL_IMAGE_BUFFER: return Out.write<cl_mem>(Parent && Parent->isBuffer() ? wrap(Parent) : nullptr);
  case CL_IMAGE_NUM_MIP_LEVELS:
  case CL_IMAGE_NUM_SAMPLES: return Out.write<cl_uint>(0);
  default: refuseQuery();
  }
}

} // namespace

cl_mem clCreateImageWithProperties(cl_context ContextHandle, const cl_mem_properties *Properties, cl_mem_flags Flags,
                                   const cl_image_format *Format, const cl_image_desc *Desc, void *HostPointer,
                                   cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    return createImage(ContextHandle, Properties, Flags, Format, Desc, HostPointer, CL_INVALID_IMAGE_DESCRIPTOR);
  });
}

cl_mem clCreateImage(cl_context ContextHandle, cl_mem_flags Flags, const cl_image_format *Format,
                     const cl_image_desc *Desc, void *HostPointer, cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    return createImage(ContextHandle, nullptr, Flags, Format, Desc, HostPointer, CL_INVALID_IMAGE_DESCRIPTOR);
  });
}

cl_mem clCreateImage2D(cl_context ContextHandle, cl_mem_flags Flags, const cl_image_format *Format, size_t Width,
                       size_t Height, size_t RowPitch, void *HostPointer, cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    const cl_image_desc Desc{CL_MEM_OBJECT_IMAGE2D, Width, Height, 0, 0, RowPitch};
    return createImage(ContextHandle, nullptr, Flags, Format, &Desc, HostPointer, CL_INVALID_IMAGE_SIZE);
  });
}

cl_mem clCreateImage3D(cl_context ContextHandle, cl_mem_flags Flags, const cl_image_format *Format, size_t Width,
                       size_t Height, size_t Depth, size_t RowPitch, size_t SlicePitch, void *HostPointer,
                       cl_int *CodeOut) {
  return apiCreate(ContextHandle, CodeOut, [&] {
    unwrap<Context>(ContextHandle);
    require(Depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth must be more than 1");
    const cl_image_desc Desc{CL_MEM_OBJECT_IMAGE3D, Width, Height, Depth, 0, RowPitch, SlicePitch};
    return createImage(ContextHandle, nullptr, Flags, Format, &Desc, HostPointer, CL_INVALID_IMAGE_SIZE);
  });
}

cl_int clGetSupportedImageFormats(cl_context ContextHandle, cl_mem_flags Flags, cl_mem_object_type Type, cl_uint Room,
                                  cl_image_format *FormatsOut, cl_uint *CountOut) {
  return apiCall(ContextHandle, [&] {
    unwrap<Context>(ContextHandle);
    const cl_mem_flags Access = checkedMemoryFlags(Flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
    require(isImageType(Type), CL_INVALID_VALUE, "image_type is no image type");
    require(Room != 0 || !FormatsOut, CL_INVALID_VALUE, "num_entries is 0 but image_formats is not null");
    const bool Written = !(Access & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT)) || Flags & CL_MEM_KERNEL_READ_AND_WRITE;
    std::vector<cl_image_format> Formats = supportedFormats(Type, Written);
    if (Flags & CL_MEM_KERNEL_READ_AND_WRITE && !device::profile().has("__opencl_c_read_write_images"))
      Formats.clear();
    if (FormatsOut)
      std::copy_n(Formats.begin(), std::min<size_t>(Room, Formats.size()), FormatsOut);
    if (CountOut)
      *CountOut = Formats.size();
  });
}

cl_int clGetImageInfo(cl_mem ImageHandle, cl_image_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(ImageHandle, Name, [&] { queryImage(unwrapImage(ImageHandle), Name, {Room, Value, SizeOut}); });
}
