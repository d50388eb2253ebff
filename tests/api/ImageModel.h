// A slow and literal reading of what OpenCL C says about pixels and samplers, to compare the device with.
#pragma once

#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <vector>

namespace weft::test {

using Color = std::array<double, 4>;

bool holdsSignedIntegers(cl_image_format Format);
bool holdsUnsignedIntegers(cl_image_format Format);
size_t pixelSize(cl_image_format Format);

Color decodePixel(cl_image_format Format, const uint8_t *Pixel);
/// What reading gives after Written has been written.
Color afterWriting(cl_image_format Format, Color Written);

struct SamplerModel {
  bool Normalized = false;
  cl_addressing_mode Addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode Filter = CL_FILTER_NEAREST;
};

/// Pixels without padding. Size is along the components of a kernel's coordinate, so an array's layers come last.
struct ImageModel {
  /// Seeded, and finite in the floating-point formats.
  ImageModel(cl_mem_object_type Type, cl_image_format Format, std::array<int, 3> Size);

  cl_image_desc descriptor() const;
  int dimensions() const;
  bool isArray() const;
  size_t pixelCount() const { return Size[0] * Size[1] * Size[2]; }

  /// The border colour outside the image.
  Color pixel(std::array<int, 3> At) const;
  Color sample(const SamplerModel &Sampler, std::array<float, 3> At) const;

  cl_mem_object_type Type;
  cl_image_format Format;
  std::array<int, 3> Size;
  std::vector<uint8_t> Bytes;
};

} // namespace weft::test
