// The image builtins, against the model of ImageModel.h.
#include "ImageTest.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace weft::test {
namespace {

using Point = std::array<float, 4>;

/// IMAGE, AT, READ and WRITE are macros. Colours travel as doubles, which hold every type's values.
constexpr char Kernels[] = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  #define HERE (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0).AT
  kernel void fetch(read_only IMAGE image, global double4 *out) {
    out[get_global_linear_id()] = convert_double4((COLOR)READ(image, HERE));
  }
  kernel void sample(read_only IMAGE image, global double4 *out, sampler_t sampler, global float4 *points) {
    out[get_global_id(0)] = convert_double4((COLOR)READ(image, sampler, points[get_global_id(0)].AT));
  }
  kernel void sample_whole(read_only IMAGE image, global double4 *out, sampler_t sampler, global float4 *points) {
    out[get_global_id(0)] = convert_double4((COLOR)READ(image, sampler, convert_int4(points[get_global_id(0)]).AT));
  }
  kernel void store(write_only IMAGE image, global double4 *in) {
    WRITE(image, HERE, CONVERT(in[get_global_linear_id()]).STORED);
  }
)";

/// Memory between two pages that fault, which only ever holds the pages that are touched.
class Fenced {
public:
  explicit Fenced(size_t Bytes) : Size((Bytes + Page - 1) / Page * Page + 2 * Page) {
    Start = static_cast<uint8_t *>(mmap(nullptr, Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    EXPECT_EQ(mprotect(begin(), end() - begin(), PROT_READ | PROT_WRITE), 0);
  }
  Fenced(const Fenced &) = delete;
  ~Fenced() { munmap(Start, Size); }
  uint8_t *begin() const { return Start + Page; }
  uint8_t *end() const { return Start + Size - Page; }

private:
  static constexpr size_t Page = 4096;
  size_t Size;
  uint8_t *Start;
};

bool holdsIntegers(cl_image_format Format) { return holdsSignedIntegers(Format) || holdsUnsignedIntegers(Format); }

std::array<int, 3> positionOf(const ImageModel &Model, int Index) {
  return {Index % Model.Size[0], Index / Model.Size[0] % Model.Size[1], Index / Model.Size[0] / Model.Size[1]};
}

/// A depth is a single value, which the kernels repeat.
testing::AssertionResult agree(cl_image_format Format, const Color &Actual, const Color &Expected, double Tolerance) {
  for (int I = 0; I < (Format.image_channel_order == CL_DEPTH ? 1 : 4); ++I)
    if (Actual[I] != Expected[I] && !(std::abs(Actual[I] - Expected[I]) <= Tolerance) &&
        !(std::isnan(Actual[I]) && std::isnan(Expected[I])))
      return testing::AssertionFailure() << testing::PrintToString(Actual) << " is not "
                                         << testing::PrintToString(Expected) << " in " << nameOf(Format);
  return testing::AssertionSuccess();
}

/// Multiples of 1/8 pixel, or of 1/64 of the image, so that no rounding can choose another pixel than the model does.
std::vector<Point> pointsAround(const ImageModel &Model, bool Normalized, float Step = 1.0f / 8) {
  std::mt19937 Random(Model.Type);
  std::vector<Point> Points(203);
  for (Point &At : Points)
    for (int Axis = 0; Axis < 3; ++Axis) {
      const bool InImages = Normalized && Axis < Model.dimensions();
      const int Steps = InImages ? 6 * 64 : (Model.Size[Axis] + 4) / Step;
      At[Axis] = InImages ? Random() % Steps / 64.0f - 3 : Random() % Steps * Step - 2;
    }
  return Points;
}

class ImageKernels : public ImageTest {
protected:
  cl_kernel kernelFor(const ImageKind &Kind, cl_image_format Format, const char *Name, bool Halves = false) {
    const std::string Scalar = Halves                          ? "half"
                               : holdsSignedIntegers(Format)   ? "int"
                               : holdsUnsignedIntegers(Format) ? "uint"
                                                               : "float";
    const std::string Suffix = Scalar == "uint" ? "ui" : Scalar.substr(0, 1);
    const bool IsDepth = Format.image_channel_order == CL_DEPTH;
    std::string Type = Kind.Name;
    if (IsDepth)
      Type.insert(Type.size() - 1, "depth_");
    const std::string Options = "-cl-std=CL3.0 -DIMAGE=" + Type + " -DAT=" + Kind.Components + " -DCOLOR=" + Scalar +
                                "4 -DCONVERT=convert_" + Scalar + "4 -DREAD=read_image" + Suffix +
                                " -DWRITE=write_image" + Suffix + " -DSTORED=" + (IsDepth ? "x" : "xyzw");
    return make(clCreateKernel, build(Kernels, Options), Name);
  }

  std::vector<Color> sample(cl_kernel Kernel, cl_mem Image, SamplerModel Mode, const std::vector<Point> &Points) {
    cl_mem Out = upload(std::vector<Color>(Points.size()));
    setArguments(Kernel, Image, Out, make(clCreateSampler, Context, Mode.Normalized, Mode.Addressing, Mode.Filter),
                 upload(Points));
    check(launch(Kernel, {Points.size()}));
    return download<Color>(Out);
  }

  void expectSamples(cl_kernel Kernel, const ImageModel &Model, cl_mem Image, SamplerModel Mode,
                     float Step = 1.0f / 8) {
    const auto Points = pointsAround(Model, Mode.Normalized, Step);
    const auto Colors = sample(Kernel, Image, Mode, Points);
    for (size_t I = 0; I < Points.size(); ++I)
      ASSERT_TRUE(agree(Model.Format, Colors[I], Model.sample(Mode, {Points[I][0], Points[I][1], Points[I][2]}), 1e-6))
          << "at " << testing::PrintToString(Points[I]) << " of type " << std::hex << Model.Type << " with sampler "
          << Mode.Normalized << ' ' << Mode.Addressing << ' ' << Mode.Filter;
  }

  void expectFetches(const ImageKind &Kind, cl_image_format Format, bool Halves = false) {
    const ImageModel Model(Kind.Type, Format, Kind.Size);
    cl_kernel Kernel = kernelFor(Kind, Format, "fetch", Halves);
    cl_mem Out = upload(std::vector<Color>(Model.pixelCount()));
    setArguments(Kernel, image(Model), Out);
    const Triple Range = regionOf(Model);
    check(launch(Kernel, {Range.begin(), Range.end()}));
    const auto Colors = download<Color>(Out);
    for (size_t I = 0; I < Colors.size(); ++I) {
      const Color Expected = Model.pixel(positionOf(Model, I));
      // The ends of a normalized range must be exact.
      const bool Whole = std::ranges::all_of(Expected, [](double Value) { return Value == std::rint(Value); });
      const double Tolerance = Halves ? 5e-4 : 3e-7;
      ASSERT_TRUE(agree(Format, Colors[I], Expected, Whole ? 0 : Tolerance)) << Kind.Name << ", pixel " << I;
    }
  }

  static std::vector<Color> colorsToWrite(cl_image_format Format, size_t Count) {
    std::mt19937 Random(Format.image_channel_data_type);
    const double Specials[] = {NAN, INFINITY, -INFINITY, 0.5, -0.0, 1, -1};
    std::vector<Color> Colors(Count);
    for (Color &Value : Colors)
      for (double &Component : Value) {
        const uint32_t Bits = Random(), Shift = Random() % 32;
        if (holdsIntegers(Format))
          Component = holdsSignedIntegers(Format) ? static_cast<int32_t>(Bits) >> Shift : 1.0 * (Bits >> Shift);
        else // Few enough bits for a half.
          Component = Shift < std::size(Specials) ? Specials[Shift] : Bits % 2560 / 1024.0 - 1.25;
      }
    return Colors;
  }

  /// The range is larger than the image in each of its dimensions.
  void expectStores(const ImageKind &Kind, cl_image_format Format, bool Halves = false) {
    const ImageModel Before(Kind.Type, Format, Kind.Size);
    Triple Range = regionOf(Before);
    for (size_t &Size : Range)
      Size += Size > 1;
    const auto Colors = colorsToWrite(Format, Range[0] * Range[1] * Range[2]);
    cl_kernel Kernel = kernelFor(Kind, Format, "store", Halves);
    cl_mem Image = image(Before);
    setArguments(Kernel, Image, upload(Colors));
    check(launch(Kernel, {Range.begin(), Range.end()}));
    const ImageModel After = readBack(Image, Before);
    for (size_t I = 0; I < After.pixelCount(); ++I) {
      const auto [X, Y, Z] = positionOf(After, I);
      const Color &Given = Colors[(Z * Range[1] + Y) * Range[0] + X];
      ASSERT_TRUE(agree(Format, After.pixel({X, Y, Z}), afterWriting(Format, Given), toleranceOfWrites(Format)))
          << Kind.Name << ", given " << testing::PrintToString(Given);
    }
  }

  /// sRGB may be a level off.
  static double toleranceOfWrites(cl_image_format Format) {
    return Format.image_channel_order == CL_sRGBA || Format.image_channel_order == CL_sBGRA ? 0.01 : 0;
  }
};

TEST_F(ImageKernels, ReadEveryFormat) {
  for (const cl_image_format Format : formats())
    expectFetches(Plane, Format);
}

TEST_F(ImageKernels, WriteEveryFormat) {
  for (const cl_image_format Format : formats())
    expectStores(Plane, Format);
}

TEST_F(ImageKernels, FillsConvertLikeWrites) {
  for (const cl_image_format Format : formats()) {
    const ImageModel Pixel(Plane.Type, Format, {1, 1, 1});
    cl_mem Image = image(Pixel);
    for (const Color &Given : colorsToWrite(Format, 16)) {
      std::array<uint32_t, 4> Bits;
      for (int I = 0; I < 4; ++I)
        Bits[I] = holdsIntegers(Format) ? static_cast<int64_t>(Given[I]) : std::bit_cast<uint32_t>(float(Given[I]));
      check(
          clEnqueueFillImage(Queue, Image, Bits.data(), Triple().data(), regionOf(Pixel).data(), 0, nullptr, nullptr));
      ASSERT_TRUE(agree(Format, readBack(Image, Pixel).pixel({}), afterWriting(Format, Given), 0));
    }
  }
}

TEST_F(ImageKernels, FilterEveryFormatAgainstItsBorder) {
  for (const cl_image_format Format : formats()) {
    const ImageModel Model(Plane.Type, Format, Plane.Size);
    const cl_filter_mode Filter = holdsIntegers(Format) ? CL_FILTER_NEAREST : CL_FILTER_LINEAR;
    expectSamples(kernelFor(Plane, Format, "sample"), Model, image(Model), {false, CL_ADDRESS_CLAMP, Filter});
  }
}

TEST_F(ImageKernels, ReadAndWriteEveryType) {
  for (const ImageKind &Kind : ImageKinds) {
    expectFetches(Kind, {CL_RG, CL_SIGNED_INT16});
    expectFetches(Kind, Rgba8, true);
    expectStores(Kind, {CL_RGBA, CL_UNSIGNED_INT32});
    expectStores(Kind, {CL_RGBA, CL_HALF_FLOAT}, true);
  }
  expectFetches(ImageKinds[3], {CL_DEPTH, CL_UNORM_INT16});
  expectStores(ImageKinds[3], {CL_DEPTH, CL_FLOAT});
}

TEST_F(ImageKernels, SampleEveryTypeInEveryMode) {
  for (const ImageKind &Kind : ImageKinds) {
    const ImageModel Model(Kind.Type, Rgba8, Kind.Size);
    cl_mem Image = image(Model);
    cl_kernel Kernel = kernelFor(Kind, Rgba8, "sample"), Whole = kernelFor(Kind, Rgba8, "sample_whole");
    for (cl_addressing_mode Mode = CL_ADDRESS_NONE; Mode <= CL_ADDRESS_MIRRORED_REPEAT; ++Mode) {
      for (const cl_filter_mode Filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR})
        expectSamples(Kernel, Model, Image, {true, Mode, Filter});
      if (Mode == CL_ADDRESS_CLAMP_TO_EDGE || Mode == CL_ADDRESS_CLAMP) {
        expectSamples(Kernel, Model, Image, {false, Mode, CL_FILTER_LINEAR});
        expectSamples(Whole, Model, Image, {false, Mode, CL_FILTER_NEAREST}, 1);
      }
    }
  }
}

TEST_F(ImageKernels, NoCoordinateLeadsOutsideTheImage) {
  const float Wild[] = {NAN, INFINITY, -INFINITY, 3e9, -3e9, 1e38, -1e-30, 0, 1};
  std::vector<Point> Points;
  for (const float X : Wild)
    for (const float Y : Wild)
      Points.push_back({X, Y, X});
  const Fenced Memory(1);
  std::memset(Memory.begin(), 0xff, Memory.end() - Memory.begin());
  cl_kernel Kernel = kernelFor(ImageKinds[3], Rgba8, "sample");
  for (const size_t Side : {1, 2})
    for (uint8_t *Pixels : {Memory.begin(), Memory.end() - 4 * Side * Side * Side}) {
      cl_mem Image = image(Rgba8, {CL_MEM_OBJECT_IMAGE2D_ARRAY, Side, Side, 0, Side}, CL_MEM_USE_HOST_PTR, Pixels);
      for (const cl_addressing_mode Mode : {CL_ADDRESS_NONE, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT})
        for (const cl_filter_mode Filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR})
          for (const Color &White : sample(Kernel, Image, {true, Mode, Filter}, Points))
            ASSERT_EQ(White, (Color{1, 1, 1, 1}));
    }
}

