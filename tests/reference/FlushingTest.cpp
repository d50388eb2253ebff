// -cl-denorms-are-zero.
#include "Expressions.h"
#include "Snippet.h"

#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <sstream>

namespace weft::test {
namespace {

constexpr char Flush[] = "-cl-denorms-are-zero";
constexpr char Halving[] = "kernel void k(global float *x) { x[get_global_id(0)] *= 0.5f; }";

class Flushing : public ApiTest {
protected:
  /// Halves a denormal, in enough work-items for every worker.
  bool flushes(cl_program Program, const char *Name = "k") {
    constexpr size_t Items = 1 << 20;
    cl_kernel Kernel = make(clCreateKernel, Program, Name);
    cl_mem Numbers = upload(Words(Items, 6));
    setArguments(Kernel, Numbers);
    check(launch(Kernel, {Items}));
    const Words Results = download<uint32_t>(Numbers);
    EXPECT_TRUE(Results == Words(Items, 0) || Results == Words(Items, 3));
    return Results[0] == 0;
  }

  cl_program compiled(const std::string &Source, const char *Options = "") {
    cl_program Object = fromSource(Source);
    check(clCompileProgram(Object, 0, nullptr, Options, 0, nullptr, nullptr, nullptr, nullptr));
    return Object;
  }

