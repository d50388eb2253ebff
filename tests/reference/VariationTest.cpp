// Variations of the reference, set for one kernel after another in a process that has no setting.
#include "Snippet.h"

#include <cmath>

namespace weft::test {
namespace {

template <class T>
std::vector<T> varied(Snippet &Subject, const std::string &Changes, const std::vector<T> &Values, size_t Items = 1) {
  check(Subject.vary(Changes));
  return Subject.run(Values, {Items}, {Items});
}

TEST(Variation, BadTextIsRefused) {
  Snippet Subject("uint", "");
  for (const char *Text : {"contract", "contract=4", "flush=1,", "sub-group=3", "only=", "order=-1", "speed=1"})
    EXPECT_EQ(Subject.vary(Text), CL_INVALID_VALUE) << Text;
}

TEST(Variation, ABinaryFromOutsideTheModeGivesTheReferenceResults) {
  Snippet Subject("float", "x[0] = x[0] * x[0] - 1; x[1] = 5 / x[1];", "-cl-fast-relaxed-math");
  auto *Built = info<cl_program>(clGetKernelInfo, Subject.Kernel, CL_KERNEL_PROGRAM);
  const auto Size = info<size_t>(clGetProgramInfo, Built, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> Binary(Size);
  const unsigned char *Bytes = Binary.data();
  check(clGetProgramInfo(Built, CL_PROGRAM_BINARIES, sizeof Bytes, static_cast<void *>(&Bytes), nullptr));
  cl_program Loaded =
      Subject.make(clCreateProgramWithBinary, Subject.Context, 1, &Subject.Device, &Size, &Bytes, nullptr);
  check(clBuildProgram(Loaded, 0, nullptr, "", nullptr, nullptr));
  Subject.Kernel = Subject.make(clCreateKernel, Loaded, "k");
  EXPECT_EQ(varied(Subject, "none", Floats{1 + 0x1p-13F, 3}), (Floats{0x1p-12F, 5.0F / 3}));
}

TEST(Variation, Contraction) {
  Snippet Subject("float",
                  "float a = x[0], b = x[1], p = a * a; x[0] = a * a - 1; x[1] = p - 1; x[2] = a * a - b * b;");
  const Floats Values{1 + 0x1p-13F, 1 + 0x1p-13F, 0};
  const float Rounded = 0x1p-12F, Lost = 0x1p-26F;
  EXPECT_EQ(varied(Subject, "", Values), (Floats{Rounded, Rounded, 0}));
  EXPECT_EQ(varied(Subject, "contract=1", Values), (Floats{Rounded + Lost, Rounded, Lost}));
  EXPECT_EQ(varied(Subject, "contract=2", Values), (Floats{Rounded + Lost, Rounded + Lost, Lost}));
  EXPECT_EQ(varied(Subject, "contract=3", Values), (Floats{Rounded + Lost, Rounded + Lost, -Lost}));
  EXPECT_EQ(varied(Subject, "round=1", Values)[1], Rounded + 0x1p-23F);
  EXPECT_EQ(varied(Subject, "round=2", Floats{3, 2, 0}), (Floats{8, 8, 5}));
}

TEST(Variation, FlushedDenormals) {
  Snippet Subject("float", "x[1] = x[1] / 4; x[2] = x[2] * 1024; x[3] = x[3] > 0;");
  const Floats Values{0x1p-130F, 0x1p-126F, 0x1p-130F, 0x1p-130F};
  EXPECT_EQ(varied(Subject, "flush=0", Values), (Floats{0x1p-130F, 0x1p-128F, 0x1p-120F, 1}));
  EXPECT_EQ(varied(Subject, "flush=1", Values), (Floats{0x1p-130F, 0, 0, 0}));
}

TEST(Variation, AllowedErrors) {
  Snippet Subject("float", "x[0] = exp2(x[0]); x[1] = hypot(x[1], 0); x[2] = 3 / x[2]; x[3] = native_sqrt(x[3]);");
  const Floats Values{0, 1.5, 2, 1};
  const float Ulp = 0x1p-23F;
  EXPECT_EQ(varied(Subject, "math=1", Values), (Floats{1 + 3 * Ulp, 1.5F + 4 * Ulp, 1.5, 1}));
  EXPECT_EQ(varied(Subject, "math=2,only=hypot", Values), (Floats{1, 1.5F - 4 * Ulp, 1.5, 1}));
  EXPECT_EQ(varied(Subject, "divide=2,native=1", Values), (Floats{1, 1.5, 1.5F - 3 * Ulp, 1 + 8192 * Ulp}));
  EXPECT_EQ(std::abs(varied(Subject, "math=9", Values)[1] - 1.5F), 4 * Ulp);
}

TEST(Variation, FilterWeights) {
  Snippet Subject("float", "");
  Subject.Kernel = Subject.kernel(R"(kernel void k(global float *x, read_only image1d_t row) {
    *x = read_imagef(row, CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE, *x).x;
  })");
  const cl_image_format Format{CL_R, CL_FLOAT};
  const cl_image_desc Shape{.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2};
  cl_mem Row =
      Subject.make(clCreateImage, Subject.Context, CL_MEM_COPY_HOST_PTR, &Format, &Shape, Floats{0, 256}.data());
  check(clSetKernelArg(Subject.Kernel, 1, sizeof(cl_mem), static_cast<const void *>(&Row)));
  const Floats At{0.5F + 10.25F / 256};
  EXPECT_EQ(varied(Subject, "", At)[0], 10.25);
  EXPECT_EQ(varied(Subject, "filter=1", At)[0], 11.25);
  EXPECT_EQ(varied(Subject, "filter=2", At)[0], 9.25);
  EXPECT_EQ(varied(Subject, "filter=3", At)[0], 10);
}

TEST(Variation, OrderOfSums) {
  const Floats Terms{0x1p24F, 1, -0x1p24F, 1, 0.25, 0};
  for (const std::string Scope : {"work_group", "sub_group"}) {
    Snippet Subject("float", "x[i] = " + Scope + "_reduce_add(x[i]);");
    EXPECT_EQ(varied(Subject, "sum=0", Floats{1, 0x1p24F, 1, -0x1p24F, 0.25, 0}, 6)[0], 0.25) << Scope;
    EXPECT_EQ(varied(Subject, "sum=1", Floats{1, 0x1p24F, 1, -0x1p24F, 0.25, 0}, 6)[0], 1.25) << Scope;
    EXPECT_EQ(varied(Subject, "sum=2", Terms, 6)[0], 2) << Scope;
    EXPECT_EQ(std::abs(varied(Subject, "sum=3", Floats{0x1p24F + 4, 0.5}, 2)[0] - (0x1p24F + 4)), 2) << Scope;
  }
}

TEST(Variation, OrderOfWorkItems) {
  Snippet Subject("uint", "x[1 + atomic_inc(x)] = i;");
  check(Subject.vary("order=2"));
  EXPECT_EQ(Subject.run(Words(7), {6}, {3}), (Words{6, 5, 4, 3, 2, 1, 0}));
}

TEST(Variation, SubGroupSizeAndFreshMemory) {
  Snippet Subject("uint", "uint unset; x[i] = (uint)sub_group_reduce_add(1.0f) + unset;");
  for (const uint32_t Size : {1, 2, 32, 64})
    EXPECT_EQ(varied(Subject, "fresh=1,sub-group=" + std::to_string(Size), Words(64), 64),
              Words(64, 0x01010101 + Size));
}

} // namespace
} // namespace weft::test