TEST_F(ImageKernels, ReachPixelsPast2GiB) {
  constexpr size_t Pitch = (size_t{1} << 30) + 4096;
  const ImageModel Model(Plane.Type, Rgba8, {5, 3, 1});
  const Fenced Memory(3 * Pitch);
  for (size_t Row = 0; Row < 3; ++Row)
    std::memcpy(Memory.begin() + Row * Pitch, &Model.Bytes[Row * 20], 20);
  cl_mem Image = image(Rgba8, {Plane.Type, 5, 3, 0, 0, Pitch}, CL_MEM_USE_HOST_PTR, Memory.begin());
  expectSamples(kernelFor(Plane, Rgba8, "sample"), Model, Image, {false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR});
}

TEST_F(ImageKernels, AnImageChosenAtRunTimeKeepsItsOwnFormat) {
  const ImageModel First(Plane.Type, Rgba8, Plane.Size), Second(Plane.Type, {CL_RG, CL_FLOAT}, Plane.Size);
  cl_kernel Kernel = kernel(R"(
    constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    __attribute__((noinline)) float4 at(image2d_t image, sampler_t sampler, int x) { return read_imagef(image, sampler, (int2)(x, 1)); }
    kernel void k(image2d_t first, image2d_t second, global double4 *out) {
      const int x = get_global_id(0);
      out[x] = convert_double4(x % 3 ? at(first, edge, x) : at(second, edge, x));
    })");
  cl_mem Out = upload(std::vector<Color>(37));
  setArguments(Kernel, image(First), image(Second), Out);
  check(launch(Kernel, {37}));
  const auto Colors = download<Color>(Out);
  for (int X = 0; X < 37; ++X)
    ASSERT_TRUE(agree(Rgba8, Colors[X], (X % 3 ? First : Second).pixel({X, 1, 0}), 1e-6));
}

