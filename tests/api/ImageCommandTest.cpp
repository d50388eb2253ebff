// Reading, writing, copying, filling and mapping images.
#include "ImageTest.h"

#include <numeric>

namespace weft::test {
namespace {

/// A box inside an image that touches none of its first edges, where the image has room for that.
struct InnerBox {
  explicit InnerBox(const ImageModel &Model) : Whole(regionOf(Model)) {
    for (int Axis = 0; Axis < 3; ++Axis) {
      Origin[Axis] = Whole[Axis] > 1;
      Region[Axis] = std::min<size_t>(Whole[Axis], 2);
    }
  }

  /// Calls Visit with the offset of each of its bytes in the image, and in a block with these pitches.
  template <class Visitor> void forEachByte(size_t RowPitch, size_t SlicePitch, Visitor Visit) const {
    for (size_t Z = 0; Z < Region[2]; ++Z)
      for (size_t Y = 0; Y < Region[1]; ++Y)
        for (size_t X = 0; X < 4 * Region[0]; ++X)
          Visit((((Z + Origin[2]) * Whole[1] + Y + Origin[1]) * Whole[0] + Origin[0]) * 4 + X,
                Z * SlicePitch + Y * RowPitch + X);
  }

  Triple Whole, Origin, Region;
};

class ImageCommands : public ImageTest {
protected:
  cl_int read(cl_mem Image, Triple Origin, Triple Region, size_t RowPitch = 0, size_t SlicePitch = 0) {
    return clEnqueueReadImage(Queue, Image, CL_TRUE, Origin.data(), Region.data(), RowPitch, SlicePitch, Host.data(), 0,
                              nullptr, nullptr);
  }
  cl_int write(cl_mem Image, Triple Origin, Triple Region, size_t RowPitch = 0, size_t SlicePitch = 0) {
    return clEnqueueWriteImage(Queue, Image, CL_TRUE, Origin.data(), Region.data(), RowPitch, SlicePitch, Host.data(),
                               0, nullptr, nullptr);
  }
  cl_int copy(cl_mem From, cl_mem To, Triple FromOrigin, Triple ToOrigin, Triple Region) {
    return clEnqueueCopyImage(Queue, From, To, FromOrigin.data(), ToOrigin.data(), Region.data(), 0, nullptr, nullptr);
  }
  cl_int map(cl_mem Image, cl_map_flags Flags, size_t *RowPitch, size_t *SlicePitch) {
    return codeOf(clEnqueueMapImage, Queue, Image, CL_TRUE, Flags, Zero.data(), One.data(), RowPitch, SlicePitch, 0,
                  nullptr, nullptr);
  }

