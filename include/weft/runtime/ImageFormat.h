// The formats of images, as the host sees them. kernel-lib/images/formats.h is the kernels' side.
#pragma once

#include <CL/cl.h>

#include <array>
#include <cstddef>
#include <vector>

namespace weft {

inline bool operator==(cl_image_format A, cl_image_format B) {
  return A.image_channel_order == B.image_channel_order && A.image_channel_data_type == B.image_channel_data_type;
}

/// Whether the specification knows the format; Weft need not support it.
bool isValidFormat(cl_image_format Format);

/// The formats of that type of image. With Written, only those that kernels can also write.
std::vector<cl_image_format> supportedFormats(cl_mem_object_type Type, bool Written);
bool isSupportedFormat(cl_image_format Format, cl_mem_object_type Type);

/// Whether an image of the format View may be made from one of the format Original.
bool canViewAs(cl_image_format Original, cl_image_format View);

/// Of a supported format.
size_t pixelBytes(cl_image_format Format);

/// The pixel that a kernel's write_image would store. Color is clEnqueueFillImage's fill_color.
std::array<std::byte, 16> encodePixel(cl_image_format Format, const void *Color);

} // namespace weft
