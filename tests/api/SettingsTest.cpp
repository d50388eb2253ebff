// The settings that change what the device is, or that show what it does.
#include "Rig.h"

#include "weft/api/Extensions.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <map>

namespace weft::test {
namespace {

cl_int buildCode(Rig &Own, const std::string &Source) {
  return clBuildProgram(Own.fromSource(Source), 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr);
}

TEST(SettingsTest, GpuProfileEnforcesAGpusLimits) {
  inOwnProcess({"WEFT_PROFILE=gpu"}, [] {
    Rig Own;
    cl_uint Count = 0;
    check(clGetDeviceIDs(Own.Platform, CL_DEVICE_TYPE_GPU, 0, nullptr, &Count));
    EXPECT_EQ(clGetDeviceIDs(Own.Platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &Count), CL_DEVICE_NOT_FOUND);
    EXPECT_TRUE(infoText(clGetDeviceInfo, Own.Device, CL_DEVICE_NAME).starts_with("Weft"));
    cl_kernel Kernel =
        Own.kernel("kernel void k(global uint *x, constant int *c, local int *t) { *x = sub_group_reduce_add(1); }",
                   "-cl-std=CL3.0");
    cl_mem Out = Own.upload(std::vector{0});
    Rig::setArguments(Kernel, Out, Out, LocalBytes{48 << 10});
    check(Own.launch(Kernel, {1024}, {1024}));
    EXPECT_EQ(Own.download<int>(Out)[0], 32);
    EXPECT_EQ(Own.launch(Kernel, {64, 32}, {64, 32}), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(Own.launch(Kernel, {1, 1, 128}, {1, 1, 128}), CL_INVALID_WORK_ITEM_SIZE);
    Rig::setArguments(Kernel, Out, Out, LocalBytes{64 << 10});
    EXPECT_EQ(Own.launch(Kernel, {1}), CL_OUT_OF_RESOURCES);
    Rig::setArguments(Kernel, Out, Own.upload(std::vector<int>(1 << 15)), LocalBytes{4});
    EXPECT_EQ(Own.launch(Kernel, {1}), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(clSVMAlloc(Own.Context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0), nullptr);
  });
}

TEST(SettingsTest, MinimalProfileHasNothingOptional) {
  inOwnProcess({"WEFT_PROFILE=minimal"}, [] {
    Rig Own;
    EXPECT_EQ(buildCode(Own, "kernel void k(global double *x) { *x = 1; }"), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(buildCode(Own, "kernel void k(global int *x) { *x = work_group_reduce_add(1); }"),
              CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(codeOf(clCreateSampler, Own.Context, CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_LINEAR), CL_INVALID_OPERATION);
    EXPECT_EQ(codeOf(clCreateCommandQueue, Own.Context, Own.Device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
              CL_INVALID_QUEUE_PROPERTIES);
    EXPECT_EQ(clSVMAlloc(Own.Context, 0, 4, 0), nullptr);
    EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(Own.Platform, "clHostMemAllocINTEL"), nullptr);
    cl_kernel Kernel = Own.kernel("kernel void k(global int *x) { atomic_add(x, get_local_size(0)); }");
    cl_mem Sum = Own.upload(std::vector{0});
    Rig::setArguments(Kernel, Sum);
    check(Own.launch(Kernel, {100}));
    EXPECT_EQ(Own.download<int>(Sum)[0], 100);
  });
}

TEST(SettingsTest, UnusableProfileLeavesNoDevice) {
  const auto FindsNone = [] {
    cl_platform_id Platform = nullptr;
    cl_uint Count = 0;
    check(clGetPlatformIDs(1, &Platform, nullptr));
    EXPECT_EQ(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count), CL_DEVICE_NOT_FOUND);
  };
  inOwnProcess({"WEFT_PROFILE=nonesuch"}, FindsNone, "the profile nonesuch cannot be used");
}

TEST(SettingsTest, SeveralDevicesBuildApartAndShareBuffers) {
  inOwnProcess({"WEFT_DEVICES=3"}, [] {
    Rig Own;
    Own.Context = Own.make(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr);
    const auto Devices = infoList<cl_device_id>(clGetContextInfo, Own.Context, CL_CONTEXT_DEVICES);
    ASSERT_EQ(Devices.size(), 3U);
    cl_program Program = Own.fromSource("kernel void k(global int *x) { *x = 10 * *x + DIGIT; }");
    check(clBuildProgram(Program, 1, Devices.data(), "-DDIGIT=1", nullptr, nullptr));
    check(clBuildProgram(Program, 1, &Devices[2], "-DDIGIT=3", nullptr, nullptr));
    cl_kernel Kernel = Own.make(clCreateKernel, Program, "k");
    cl_mem Number = Own.upload(std::vector{0});
    Rig::setArguments(Kernel, Number);
    for (cl_device_id Each : Devices) {
      Own.Queue = Own.make(clCreateCommandQueue, Own.Context, Each, 0);
      EXPECT_EQ(Own.launch(Kernel, {1}), Each == Devices[1] ? CL_INVALID_PROGRAM_EXECUTABLE : CL_SUCCESS);
      check(clFinish(Own.Queue));
    }
    EXPECT_EQ(Own.download<int>(Number)[0], 13);
  });
}

TEST(SettingsTest, SyclChangesTheIdsButNotTheNames) {
  inOwnProcess({"WEFT_SYCL=1"}, [] {
    const Rig Own;
    EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, Own.Device, CL_DEVICE_VENDOR_ID), 0x8086U);
    EXPECT_TRUE(infoText(clGetDeviceInfo, Own.Device, CL_DRIVER_VERSION).starts_with("2025."));
    EXPECT_TRUE(infoText(clGetDeviceInfo, Own.Device, CL_DEVICE_NAME).starts_with("Weft"));
  });
}

TEST(SettingsTest, LogNamesTheFailedCall) {
  inOwnProcess(
      {"WEFT_LOG=1"}, [] { clEnqueueMarker(Rig().Queue, nullptr); },
      "weft: clEnqueueMarker returned CL_INVALID_VALUE: event is null");
}

TEST(SettingsTest, LogNamesTheRefusedQuery) {
  const auto Ask = [] {
    const Rig Own;
    char Byte = 0;
    clGetDeviceInfo(Own.Device, CL_DEVICE_WARP_SIZE_NV, 0, nullptr, nullptr);
    clGetContextInfo(Own.Context, CL_CONTEXT_DEVICES, 1, &Byte, nullptr);
    clGetDeviceInfo(Own.Device, 0xabcde, 0, nullptr, nullptr);
  };
  inOwnProcess({"WEFT_LOG=1"}, Ask, "CL_DEVICE_WARP_SIZE_NV .0x4003.\n.*too small.*CL_CONTEXT_DEVICES.*is 0xABCDE\n");
}

TEST(SettingsTest, BuildOptionsFollowTheProgramsOwn) {
  inOwnProcess({"WEFT_BUILD_OPTIONS=-cl-std=CL3.0 -DADDED=4"}, [] {
    Rig Own;
    const std::string Source = "kernel void k(global int *x) { *x = __OPENCL_C_VERSION__ + OWN + ADDED; }";
    const char *Options = "-cl-std=CL1.2 -DOWN=20";
    cl_program Object = Own.fromSource(Source);
    check(clCompileProgram(Object, 0, nullptr, Options, 0, nullptr, nullptr, nullptr, nullptr));
    EXPECT_EQ(infoText(clGetProgramBuildInfo, Object, Own.Device, CL_PROGRAM_BUILD_OPTIONS), Options);
    cl_program Linked = Own.make(clLinkProgram, Own.Context, 0, nullptr, "", 1, &Object, nullptr, nullptr);
    for (cl_kernel Kernel : {Own.kernel(Source, Options), Own.make(clCreateKernel, Linked, "k")}) {
      cl_mem Out = Own.upload(std::vector{0});
      Rig::setArguments(Kernel, Out);
      check(Own.launch(Kernel, {1}));
      EXPECT_EQ(Own.download<int>(Out)[0], 324);
    }
  });
}

void launchThrice() {
  Rig Own;
  cl_kernel Kernel = Own.kernel("kernel void k(global int *x) { *x = 1; }", "-DQUOTED=\"a b\"");
  cl_mem Out = Own.upload(std::vector{0});
  Rig::setArguments(Kernel, Out);
  for (int Round = 0; Round < 3; ++Round)
    check(Own.launch(Kernel, {1}));
  Own.download<int>(Out);
}

TEST(SettingsTest, StatisticsCountEachKernelsLaunches) {
  inOwnProcess({"WEFT_STATS=1"}, launchThrice, "kernel\nweft: +[0-9.]+ +3 .* k\n");
}

TEST(SettingsTest, TwoProcessesWriteOneValidTrace) {
  const std::string Path = "two processes.trace.json";
  inOwnProcess({"WEFT_TRACE=" + Path}, [&] {
    std::ofstream(Path) << "an earlier file";
    launchThrice();
  });
  inOwnProcess({"WEFT_TRACE=" + Path}, launchThrice);
  std::map<std::string, int> Counts;
  for (const nlohmann::json &Entry : nlohmann::json::parse(std::ifstream(Path)))
    ++Counts[Entry.at("name")];
  std::filesystem::remove(Path);
  EXPECT_EQ(Counts["k"], 6);
  EXPECT_EQ(Counts["build program"], 2);
  EXPECT_EQ(Counts["read buffer"], 2);
}

TEST(SettingsTest, TraceSlicesOfOneTrackNest) {
  const std::string Path = "overlapping.trace.json";
  constexpr int Launches = 12;
  inOwnProcess({"WEFT_TRACE=" + Path, "WEFT_THREADS=4"}, [] {
    Rig Own;
    Own.Queue = Own.newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel Kernel = Own.kernel("kernel void k(volatile global int *x) { while (++*x < 5000000) {} }");
    for (int Round = 0; Round < Launches; ++Round) {
      Rig::setArguments(Kernel, Own.upload(std::vector{0}));
      check(Own.launch(Kernel, {1}));
    }
    check(clFinish(Own.Queue));
  });
  std::map<uint64_t, std::map<double, double>> Tracks;
  for (const nlohmann::json &Entry : nlohmann::json::parse(std::ifstream(Path)))
    if (Entry.at("name") == "k")
      Tracks[Entry.at("tid")][Entry.at("ts")] = Entry.at("dur");
  std::filesystem::remove(Path);
  int Count = 0;
  for (const auto &[Track, Slices] : Tracks)
    for (double FreeFrom = 0; const auto &[Start, Duration] : Slices) {
      EXPECT_GE(Start, FreeFrom);
      FreeFrom = Start + Duration;
      ++Count;
    }
  EXPECT_EQ(Count, Launches);
}

TEST(SettingsTest, KernelTimeoutEndsTheProcessAndNamesTheLaunch) {
  const auto Hang = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel("kernel void k(volatile global int *x) { while (*x == 0) {} }");
    Rig::setArguments(Kernel, Own.upload(std::vector{0}));
    check(Own.launch(Kernel, {1, 1}, {1, 1}));
    clFinish(Own.Queue);
  };
  inOwnProcess({"WEFT_KERNEL_TIMEOUT=1"}, Hang,
               "the kernel k .global size 1 x 1, local size 1 x 1. has run for more than 1 s", 124);
}

TEST(SettingsTest, ReadOnlyCheckCoversSvmAndImmutableBuffers) {
  const auto WriteToBoth = [] {
    Rig Own;
    cl_kernel Kernel =
        Own.kernel("kernel void k(const global int *fixed, global int *svm) {\n*(global int *)fixed = 1;\n*svm = 1; }");
    cl_mem Fixed = Own.upload(std::vector{7}, CL_MEM_IMMUTABLE_EXT);
    auto *Svm = static_cast<int *>(clSVMAlloc(Own.Context, CL_MEM_READ_ONLY | CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0));
    *Svm = 8;
    Rig::setArguments(Kernel, Fixed);
    check(clSetKernelArgSVMPointer(Kernel, 1, Svm));
    check(Own.launch(Kernel, {1}));
    EXPECT_EQ(Own.download<int>(Fixed)[0], 7);
    EXPECT_EQ(*Svm, 8);
  };
  inOwnProcess({"WEFT_CHECK=read-only"}, WriteToBoth, "the checks found 2 errors");
}

} // namespace
} // namespace weft::test