  cl_program linked(const std::vector<cl_program> &Parts, const char *Options = "") {
    return make(clLinkProgram, Context, 0, nullptr, Options, Parts.size(), Parts.data(), nullptr, nullptr);
  }
};

TEST_F(Flushing, HoldsForItsKernelAlone) {
  EXPECT_TRUE(flushes(build(Halving, Flush)));
  EXPECT_FALSE(flushes(build(Halving)));
  const volatile float Denormal = std::bit_cast<float>(6U);
  EXPECT_EQ(std::bit_cast<uint32_t>(Denormal * 0.5F), 3U);
}

TEST_F(Flushing, StaysWithABinary) {
  cl_program Built = build(Halving, Flush);
  const auto Size = info<size_t>(clGetProgramInfo, Built, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> Bytes(Size);
  const unsigned char *Start = Bytes.data();
  check(clGetProgramInfo(Built, CL_PROGRAM_BINARIES, sizeof Start, static_cast<void *>(&Start), nullptr));
  cl_program Loaded = make(clCreateProgramWithBinary, Context, 1, &Device, &Size, &Start, nullptr);
  check(clBuildProgram(Loaded, 0, nullptr, "", nullptr, nullptr));
  EXPECT_TRUE(flushes(Loaded));
}

TEST_F(Flushing, NeedsTheConsentOfAllThatAKernelCalls) {
  const std::string Callers = std::string(Halving) + "float halve(float); kernel void calls(global float *x) {"
                                                     "x[get_global_id(0)] = halve(x[get_global_id(0)]); }";
  cl_program Helper = compiled("float halve(float x) { return x * 0.5f; }"), Plain = compiled(Callers);
  cl_program Mixed = linked({compiled(Callers, Flush), Helper});
  EXPECT_TRUE(flushes(Mixed));
  EXPECT_FALSE(flushes(Mixed, "calls"));
  EXPECT_TRUE(flushes(linked({Plain, Helper}, Flush), "calls"));
  EXPECT_FALSE(flushes(linked({Plain, linked({Helper}, "-create-library")}, Flush), "calls"));
  EXPECT_TRUE(flushes(linked({Plain, linked({Helper}, "-create-library -enable-link-options")}, Flush), "calls"));
}

TEST_F(Flushing, HoldsForEnqueuedBlocks) {
  const cl_queue_properties OnDevice[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  make(clCreateCommandQueueWithProperties, Context, Device, OnDevice);
  const std::string Parent = "kernel void k(global float *x) { if (get_global_id(0) == 0)"
                             "enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL,"
                             "ndrange_1D(get_global_size(0)), ^{ x[get_global_id(0)] *= 0.5f; }); }";
  EXPECT_TRUE(flushes(build(Parent, std::string("-cl-std=CL2.0 ") + Flush)));
}

TEST_F(Flushing, FoldsAsTheCpuComputes) {
  expectValues({{"as_uint(as_float(N) * 0x1p100f)", 0},
                {"as_uint(-FLT_MIN / N)", 0x80000000},
                {"as_uint(as_float(own) * (N - 2))", 0},
                {"as_uint(fma(as_float(N), 0x1p100f, 0))", 0},
                {"as_uint(sqrt(as_float(N)))", 0},
                {"ceil(as_float(N))", 0},
                {"as_float(N) > 0", 0},
                {"as_ulong((double)as_float(N)) >> 32", 0},
                {"as_uint((float)(N * 1e-41))", 0},
                {"as_ulong(DBL_MIN / N) >> 32", 0},
                // This would round up to FLT_MIN.
                {"as_uint(FLT_MIN * as_float(0x3f800002 - N))", 0},
                {"as_uint(fmax(as_float(N), -1.0f))", 0},
                {"as_uint(max(as_float(N), -1.0f))", 3},
                {"as_uint(-as_float(N))", 0x80000003},
                {"as_ushort(as_half((ushort)N) * (half)2)", 6}},
               Flush);
}

TEST_F(Flushing, SparesPrintf) {
  Snippet Prints("float", R"(printf("%.2e %.2v2hle", x[0], vload2(0, x));)", Flush);
  testing::internal::CaptureStdout();
  Prints.run(Floats{1e-40F, -2e-41F});
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1.00e-40 1.00e-40,-2.00e-41");
}

/// Normal numbers: tiny, ordinary and huge ones, and those whose exponentials are tiny.
template <class T> std::vector<T> awkwardNumbers(size_t Count) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 Dice(Count);
  std::vector<T> Numbers(Count);
  for (T &Each : Numbers) {
    const int Far = static_cast<int>(Dice() % Limits::digits), Near = static_cast<int>(Dice() % 4);
    const int Exponents[] = {Limits::min_exponent - 1 + Near, Limits::min_exponent - 1 + Far,
                             Limits::min_exponent / 2 - 2 + Near, Far % 12 - 2, Limits::max_exponent - 1 - Near};
    const T Fraction = 1 + static_cast<T>(Dice() >> (65 - Limits::digits)) * Limits::epsilon();
    Each = std::ldexp(Dice() % 3 == 0 ? -Fraction : Fraction, Exponents[Dice() % std::size(Exponents)]);
  }
  return Numbers;
}

/// From normal arguments, each call must give nearly what it gives without the option, or zero for a denormal.
template <class T> void compareWithKeeping(const std::string &TypeName) {
  using Limits = std::numeric_limits<T>;
  constexpr size_t Rows = 20000;
  constexpr T Ulps = 4;
  std::vector<std::string> Calls{"length(p)", "normalize(p).x", "ldexp(x, n)", "pown(x, n)", "rootn(x, n)"};
  const auto AddCalls = [&](const std::string &Names, const char *Arguments) {
    std::istringstream List(Names);
    for (std::string Name; List >> Name;)
      Calls.push_back(Name + Arguments);
  };
  AddCalls("acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1 "
           "lgamma log log2 log10 log1p logb round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma",
           "(x)");
  AddCalls("atan2 atan2pi fdim fmod hypot nextafter pow powr remainder", "(x, y)");
  AddCalls("fma", "(x, y, in[i + 2])");

  std::string Source =
      "kernel void k(global const T *in, global T *out) { const int i = get_global_id(0), n = i % 7 - 3;"
      "const T x = in[i], y = in[i + 1]; const T2 p = (T2)(x, y); out += i;\n";
  for (const std::string &Call : Calls)
    Source += "*out = " + Call + "; out += get_global_size(0);\n";
  const std::vector<T> Arguments = awkwardNumbers<T>(Rows + 2);
  const auto Run = [&](const char *Option) {
    Rig Own;
    cl_kernel Kernel = Own.kernel(Source + "}", "-DT=" + TypeName + " -DT2=" + TypeName + "2 " + Option);
    cl_mem Results = Own.upload(std::vector<T>(Rows * Calls.size()));
    Rig::setArguments(Kernel, Own.upload(Arguments), Results);
    check(Own.launch(Kernel, {Rows}));
    return Own.download<T>(Results);
  };
  const std::vector<T> Kept = Run(""), Flushed = Run(Flush);
  for (size_t Call = 0; Call < Calls.size(); ++Call)
    for (size_t Row = 0; Row < Rows; ++Row) {
      const T Right = Kept[Call * Rows + Row], Given = Flushed[Call * Rows + Row];
      const bool MayVanish = std::abs(Right) < Limits::min() * (1 + Ulps * Limits::epsilon());
      if (Given == Right || (std::isnan(Given) && std::isnan(Right)) || (MayVanish && Given == 0) ||
          std::abs(Given / Right - 1) <= Ulps * Limits::epsilon())
        continue;
      ADD_FAILURE() << Calls[Call] << " on " << TypeName << " gives " << std::hexfloat << Given << " and not " << Right
                    << " for x = " << Arguments[Row] << ", y = " << Arguments[Row + 1] << ", in row " << Row;
      break;
    }
}

TEST(FlushedMath, StaysAccurateForFloat) { compareWithKeeping<float>("float"); }
TEST(FlushedMath, StaysAccurateForDouble) { compareWithKeeping<double>("double"); }

} // namespace
} // namespace weft::test