  static constexpr Triple Zero = {0, 0, 0}, One = {1, 1, 1};
  std::vector<uint8_t> Host = std::vector<uint8_t>(256);
};

TEST_F(ImageCommands, ReadAndWriteABoxWithTheHostsPitches) {
  for (const ImageKind &Kind : ImageKinds) {
    SCOPED_TRACE(Kind.Name);
    ImageModel Model(Kind.Type, Rgba8, Kind.Size);
    cl_mem Image = image(Model);
    const InnerBox Box(Model);
    const size_t RowPitch = 13, SlicePitch = Model.isArray() || Model.dimensions() == 3 ? 41 : 0;
    const size_t RowStep = Kind.Type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? SlicePitch : RowPitch;

    std::vector<uint8_t> Expected = Host;
    Box.forEachByte(RowStep, SlicePitch,
                    [&](size_t Inside, size_t Outside) { Expected[Outside] = Model.Bytes[Inside]; });
    check(read(Image, Box.Origin, Box.Region, RowPitch, SlicePitch));
    EXPECT_EQ(Host, Expected);

    std::iota(Host.begin(), Host.end(), 0);
    Box.forEachByte(RowStep, SlicePitch, [&](size_t Inside, size_t Outside) { Model.Bytes[Inside] = Host[Outside]; });
    check(write(Image, Box.Origin, Box.Region, RowPitch, SlicePitch));
    EXPECT_EQ(readBack(Image, Model).Bytes, Model.Bytes);
  }
}

TEST_F(ImageCommands, CopyABoxToABufferAndBack) {
  for (const ImageKind &Kind : ImageKinds) {
    SCOPED_TRACE(Kind.Name);
    ImageModel Model(Kind.Type, Rgba8, Kind.Size);
    cl_mem Image = image(Model), Buffer = upload(Host);
    const InnerBox Box(Model);
    std::vector<uint8_t> Expected = Host;
    Box.forEachByte(8, 16, [&](size_t Inside, size_t Outside) { Expected[3 + Outside] = Model.Bytes[Inside]; });
    check(
        clEnqueueCopyImageToBuffer(Queue, Image, Buffer, Box.Origin.data(), Box.Region.data(), 3, 0, nullptr, nullptr));
    EXPECT_EQ(download<uint8_t>(Buffer), Expected);

    Box.forEachByte(8, 16, [&](size_t Inside, size_t Outside) { Model.Bytes[Inside] = Expected[5 + Outside]; });
    check(
        clEnqueueCopyBufferToImage(Queue, Buffer, Image, 5, Box.Origin.data(), Box.Region.data(), 0, nullptr, nullptr));
    EXPECT_EQ(readBack(Image, Model).Bytes, Model.Bytes);
  }
}

TEST_F(ImageCommands, CopyBetweenAllTypes) {
  for (const ImageKind &From : ImageKinds)
    for (const ImageKind &To : ImageKinds) {
      const ImageModel Source(From.Type, Rgba8, From.Size);
      ImageModel Target(To.Type, Rgba8, To.Size);
      cl_mem Image = image(Target);
      InnerBox Read(Source), Written(Target);
      for (int Axis = 0; Axis < 3; ++Axis)
        Read.Region[Axis] = Written.Region[Axis] = std::min(Read.Region[Axis], Written.Region[Axis]);
      Read.forEachByte(8, 16, [&](size_t Inside, size_t Outside) { Host[Outside] = Source.Bytes[Inside]; });
      Written.forEachByte(8, 16, [&](size_t Inside, size_t Outside) { Target.Bytes[Inside] = Host[Outside]; });
      check(copy(image(Source), Image, Read.Origin, Written.Origin, Read.Region));
      EXPECT_EQ(readBack(Image, Target).Bytes, Target.Bytes) << From.Name << " to " << To.Name;
    }
}

TEST_F(ImageCommands, FillAndMapABox) {
  for (const ImageKind &Kind : ImageKinds) {
    SCOPED_TRACE(Kind.Name);
    ImageModel Model(Kind.Type, {CL_BGRA, CL_UNSIGNED_INT8}, Kind.Size);
    cl_mem Image = image(Model);
    const InnerBox Box(Model);
    const cl_uint Given[4] = {1, 2, 1000, 4};
    const uint8_t Stored[4] = {255, 2, 1, 4};
    check(clEnqueueFillImage(Queue, Image, Given, Box.Origin.data(), Box.Region.data(), 0, nullptr, nullptr));

    size_t RowPitch = 0, SlicePitch = 1;
    cl_int Code = CL_SUCCESS;
    auto *Mapped = static_cast<uint8_t *>(clEnqueueMapImage(Queue, Image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                            Box.Origin.data(), Box.Region.data(), &RowPitch,
                                                            &SlicePitch, 0, nullptr, nullptr, &Code));
    check(Code);
    EXPECT_EQ(SlicePitch, info<size_t>(clGetImageInfo, Image, CL_IMAGE_SLICE_PITCH));
    Box.forEachByte(RowPitch, SlicePitch, [&](size_t Inside, size_t Outside) {
      EXPECT_EQ(Mapped[Outside], Stored[Inside % 4]);
      Model.Bytes[Inside] = Mapped[Outside] = Outside;
    });
    check(clEnqueueUnmapMemObject(Queue, Image, Mapped, 0, nullptr, nullptr));
    EXPECT_EQ(readBack(Image, Model).Bytes, Model.Bytes);
  }
}

TEST_F(ImageCommands, RegionsMustLieInside) {
  cl_mem Image = image(Rgba8, {CL_MEM_OBJECT_IMAGE2D, 4, 3});
  check(read(Image, {3, 2, 0}, One));
  EXPECT_EQ(read(Image, {3, 2, 0}, {2, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(read(Image, {0, 0, 1}, One), CL_INVALID_VALUE);
  EXPECT_EQ(read(Image, Zero, {1, 0, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(read(Image, {1, 0, 0}, {SIZE_MAX, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(read(Image, Zero, {2, 2, 1}, 7), CL_INVALID_VALUE);
  EXPECT_EQ(read(Image, Zero, {2, 2, 1}, SIZE_MAX), CL_INVALID_VALUE);
  EXPECT_EQ(read(Image, Zero, One, 0, 64), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillImage(Queue, Image, Host.data(), nullptr, One.data(), 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillImage(Queue, Image, nullptr, Zero.data(), One.data(), 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueCopyImageToBuffer(Queue, Image, upload(Host), Zero.data(), One.data(), 253, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(ImageCommands, ObjectsMustSuitTheCommand) {
  const cl_image_desc Desc = {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4};
  cl_mem Image = image(Rgba8, Desc), Hidden = image(Rgba8, Desc, CL_MEM_HOST_NO_ACCESS), Buffer = upload(Host);
  EXPECT_EQ(read(Buffer, Zero, One), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(read(Hidden, Zero, One), CL_INVALID_OPERATION);
  EXPECT_EQ(write(Hidden, Zero, One), CL_INVALID_OPERATION);
  EXPECT_EQ(copy(Image, image({CL_BGRA, CL_UNORM_INT8}, Desc), Zero, Zero, One), CL_IMAGE_FORMAT_MISMATCH);
  EXPECT_EQ(copy(Image, Image, Zero, One, {2, 2, 2}), CL_MEM_COPY_OVERLAP);
  check(copy(Image, Image, Zero, {2, 1, 1}, {2, 2, 2}));

  size_t Pitch = 0;
  EXPECT_EQ(map(Hidden, CL_MAP_READ, &Pitch, &Pitch), CL_INVALID_OPERATION);
  EXPECT_EQ(map(Image, CL_MAP_READ, nullptr, &Pitch), CL_INVALID_VALUE);
  EXPECT_EQ(map(Image, CL_MAP_READ, &Pitch, nullptr), CL_INVALID_VALUE);

  cl_mem View = image(Rgba8, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, 0, 0, 0, 0, 0, 0, 0, {Buffer}});
  EXPECT_EQ(clEnqueueCopyImageToBuffer(Queue, View, Buffer, Zero.data(), One.data(), 64, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
  Rig Other;
  EXPECT_EQ(read(Other.make(clCreateImage, Other.Context, 0, &Rgba8, &Desc, nullptr), Zero, One), CL_INVALID_CONTEXT);
}

} // namespace
} // namespace weft::test