TEST_F(ImageKernels, AWorkItemReadsWhatItWrote) {
  ImageModel Model(CL_MEM_OBJECT_IMAGE1D_BUFFER, {CL_R, CL_UNSIGNED_INT8}, {37, 1, 1});
  cl_kernel Kernel = kernel(R"(
    kernel void k(read_write image1d_buffer_t image) {
      for (int i = 0; i < 3; ++i) {
        write_imageui(image, get_global_id(0), read_imageui(image, (int)get_global_id(0)) + 20);
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
      }
    })",
                            "-cl-std=CL3.0");
  cl_mem Image = image(Model);
  setArguments(Kernel, Image);
  check(launch(Kernel, {37}));
  for (uint8_t &Byte : Model.Bytes)
    Byte = std::min(Byte + 60, 255);
  EXPECT_EQ(readBack(Image, Model).Bytes, Model.Bytes);
}

TEST_F(ImageKernels, QueriesDescribeTheImage) {
  cl_kernel Kernel = kernel(R"(
    kernel void k(read_only image3d_t volume, write_only image2d_array_t stack, global int *out) {
      vstore4(get_image_dim(volume), 0, out);
      vstore2(get_image_dim(stack), 2, out);
      out[6] = get_image_array_size(stack);
      out[7] = get_image_channel_order(stack);
      out[8] = get_image_channel_data_type(stack);
      vstore3((int3)(get_image_width(volume), get_image_height(volume), get_image_depth(volume)), 3, out);
    })");
  cl_mem Out = upload(std::vector<int>(12));
  setArguments(Kernel, image(Rgba8, {CL_MEM_OBJECT_IMAGE3D, 2, 3, 4}),
               image({CL_RG, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 6, 0, 7}), Out);
  check(launch(Kernel, {1}));
  EXPECT_EQ(download<int>(Out), (std::vector<int>{2, 3, 4, 0, 1, 6, 7, CL_RG, CL_FLOAT, 2, 3, 4}));
}

