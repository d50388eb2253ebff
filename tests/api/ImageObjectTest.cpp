// Creating images and asking about them.
#include "ImageTest.h"

#include <algorithm>

namespace weft::test {
namespace {

class ImageObjects : public ImageTest {
protected:
  cl_int creation(cl_image_format Format, cl_image_desc Desc, cl_mem_flags Flags = 0, void *Pixels = nullptr) {
    return codeOf(clCreateImage, Context, Flags, &Format, &Desc, Pixels);
  }
  static size_t sizeInfo(cl_mem Image, cl_image_info Name) { return info<size_t>(clGetImageInfo, Image, Name); }

  std::array<uint8_t, 4096> Host{};
};

cl_image_desc viewOf(cl_mem Viewed, cl_image_desc Desc) {
  Desc.mem_object = Viewed;
  return Desc;
}

TEST_F(ImageObjects, ListTheRequiredFormatsAndCreateAllThatAreListed) {
  for (const ImageKind &Kind : ImageKinds) {
    const auto Formats = formats(Kind.Type, CL_MEM_KERNEL_READ_AND_WRITE);
    const auto CountOf = [&](cl_channel_order Order) {
      return std::ranges::count(Formats, Order, &cl_image_format::image_channel_order);
    };
    EXPECT_EQ(CountOf(CL_R), 12);
    EXPECT_EQ(CountOf(CL_RG), 12);
    EXPECT_EQ(CountOf(CL_RGBA), 13);
    EXPECT_EQ(CountOf(CL_sRGBA), 1);
    EXPECT_EQ(CountOf(CL_DEPTH),
              Kind.Type == CL_MEM_OBJECT_IMAGE2D || Kind.Type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2 : 0);
    for (const cl_image_format Format : Formats)
      EXPECT_EQ(sizeInfo(image({Kind.Type, Format, Kind.Size}), CL_IMAGE_ELEMENT_SIZE), pixelSize(Format))
          << nameOf(Format);
  }
}

TEST_F(ImageObjects, FormatListStopsAtItsRoomAndRefusesBadQuestions) {
  cl_image_format Two[2] = {};
  cl_uint Count = 0;
  check(clGetSupportedImageFormats(Context, 0, CL_MEM_OBJECT_IMAGE2D, 1, Two, &Count));
  EXPECT_GT(Count, 2U);
  EXPECT_EQ(Two[1].image_channel_order, 0U);
  EXPECT_EQ(clGetSupportedImageFormats(Context, 0, CL_MEM_OBJECT_IMAGE2D, 0, Two, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetSupportedImageFormats(Context, 0, CL_MEM_OBJECT_BUFFER, 2, Two, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetSupportedImageFormats(Context, 1 << 20, CL_MEM_OBJECT_IMAGE2D, 2, Two, nullptr), CL_INVALID_VALUE);
}

TEST_F(ImageObjects, ReportZeroForWhatTheirTypeLacks) {
  const std::pair<cl_mem_object_type, std::array<size_t, 4>> Expected[] = {{CL_MEM_OBJECT_IMAGE1D, {0, 0, 0, 0}},
                                                                           {CL_MEM_OBJECT_IMAGE1D_ARRAY, {0, 0, 7, 12}},
                                                                           {CL_MEM_OBJECT_IMAGE2D, {4, 0, 0, 0}},
                                                                           {CL_MEM_OBJECT_IMAGE2D_ARRAY, {4, 0, 7, 48}},
                                                                           {CL_MEM_OBJECT_IMAGE3D, {4, 5, 0, 48}}};
  for (const auto &[Type, Sizes] : Expected) {
    cl_mem Image = image(Rgba8, {Type, 3, 4, 5, 7});
    EXPECT_EQ((std::array{sizeInfo(Image, CL_IMAGE_HEIGHT), sizeInfo(Image, CL_IMAGE_DEPTH),
                          sizeInfo(Image, CL_IMAGE_ARRAY_SIZE), sizeInfo(Image, CL_IMAGE_SLICE_PITCH)}),
              Sizes);
    EXPECT_EQ(sizeInfo(Image, CL_IMAGE_WIDTH), 3U);
    EXPECT_EQ(sizeInfo(Image, CL_IMAGE_ROW_PITCH), 12U);
    EXPECT_EQ(info<cl_mem_object_type>(clGetMemObjectInfo, Image, CL_MEM_TYPE), Type);
    EXPECT_EQ(info<cl_mem>(clGetImageInfo, Image, CL_IMAGE_BUFFER), nullptr);
    EXPECT_EQ(clGetImageInfo(Image, CL_MEM_SIZE, 0, nullptr, nullptr), CL_INVALID_VALUE);
  }
  EXPECT_EQ(clGetImageInfo(upload<int>({1}), CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
}

TEST_F(ImageObjects, KeepThePitchesOfTheHost) {
  for (const cl_mem_flags Flags : {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR}) {
    Host[100 + 20 + 8] = 77;
    cl_mem Image = make(clCreateImage3D, Context, Flags, &Rgba8, 3, 2, 2, 20, 100, Host.data());
    EXPECT_EQ(sizeInfo(Image, CL_IMAGE_ROW_PITCH), 20U);
    EXPECT_EQ(sizeInfo(Image, CL_IMAGE_SLICE_PITCH), 100U);
    EXPECT_EQ(readBack(Image, {CL_MEM_OBJECT_IMAGE3D, Rgba8, {3, 2, 2}}).Bytes[11 * 4], 77);
  }
}

TEST_F(ImageObjects, BadFormatsAreRefused) {
  const cl_image_desc Desc = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
  EXPECT_EQ(codeOf(clCreateImage, Context, 0, nullptr, &Desc, nullptr), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  for (const cl_image_format Format :
       {cl_image_format{0, CL_FLOAT}, {CL_R, 0}, {CL_RGBA, CL_UNORM_SHORT_565}, {CL_RGB, CL_UNORM_INT8}})
    EXPECT_EQ(creation(Format, Desc), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR) << nameOf(Format);
  EXPECT_EQ(creation({CL_Rx, CL_FLOAT}, Desc), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(creation({CL_DEPTH, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE1D, 4}), CL_IMAGE_FORMAT_NOT_SUPPORTED);
}

TEST_F(ImageObjects, BadSizesAreRefused) {
  const auto Limit = [&](cl_device_info Name) { return info<size_t>(clGetDeviceInfo, Device, Name); };
  const size_t Side = Limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), Layers = Limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  image(Rgba8, {CL_MEM_OBJECT_IMAGE2D, Side, 1});
  for (const cl_image_desc &Desc : {cl_image_desc{CL_MEM_OBJECT_IMAGE1D, 0},
                                    {CL_MEM_OBJECT_IMAGE1D, Side + 1},
                                    {CL_MEM_OBJECT_IMAGE2D, 1, 0},
                                    {CL_MEM_OBJECT_IMAGE2D, 1, Side + 1},
                                    {CL_MEM_OBJECT_IMAGE3D, 1, 1, Limit(CL_DEVICE_IMAGE3D_MAX_DEPTH) + 1},
                                    {CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 1, 1, 0},
                                    {CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 1, 1, Layers + 1}})
    EXPECT_EQ(creation(Rgba8, Desc), CL_INVALID_IMAGE_SIZE) << Desc.image_type;
  EXPECT_EQ(creation({CL_RGBA, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, Side, Side, 0, Layers}),
            CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_EQ(codeOf(clCreateImage3D, Context, 0, &Rgba8, 2, 2, 1, 0, 0, nullptr), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(codeOf(clCreateImage2D, Context, 0, &Rgba8, 2, 2, 8, nullptr), CL_INVALID_IMAGE_SIZE);
}

TEST_F(ImageObjects, BadDescriptorsAreRefused) {
  EXPECT_EQ(codeOf(clCreateImage, Context, 0, &Rgba8, nullptr, nullptr), CL_INVALID_IMAGE_DESCRIPTOR);
  for (const cl_image_desc &Desc : {cl_image_desc{CL_MEM_OBJECT_BUFFER, 4},
                                    {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4},
                                    {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 12},
                                    {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 18},
                                    {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, size_t{1} << 63},
                                    {CL_MEM_OBJECT_IMAGE3D, 4, 4, 2, 0, 16, 48},
                                    {CL_MEM_OBJECT_IMAGE3D, 4, 4, 2, 0, 16, 72},
                                    {CL_MEM_OBJECT_IMAGE3D, 4, 4, 2, 0, 16, size_t{1} << 63},
                                    {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 0, 0, 1},
                                    {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 0, 0, 0, 2}})
    EXPECT_EQ(creation(Rgba8, Desc, CL_MEM_USE_HOST_PTR, Host.data()), CL_INVALID_IMAGE_DESCRIPTOR);
  const cl_image_desc Good = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
  EXPECT_EQ(creation(Rgba8, Good, CL_MEM_USE_HOST_PTR), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creation(Rgba8, Good, 0, Host.data()), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creation(Rgba8, Good, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), CL_INVALID_VALUE);
  const cl_mem_properties Unknown[] = {0x7777, 1, 0};
  EXPECT_EQ(codeOf(clCreateImageWithProperties, Context, Unknown, 0, &Rgba8, &Good, nullptr), CL_INVALID_PROPERTY);
}

TEST_F(ImageObjects, ShareTheBytesAndFlagsOfTheirBuffer) {
  cl_mem Buffer = upload(std::vector<uint8_t>(64), CL_MEM_READ_ONLY);
  cl_mem Image = image(Rgba8, viewOf(Buffer, {CL_MEM_OBJECT_IMAGE2D, 3, 4, 0, 0, 16}));
  EXPECT_EQ(info<cl_mem>(clGetImageInfo, Image, CL_IMAGE_BUFFER), Buffer);
  EXPECT_EQ(info<cl_mem>(clGetMemObjectInfo, Image, CL_MEM_ASSOCIATED_MEMOBJECT), Buffer);
  EXPECT_TRUE(info<cl_mem_flags>(clGetMemObjectInfo, Image, CL_MEM_FLAGS) & CL_MEM_READ_ONLY);
  const float Red[4] = {1, 0, 0, 0};
  check(clEnqueueFillImage(Queue, Image, Red, Triple{1, 2, 0}.data(), Triple{1, 1, 1}.data(), 0, nullptr, nullptr));
  std::vector<uint8_t> Expected(64);
  Expected[2 * 16 + 4] = 255;
  EXPECT_EQ(download<uint8_t>(Buffer), Expected);

  EXPECT_EQ(creation(Rgba8, viewOf(Buffer, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 16}), CL_MEM_WRITE_ONLY), CL_INVALID_VALUE);
  EXPECT_EQ(creation(Rgba8, viewOf(Buffer, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 17})), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(creation(Rgba8, viewOf(Buffer, {CL_MEM_OBJECT_IMAGE2D, 3, 5, 0, 0, 16})), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(creation(Rgba8, viewOf(Buffer, {CL_MEM_OBJECT_IMAGE2D, 3, 2, 0, 0, 14})),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(creation(Rgba8, viewOf(Buffer, {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2})), CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST_F(ImageObjects, ViewAnotherImageInACompatibleOrderAndOutliveIt) {
  ImageModel Model(Plane.Type, Rgba8, Plane.Size);
  const cl_image_desc Desc = Model.descriptor();
  cl_mem Linear = clCreateImage(Context, CL_MEM_COPY_HOST_PTR, &Rgba8, &Desc, Model.Bytes.data(), nullptr);
  cl_mem Srgb = image({CL_sRGBA, CL_UNORM_INT8}, viewOf(Linear, Desc));
  EXPECT_EQ(creation({CL_sBGRA, CL_UNORM_INT8}, viewOf(Linear, Desc)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(creation({CL_RGBA, CL_SIGNED_INT8}, viewOf(Linear, Desc)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(creation(Rgba8, viewOf(Linear, {Plane.Type, 1, 1})), CL_INVALID_IMAGE_DESCRIPTOR);
  check(clReleaseMemObject(Linear));
  EXPECT_EQ(readBack(Srgb, Model).Bytes, Model.Bytes);
}

} // namespace
} // namespace weft::test
