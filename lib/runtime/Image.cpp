#include "weft/runtime/Image.h"

#include <climits>

namespace weft {
namespace {

size_t paddingOf(const ImageLayout &Shape) {
  return Shape.SlicePitch - (Shape.Height - 1) * Shape.RowPitch - Shape.Width * pixelBytes(Shape.Format);
}

} // namespace

Image::Image(Context &Owner, cl_mem_flags MemoryFlags, const ImageLayout &Shape, void *HostPointer, PropertyList Given)
    : MemoryObject(Owner, Shape.Type, MemoryFlags, Shape.bytes(), HostPointer, std::move(Given), paddingOf(Shape)),
      Layout(Shape) {
  if (!(MemoryFlags & CL_MEM_COPY_HOST_PTR))
    return;
  // Row by row, as hosts often leave out the padding after the last one.
  const device::Strided Own = locate({});
  device::copy(Owner.devices().front()->team(), Own,
               {static_cast<std::byte *>(HostPointer), Own.RowPitch, Own.SlicePitch}, measure(extent()));
}

Image::Image(MemoryObject &Viewed, cl_mem_flags MemoryFlags, const ImageLayout &Shape, PropertyList Given)
    : MemoryObject(Viewed, Shape.Type, MemoryFlags, 0, Shape.bytes(), std::move(Given)), Layout(Shape) {}

ImageCoordinates Image::extent() const {
  if (Layout.Type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return {Layout.Width, Layout.Slices, 1};
  return {Layout.Width, Layout.Height, Layout.Slices};
}

device::Strided Image::locate(const ImageCoordinates &Origin) const {
  const size_t RowPitch = Layout.Type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? Layout.SlicePitch : Layout.RowPitch;
  return {data() + Origin[0] * pixelBytes(Layout.Format) + Origin[1] * RowPitch + Origin[2] * Layout.SlicePitch,
          RowPitch, Layout.SlicePitch};
}

device::Extent Image::measure(const ImageCoordinates &Region) const {
  return {Region[0] * pixelBytes(Layout.Format), Region[1], Region[2]};
}

abi::ImageDescriptor Image::describe() const {
  unsigned Format = Layout.Format.image_channel_order << 16 | Layout.Format.image_channel_data_type;
  if (Layout.Width == 1)
    Format |= abi::ImageHasOneColumn;
  if (Layout.bytes() > INT_MAX)
    Format |= abi::ImageExceeds2GiB;
  const int Slices = static_cast<int>(Layout.Slices);
  return {.Pixels = reinterpret_cast<uintptr_t>(data()),
          .RowPitch = Layout.RowPitch,
          .SlicePitch = Layout.SlicePitch,
          .Width = static_cast<int>(Layout.Width),
          .Height = static_cast<int>(Layout.Height),
          .Depth = Layout.isArray() ? 1 : Slices,
          .Layers = Layout.isArray() ? Slices : 1,
          .Format = Format};
}

} // namespace weft
