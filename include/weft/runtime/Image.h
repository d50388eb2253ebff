#pragma once

#include "weft/device/Transfer.h"
#include "weft/runtime/ImageFormat.h"
#include "weft/runtime/MemoryObject.h"

namespace weft {

/// How an image lies in memory: row after row, slice after slice, with the pitches that the application chose.
struct ImageLayout {
  cl_mem_object_type Type = 0;
  cl_image_format Format{};
  size_t Width = 1;
  size_t Height = 1; ///< 1 where the image has no such dimension, as is Slices.
  size_t Slices = 1; ///< The planes of a 3D image, or the layers of an array.
  size_t RowPitch = 0;
  size_t SlicePitch = 0;

  bool isArray() const { return Type == CL_MEM_OBJECT_IMAGE1D_ARRAY || Type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }
  bool hasSlices() const { return isArray() || Type == CL_MEM_OBJECT_IMAGE3D; }
  bool hasRows() const {
    return Type == CL_MEM_OBJECT_IMAGE2D || Type == CL_MEM_OBJECT_IMAGE2D_ARRAY || Type == CL_MEM_OBJECT_IMAGE3D;
  }
  size_t bytes() const { return SlicePitch * Slices; }
  /// As the API reports it.
  size_t visibleSlicePitch() const { return hasSlices() ? SlicePitch : 0; }
};

/// The three numbers of an origin or a region. In them, the layers of a 1D array take the place of rows.
using ImageCoordinates = std::array<size_t, 3>;

class Image final : public MemoryObject {
public:
  /// Copies the pixels under CL_MEM_COPY_HOST_PTR.
  Image(Context &Owner, cl_mem_flags MemoryFlags, const ImageLayout &Shape, void *HostPointer, PropertyList Given);
  /// Shares the bytes of a buffer or of another image.
  Image(MemoryObject &Viewed, cl_mem_flags MemoryFlags, const ImageLayout &Shape, PropertyList Given);

  const ImageLayout &layout() const { return Layout; }
  const abi::ImageDescriptor *imageDescriptor() const override { return &Descriptor; }

  /// The region that is the whole image.
  ImageCoordinates extent() const;
  /// Where a region with that origin lies.
  device::Strided locate(const ImageCoordinates &Origin) const;
  device::Extent measure(const ImageCoordinates &Region) const;

private:
  abi::ImageDescriptor describe() const;

  ImageLayout Layout;
  abi::ImageDescriptor Descriptor = describe();
};

} // namespace weft
