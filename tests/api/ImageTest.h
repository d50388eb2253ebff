#pragma once

#include "Rig.h"

#include "ImageModel.h"

namespace weft::test {

using Triple = std::array<size_t, 3>;

inline constexpr cl_image_format Rgba8 = {CL_RGBA, CL_UNORM_INT8};

/// A type of image, with a size that has no power of two in it, and how OpenCL C spells it and its coordinates.
struct ImageKind {
  cl_mem_object_type Type;
  std::array<int, 3> Size;
  const char *Name;
  const char *Components; ///< Takes its coordinate from a vector of four.
};

inline constexpr ImageKind Plane = {CL_MEM_OBJECT_IMAGE2D, {37, 5, 1}, "image2d_t", "xy"};
inline constexpr ImageKind ImageKinds[] = {{CL_MEM_OBJECT_IMAGE1D, {37, 1, 1}, "image1d_t", "x"},
                                           {CL_MEM_OBJECT_IMAGE1D_ARRAY, {19, 3, 1}, "image1d_array_t", "xy"},
                                           Plane,
                                           {CL_MEM_OBJECT_IMAGE2D_ARRAY, {11, 5, 3}, "image2d_array_t", "xyzw"},
                                           {CL_MEM_OBJECT_IMAGE3D, {11, 5, 3}, "image3d_t", "xyzw"}};

inline Triple regionOf(const ImageModel &Model) {
  Triple Region;
  std::copy(Model.Size.begin(), Model.Size.end(), Region.begin());
  return Region;
}

inline std::string nameOf(cl_image_format Format) {
  return (testing::Message() << std::hex << "order " << Format.image_channel_order << ", type "
                             << Format.image_channel_data_type)
      .GetString();
}

class ImageTest : public ApiTest {
protected:
  std::vector<cl_image_format> formats(cl_mem_object_type Type = CL_MEM_OBJECT_IMAGE2D, cl_mem_flags Flags = 0) const {
    cl_uint Count = 0;
    check(clGetSupportedImageFormats(Context, Flags, Type, 0, nullptr, &Count));
    std::vector<cl_image_format> Formats(Count);
    check(clGetSupportedImageFormats(Context, Flags, Type, Count, Formats.data(), nullptr));
    return Formats;
  }

  cl_mem image(cl_image_format Format, cl_image_desc Desc, cl_mem_flags Flags = 0, void *Pixels = nullptr) {
    return make(clCreateImage, Context, Flags, &Format, &Desc, Pixels);
  }

  cl_mem image(ImageModel Model, cl_mem_flags Flags = 0) {
    cl_image_desc Desc = Model.descriptor();
    if (Model.Type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
      return image(Model.Format, Desc, Flags | CL_MEM_COPY_HOST_PTR, Model.Bytes.data());
    Desc.mem_object = upload(Model.Bytes);
    return image(Model.Format, Desc, Flags);
  }

  /// Model with the image's present pixels.
  ImageModel readBack(cl_mem Image, ImageModel Model) const {
    check(clEnqueueReadImage(Queue, Image, CL_TRUE, Triple().data(), regionOf(Model).data(), 0, 0, Model.Bytes.data(),
                             0, nullptr, nullptr));
    return Model;
  }
};

} // namespace weft::test
