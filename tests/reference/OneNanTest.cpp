// Every source of NaNs gives the one NaN, and no result depends on which NaN went in. That holds in and out of the
// mode.
#include "Snippet.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

namespace weft::test {
namespace {

template <class Bits> struct Format {
  const char *Name;
  Bits Infinity, One;

  static constexpr Bits Sign = Bits{1} << (8 * sizeof(Bits) - 1);
  Bits oneNan() const { return Infinity | Infinity >> 1U; }
  bool isNan(Bits X) const { return static_cast<Bits>(X & ~Sign) > Infinity; }

  /// All triples of zeros, ones, twos, infinities, a denormal and three NaNs.
  std::vector<Bits> triples() const {
    const auto Two = static_cast<Bits>(One + (Infinity & -Infinity));
    std::vector<Bits> Values{1, static_cast<Bits>(Infinity | 5U), static_cast<Bits>(Sign | oneNan()),
                             static_cast<Bits>(~Bits{0})};
    for (const Bits Size : {Bits{0}, One, Two, Infinity})
      Values.insert(Values.end(), {Size, static_cast<Bits>(Size | Sign)});
    std::vector<Bits> All;
    for (const Bits X : Values)
      for (const Bits Y : Values)
        for (const Bits Z : Values)
          All.insert(All.end(), {X, Y, Z});
    return All;
  }
};

constexpr Format<uint16_t> Half{"half", 0x7c00, 0x3c00};
constexpr Format<uint32_t> Float{"float", 0x7f800000, 0x3f800000};
constexpr Format<uint64_t> Double{"double", 0x7ff0000000000000, 0x3ff0000000000000};

using Expressions = std::vector<std::string>;

Expressions calls(const std::string &Names, const std::string &Arguments, Expressions Others = {}) {
  std::istringstream Words(Names);
  for (std::string Name; Words >> Name;)
    Others.push_back(Name + Arguments);
  return Others;
}

/// The expressions have the type T, and may use x, y and z of that type.
template <class Bits> void audit(const Format<Bits> &Type, const Expressions &Sources) {
  std::string Source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                       "#define PASTE(A, B) A##B\n#define JOIN(A, B) PASTE(A, B)\n#define V(N) JOIN(T, N)\n"
                       "kernel void k(global const T *in, global T *out) { const size_t i = get_global_id(0);"
                       "const T x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2]; T second; int count;"
                       "const V(3) p = (V(3))(x, y, z); out += i;\n";
  for (const std::string &Each : Sources)
    Source += "*out = (" + Each + "); out += get_global_size(0);\n";
  Rig Own;
  cl_kernel Kernel = Own.kernel(Source + "}", std::string("-cl-std=CL3.0 -DT=") + Type.Name);
  std::vector<Bits> Arguments = Type.triples();
  const size_t Rows = Arguments.size() / 3;
  const auto Run = [&] {
    cl_mem Results = Own.upload(std::vector<Bits>(Rows * Sources.size()));
    Rig::setArguments(Kernel, Own.upload(Arguments), Results);
    check(Own.launch(Kernel, {Rows}, {4}));
    return Own.download<Bits>(Results);
  };
  const std::vector<Bits> FromManyNans = Run();
  std::ranges::replace_if(Arguments, [&](Bits X) { return Type.isNan(X); }, Type.oneNan());
  const std::vector<Bits> FromOneNan = Run();

  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    const auto Column = [&](const std::vector<Bits> &All) { return std::span(All).subspan(Index * Rows, Rows); };
    SCOPED_TRACE(Sources[Index] + " on " + Type.Name);
    EXPECT_EQ(std::ranges::count_if(Column(FromManyNans), [&](Bits X) { return Type.isNan(X) && X != Type.oneNan(); }),
              0);
    EXPECT_TRUE(std::ranges::equal(Column(FromManyNans), Column(FromOneNan)));
  }
  EXPECT_GT(std::ranges::count(FromManyNans, Type.oneNan()), 0);
}

void auditEachType(const Expressions &Sources) {
  audit(Half, Sources);
  audit(Float, Sources);
  audit(Double, Sources);
}

TEST(OneNan, FromOperators) {
  auditEachType({"x + y", "x - y", "x * y", "x / y", "x * y + z", "z - x * y", "x * 1", "x * -1", "x - 0", "x / 1",
                 "-x * y", "-x + -y", "(p * p.zxy).y", "x < 0 ? (T)as_float(0x7fc00000) : sqrt(x)"});
}

TEST(OneNan, FromMathFunctions) {
  auditEachType(
      calls("acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 "
            "exp10 expm1 floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh "
            "tanpi tgamma trunc",
            "(x)"));
  auditEachType(calls("atan2 atan2pi fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder", "(x, y)",
                      calls("ldexp pown rootn", "(x, (int)(i % 5) - 2)", calls("fma mad", "(x, y, z)"))));
}

TEST(OneNan, FromFunctionsWithTwoResults) {
  auditEachType({"fract(x, &second)", "second", "modf(x, &second)", "second", "sincos(x, &second)", "second",
                 "frexp(x, &count)", "count", "lgamma_r(x, &count)", "count", "remquo(x, y, &count)", "count"});
}

TEST(OneNan, FromFasterForms) {
  Expressions Sources = calls("fast_length", "(p)", {"fast_distance(p, p.yzx)", "fast_normalize(p).x"});
  for (const std::string Prefix : {"native_", "half_"})
    for (const std::string &Call :
         calls("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan", "(x)", calls("divide powr", "(x, y)")))
      Sources.push_back(Prefix + Call);
  audit(Float, Sources);
}

TEST(OneNan, FromGeometricAndCommonFunctions) {
  auditEachType(calls("degrees radians sign length normalize", "(x)",
                      calls("clamp mix smoothstep", "(x, y, z)",
                            {"dot(x, y)", "dot(p, p.yzx)", "cross(p, p.yzx).x", "length(p)", "distance(x, y)",
                             "distance(p, p.yzx)", "normalize(p).z", "step(x, y)", "sqrt(p).y"})));
}

TEST(OneNan, FromChangesOfType) {
  const Expressions Stores = calls("vstore_half vstore_half_rtz vstore_half_rtp vstore_half_rtn",
                                   "(x, 0, (half *)&count), vload_half(0, (half *)&count)");
  audit(Half, {"(float)x", "(double)x"});
  audit(Float, calls("convert_double convert_half convert_half_rtz convert_half_rtp convert_half_rtn", "(x)", Stores));
  audit(Double,
        calls("convert_float convert_float_rtz convert_float_rtp convert_half convert_half_rtn", "(x)", Stores));
}

TEST(OneNan, FromCollectives) {
  auditEachType(calls("work_group_reduce_add work_group_reduce_min work_group_scan_inclusive_add "
                      "work_group_scan_exclusive_add work_group_scan_inclusive_max sub_group_reduce_add "
                      "sub_group_reduce_max sub_group_scan_inclusive_add sub_group_scan_exclusive_min "
                      "sub_group_non_uniform_reduce_mul",
                      "(z)"));
}

TEST(OneNan, FromAtomics) {
  const Expressions Updates = calls("atomic_fetch_add atomic_fetch_sub atomic_fetch_min atomic_fetch_max", "");
  Expressions Sources;
  for (const std::string &Update : Updates)
    Sources.push_back("*out = x, " + Update + "((global JOIN(atomic_, T) *)out, y), *out");
  audit(Float, Sources);
  audit(Double, Sources);
  if (std::getenv("WEFT_REFERENCE"))
    audit(Half, {Sources[0], Sources[1]});

  Snippet Shared("float", "local atomic_float sum; if (i == 0) atomic_init(&sum, 0); barrier(CLK_LOCAL_MEM_FENCE);"
                          "atomic_fetch_add(&sum, x[i]); barrier(CLK_LOCAL_MEM_FENCE); x[i] = atomic_load(&sum);");
  EXPECT_EQ(Shared.run(Words(20, 0xffc00123), {20}), Words(20, Float.oneNan()));
}

TEST(OneNan, FromImages) {
  Rig Own;
  const auto ImageOf = [&](cl_channel_type Channel, auto Pixels) {
    const cl_image_format Layout{CL_R, Channel};
    const cl_image_desc Shape{.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = Pixels.size()};
    return Own.make(clCreateImage, Own.Context, CL_MEM_COPY_HOST_PTR, &Layout, &Shape, Pixels.data());
  };
  cl_kernel Kernel = Own.kernel(R"(
    kernel void k(read_only image1d_t floats, read_only image1d_t halves, write_only image1d_t out, global float *x) {
      const sampler_t smooth = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
      x[0] = read_imagef(floats, smooth, 1.0f).x, x[1] = read_imagef(halves, 0).x, x[2] = read_imagef(floats, 0).x;
      write_imagef(out, 0, read_imagef(floats, 0));
    })");
  constexpr uint32_t OddNan = 0xffd00123;
  cl_mem Read = Own.upload(Words(3)), Written = ImageOf(CL_HALF_FLOAT, std::vector<uint16_t>(1));
  Rig::setArguments(Kernel, ImageOf(CL_FLOAT, Words{OddNan, 0}), ImageOf(CL_HALF_FLOAT, std::vector<uint16_t>{0xfe12}),
                    Written, Read);
  check(Own.launch(Kernel, {1}));
  EXPECT_EQ(Own.download<uint32_t>(Read), (Words{Float.oneNan(), Float.oneNan(), OddNan}));
  const size_t Origin[3] = {}, Region[] = {1, 1, 1};
  uint16_t Pixel = 0;
  check(clEnqueueReadImage(Own.Queue, Written, CL_TRUE, Origin, Region, 0, 0, &Pixel, 0, nullptr, nullptr));
  EXPECT_EQ(Pixel, Half.oneNan());
}

} // namespace
} // namespace weft::test
