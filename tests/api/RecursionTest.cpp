// How deep recursion goes, and what happens past that.
#include "Rig.h"

namespace weft::test {
namespace {

constexpr char Countdown[] = R"(
  int levels(int n) { int own[WORDS]; own[n % WORDS] = 1; return n == 1 ? 1 : levels(n - 1) + own[n % WORDS]; }
  kernel void k(global int *x) { x += get_global_id(0); *x = levels(*x); })";

/// Runs work-items of which the second goes that deep.
cl_int descend(Rig &Own, cl_kernel Kernel, int Depth) {
  const std::vector Depths = {3, Depth, 1, 20, 7};
  cl_mem Numbers = Own.upload(Depths);
  Rig::setArguments(Kernel, Numbers);
  check(Own.launch(Kernel, {Depths.size()}));
  const cl_int Code = clFinish(Own.Queue);
  if (Code == CL_SUCCESS)
    EXPECT_EQ(Own.download<int>(Numbers), Depths);
  return Code;
}

class RecursionAtWidth : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, RecursionAtWidth, testing::Values("1", "4", "16"));

TEST_P(RecursionAtWidth, FailsOnePastTheDepth) {
  inOwnProcess(
      {"WEFT_VECTOR_WIDTH=" + GetParam(), "WEFT_LOG=1"},
      [] {
        Rig Own;
        cl_kernel Kernel = Own.kernel(Countdown, "-DWORDS=2");
        EXPECT_EQ(descend(Own, Kernel, 4097), CL_OUT_OF_RESOURCES);
        EXPECT_EQ(descend(Own, Kernel, 4096), CL_SUCCESS);
      },
      "in the kernel k, the recursion of 'levels' is more than 4096 calls deep");
}

using RecursionTest = ApiTest;

TEST_F(RecursionTest, LargeFramesGetAsManyLevelsAsFit) {
  cl_kernel Kernel = kernel(Countdown, "-DWORDS=10000");
  EXPECT_EQ(descend(*this, Kernel, 104), CL_SUCCESS);
  EXPECT_EQ(descend(*this, Kernel, 105), CL_OUT_OF_RESOURCES);
}

TEST_F(RecursionTest, EndlessTailCallsFail) {
  cl_kernel Kernel = kernel("void pong(int n); void ping(int n) { if (n) pong(n); } void pong(int n) { ping(n); }"
                            "kernel void k(global int *x) { ping(x[get_global_id(0)] | 1); }");
  EXPECT_EQ(descend(*this, Kernel, 1), CL_OUT_OF_RESOURCES);
}

TEST_F(RecursionTest, AKernelMayCallItself) {
  cl_kernel Kernel = kernel("kernel void k(global int *x) { x += get_global_id(0); if (*x) { --*x; "
                            "k(x - get_global_id(0)); ++*x; } }");
  EXPECT_EQ(descend(*this, Kernel, 100), CL_SUCCESS);
}

TEST_F(RecursionTest, SmallFramesKeepTheGroupSize) {
  EXPECT_EQ(info<size_t>(clGetKernelWorkGroupInfo, kernel(Countdown, "-DWORDS=8"), Device, CL_KERNEL_WORK_GROUP_SIZE),
            info<size_t>(clGetDeviceInfo, Device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
}

} // namespace
} // namespace weft::test
