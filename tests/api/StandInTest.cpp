// What a profile makes Weft do as a GPU would, and the failures that can be forced.
#include "Rig.h"

#include <numeric>

namespace weft::test {
namespace {

constexpr char Sample[] = "WEFT_PROFILE=" PROFILE_SAMPLES "/version-2.json";

cl_int buildCode(Rig &Own, const std::string &Source, const char *Options = "") {
  return clBuildProgram(Own.fromSource(Source), 0, nullptr, Options, nullptr, nullptr);
}

std::vector<int> resultsOf(Rig &Own, const std::string &Body, size_t Items = 1) {
  cl_kernel Kernel = Own.kernel("kernel void k(global int *out) { int l = get_local_id(0);\n" + Body + "\n}");
  cl_mem Out = Own.upload(std::vector<int>(Items));
  Rig::setArguments(Kernel, Out);
  check(Own.launch(Kernel, {Items}, {Items}));
  return Own.download<int>(Out);
}

TEST(StandInTest, TheHostSeesTheDevicesMemoryOnlyThroughAMap) {
  inOwnProcess({"WEFT_PROFILE=gpu"}, [] {
    Rig Own;
    int Lent = 1;
    cl_mem Buffer = Own.make(clCreateBuffer, Own.Context, CL_MEM_USE_HOST_PTR, sizeof Lent, &Lent);
    cl_kernel Kernel = Own.kernel("kernel void k(global int *x) { *x *= 2; }");
    Rig::setArguments(Kernel, Buffer);
    const auto Map = [&](cl_map_flags Flags) {
      EXPECT_EQ(clEnqueueMapBuffer(Own.Queue, Buffer, CL_TRUE, Flags, 0, sizeof Lent, 0, nullptr, nullptr, nullptr),
                &Lent);
    };
    const auto Unmap = [&] { check(clEnqueueUnmapMemObject(Own.Queue, Buffer, &Lent, 0, nullptr, nullptr)); };
    check(Own.launch(Kernel, {1}));
    check(clFinish(Own.Queue));
    EXPECT_EQ(Lent, 1);
    Map(CL_MAP_READ);
    EXPECT_EQ(std::exchange(Lent, 5), 2);
    Unmap();
    EXPECT_EQ(Own.download<int>(Buffer)[0], 2);
    Map(CL_MAP_WRITE);
    Lent = 7;
    Map(CL_MAP_WRITE);
    EXPECT_EQ(Own.download<int>(Buffer)[0], 2);
    Unmap();
    Unmap();
    EXPECT_EQ(Own.download<int>(Buffer)[0], 7);
  });
}

TEST(StandInTest, AllocationsTogetherFitTheDevice) {
  inOwnProcess({Sample}, [] {
    Rig Own;
    constexpr size_t Part = 400 << 10;
    cl_mem First = clCreateBuffer(Own.Context, 0, Part, nullptr, nullptr);
    Own.make(clCreateBuffer, Own.Context, 0, Part, nullptr);
    EXPECT_EQ(codeOf(clCreateBuffer, Own.Context, 0, Part, nullptr), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    EXPECT_EQ(clSVMAlloc(Own.Context, 0, Part, 0), nullptr);
    check(clReleaseMemObject(First));
    Own.make(clCreateBuffer, Own.Context, 0, Part, nullptr);
  });
}

TEST(StandInTest, WarpsStayInStep) {
  for (const char *When : {"WEFT_SPECIALIZE=never", "WEFT_SPECIALIZE=always"})
    inOwnProcess({"WEFT_PROFILE=gpu", When}, [] {
      Rig Own;
      std::vector<int> Counts(32);
      std::iota(Counts.begin(), Counts.end(), 1);
      EXPECT_EQ(resultsOf(Own,
                          "local int t[64]; t[l] = 0; t[32 + l] = 1; for (int s = 1; s < 32; s *= 2) t[32 + l] += t[32 "
                          "+ l - s]; out[l] = t[32 + l];",
                          32),
                Counts);
      EXPECT_EQ(resultsOf(Own, "local int t[16]; if (l >= 16) t[l - 16] = l; if (l < 16) out[l] = t[l];", 32)[3], 19);
      EXPECT_EQ(resultsOf(Own,
                          "local int t[64]; t[l] = l; barrier(CLK_LOCAL_MEM_FENCE); for (int s = 32; s > 0; s /= 2) if "
                          "(l < s) t[l] += t[l + s]; out[l] = t[l];",
                          64)[0],
                2016);
    });
}

TEST(StandInTest, TheCompilerHasTheDevicesHabits) {
  inOwnProcess({Sample}, [] {
    Rig Own;
    EXPECT_EQ(
        resultsOf(Own,
                  "*out = __OPENCL_C_VERSION__ + __SAMPLE__ + work_group_reduce_add(10);\n"
                  "#if defined(__SPIR__) || defined(__opencl_c_work_group_collective_functions)\n#error\n#endif")[0],
        317);
    EXPECT_EQ(resultsOf(Own, "#ifdef __SAMPLE__\nasm(\"mov.u32 %0, 1;\" : \"=r\"(*out));\n#else\n*out = 2;\n#endif")[0],
              2);
    const std::string Plain = "kernel void k(global int *x) { *x = 1; }";
    EXPECT_EQ(buildCode(Own, Plain, "-sample-registers=32"), CL_SUCCESS);
    EXPECT_EQ(buildCode(Own, Plain, "-O2"), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(buildCode(Own, "constant int t[300] = {1}; kernel void k(global int *x) { *x = t[*x]; }"),
              CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(info<size_t>(clGetKernelWorkGroupInfo, Own.kernel(Plain), Own.Device, CL_KERNEL_WORK_GROUP_SIZE), 128U);
    EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, Own.Device, CL_DEVICE_WARP_SIZE_NV), 32U);
    EXPECT_EQ(infoText(clGetDeviceInfo, Own.Device, CL_DEVICE_VENDOR), "Weft");
  });
}

TEST(StandInTest, TheVendorIsReportedOnRequest) {
  inOwnProcess({Sample, "WEFT_AS_VENDOR=1"}, [] {
    const Rig Own;
    EXPECT_EQ(infoText(clGetDeviceInfo, Own.Device, CL_DEVICE_VENDOR), "Sample Devices");
    EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, Own.Device, CL_DEVICE_VENDOR_ID), 4660U);
  });
}

TEST(StandInTest, TheNthCallFails) {
  inOwnProcess({"WEFT_FAIL=allocation=2+,build=1,launch=2,execution=2"}, [] {
    Rig Own;
    cl_mem Count = Own.upload(std::vector{0});
    for (int Again = 0; Again < 2; ++Again)
      EXPECT_EQ(codeOf(clCreateBuffer, Own.Context, 0, 4, nullptr), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    const std::string Source = "kernel void k(global int *x) { ++*x; }";
    EXPECT_EQ(buildCode(Own, Source), CL_BUILD_PROGRAM_FAILURE);
    cl_kernel Kernel = Own.kernel(Source);
    Rig::setArguments(Kernel, Count);
    check(Own.launch(Kernel, {1}));
    EXPECT_EQ(Own.launch(Kernel, {1}), CL_OUT_OF_RESOURCES);
    check(Own.launch(Kernel, {1}));
    EXPECT_EQ(clFinish(Own.Queue), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(Own.download<int>(Count)[0], 1);
  });
}

} // namespace
} // namespace weft::test
