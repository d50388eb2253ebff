// What OpenCL 3.1 adds, and that a device without all of it stays one of 3.0.
#include "Rig.h"

#include <CL/cl_icd.h>

#include <cstring>

namespace weft::test {
namespace {

using Version31Test = ApiTest;
using Ints = std::vector<int>;

constexpr char Versions[] = R"(kernel void k(global int *out) {
  out[0] = __OPENCL_VERSION__;
  out[1] = __OPENCL_C_VERSION__;
#ifdef CL_VERSION_3_1
  out[2] = CL_VERSION_3_1;
#endif
})";

Ints resultOf(Rig &Own, const char *Source, const char *Options) {
  cl_kernel Kernel = Own.kernel(Source, Options);
  cl_mem Out = Own.upload(Ints(3));
  Rig::setArguments(Kernel, Out);
  check(Own.launch(Kernel, {1}));
  return Own.download<int>(Out);
}

cl_version newestLanguage(const Rig &Own) {
  return infoList<cl_name_version>(clGetDeviceInfo, Own.Device, CL_DEVICE_OPENCL_C_ALL_VERSIONS).back().version;
}

TEST_F(Version31Test, EachVersionSaysSo) {
  EXPECT_EQ(info<cl_version>(clGetPlatformInfo, Platform, CL_PLATFORM_NUMERIC_VERSION), CL_MAKE_VERSION(3, 1, 0));
  EXPECT_EQ(info<cl_version>(clGetDeviceInfo, Device, CL_DEVICE_NUMERIC_VERSION), CL_MAKE_VERSION(3, 1, 0));
  EXPECT_EQ(newestLanguage(*this), CL_MAKE_VERSION(3, 1, 0));
  EXPECT_EQ(resultOf(*this, Versions, "-cl-std=CL3.1"), (Ints{310, 310, 310}));
  EXPECT_EQ(resultOf(*this, Versions, "-cl-std=CL3.0"), (Ints{310, 300, 310}));
}

TEST_F(Version31Test, TheLanguageHasAllOf30AndThePromotedBuiltins) {
  EXPECT_EQ(resultOf(*this, R"(
    global int five = 5;
    int through(generic int *p) { return *p; }
    kernel void k(global int *out) {
      out[0] = through(&five) + __opencl_c_int64;
      out[1] = bit_reverse(1 << 30) + dot((char4)(1, 2, 3, 4), (char4)-1);
      out[2] = sub_group_shuffle(7, 0);
      if (*out == 0)
        printf("%zu %td", sizeof *out, out + 1 - out);
    })",
                     "-cl-std=CL3.1 -Werror"),
            (Ints{6, -8, 7}));
}

TEST_F(Version31Test, LocalArgumentMayBeEmpty) {
  cl_kernel Kernel =
      kernel("kernel void k(local int *none, local int *one, global int *out) { *one = 4; *out = *one; }");
  cl_mem Out = upload(Ints(1));
  setArguments(Kernel, LocalBytes{0}, LocalBytes{4}, Out);
  check(launch(Kernel, {1}));
  EXPECT_EQ(download<int>(Out), Ints{4});
}

TEST_F(Version31Test, DispatchTableSuggestsALocalSize) {
  // As a loader of 3.1 does, whose headers this test need not have.
  const char *Table = *reinterpret_cast<const char **>(Queue);
  decltype(&clGetKernelSuggestedLocalWorkSizeKHR) Suggest = nullptr;
  std::memcpy(static_cast<void *>(&Suggest),
              Table + offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof Suggest, sizeof Suggest);
  const size_t Global = 96;
  size_t Local = 0;
  check(Suggest(Queue, kernel("__attribute__((reqd_work_group_size(12, 1, 1))) kernel void k() {}"), 1, nullptr,
                &Global, &Local));
  EXPECT_EQ(Local, 12U);
}

TEST_F(Version31Test, SubGroupsMakeProgressByThemselves) {
  EXPECT_EQ(info<cl_bool>(clGetDeviceInfo, Device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), CL_TRUE);
  cl_kernel Kernel = kernel(R"(kernel void k(global atomic_int *turn, global int *order) {
    const int own = get_num_sub_groups() - 1 - get_sub_group_id();
    while (sub_group_any(atomic_load(turn) != own)) {}
    if (get_sub_group_local_id() == 0) {
      order[own] = get_sub_group_id();
      atomic_store(turn, own + 1);
    }
  })",
                            "-cl-std=CL3.1");
  cl_mem Order = upload(Ints(4));
  setArguments(Kernel, upload(Ints(1)), Order);
  check(launch(Kernel, {64}, {64}));
  EXPECT_EQ(download<int>(Order), (Ints{3, 2, 1, 0}));
}

TEST(Version30, IsWhatALesserProfileReports) {
  inOwnProcess({"WEFT_PROFILE=minimal"}, [] {
    Rig Own;
    EXPECT_TRUE(infoText(clGetPlatformInfo, Own.Platform, CL_PLATFORM_VERSION).starts_with("OpenCL 3.0 "));
    EXPECT_EQ(newestLanguage(Own), CL_MAKE_VERSION(3, 0, 0));
    EXPECT_EQ(resultOf(Own, Versions, "-cl-std=CL3.0"), (Ints{300, 300, 0}));
    EXPECT_EQ(clBuildProgram(Own.fromSource(Versions), 0, nullptr, "-cl-std=CL3.1", nullptr, nullptr),
              CL_INVALID_BUILD_OPTIONS);
    EXPECT_EQ(clSetKernelArg(Own.kernel("kernel void k(local int *none) {}"), 0, 0, nullptr), CL_INVALID_ARG_SIZE);
  });
}

} // namespace
} // namespace weft::test