TEST_F(ImageKernels, BlockReadsClampAndBlockWritesAreCut) {
  constexpr int Lanes = 8, Width = 10, Height = 3, RowBytes = 4 * Width;
  const std::pair<std::string, int> Elements[] = {{"_uc2", 1}, {"_us2", 2}, {"2", 4}, {"_ul2", 8}};
  const ImageModel Source(Plane.Type, Rgba8, {Width, Height, 1});
  for (const auto &[Suffix, Bytes] : Elements) {
    cl_kernel Kernel = kernel(R"(
      #define PASTE(NAME, TAIL) NAME##TAIL
      #define SIZED(NAME, TAIL) PASTE(NAME, TAIL)
      __attribute__((intel_reqd_sub_group_size(8)))
      kernel void k(read_only image2d_t from, write_only image2d_t to, int2 read_at, int2 write_at) {
        SIZED(intel_sub_group_block_write, SUFFIX)(to, write_at, SIZED(intel_sub_group_block_read, SUFFIX)(from, read_at));
      })",
                              "-DSUFFIX=" + Suffix);
    for (const auto [FromX, FromY, ToX, ToY] :
         {std::array{4, 0, 8, 1}, {-4, -1, 0, 0}, {36, 2, 4, 0}, {0, 0, 36, 2}, {0, 0, -4, -1}}) {
      ImageModel Target(Plane.Type, {CL_R, CL_UNSIGNED_INT8}, {RowBytes, Height, 1});
      cl_mem Image = image(Target);
      setArguments(Kernel, image(Source), Image, cl_int2{{FromX, FromY}}, cl_int2{{ToX, ToY}});
      check(launch(Kernel, {Lanes}, {Lanes}));
      for (int Y = std::max(0, -ToY); Y < std::min(2, Height - ToY); ++Y)
        for (int X = std::max(0, -ToX); X < std::min(Lanes * Bytes, RowBytes - ToX); ++X)
          Target.Bytes[(ToY + Y) * RowBytes + ToX + X] =
              Source.Bytes[std::clamp(FromY + Y, 0, Height - 1) * RowBytes +
                           4 * std::clamp((FromX + X) >> 2, 0, Width - 1) + X % 4];
      EXPECT_EQ(readBack(Image, Target).Bytes, Target.Bytes) << Suffix << " from " << FromX << " to " << ToX;
    }
  }
}

} // namespace
} // namespace weft::test
