// The platform, devices, sub-devices, contexts, queues and samplers.
#include "Rig.h"

#include <CL/cl_gl.h>

namespace weft::test {
namespace {

using PlatformTest = ApiTest;

TEST_F(PlatformTest, ReportsOpenCl31AndOpenClC20) {
  EXPECT_TRUE(infoText(clGetDeviceInfo, Device, CL_DEVICE_NAME).starts_with("Weft on "));
  EXPECT_TRUE(infoText(clGetDeviceInfo, Device, CL_DEVICE_VERSION).starts_with("OpenCL 3.1 "));
  EXPECT_TRUE(infoText(clGetDeviceInfo, Device, CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C 2.0 "));
  EXPECT_EQ(info<cl_platform_id>(clGetDeviceInfo, Device, CL_DEVICE_PLATFORM), Platform);
  EXPECT_NE(info<cl_uint>(clGetDeviceInfo, Device, CL_DEVICE_VENDOR_ID), 0x8086U);
}

TEST_F(PlatformTest, BothListsOfExtensionsAgree) {
  std::string Names;
  for (const cl_name_version &Entry :
       infoList<cl_name_version>(clGetDeviceInfo, Device, CL_DEVICE_EXTENSIONS_WITH_VERSION))
    Names += std::string(Entry.name) + ' ';
  EXPECT_EQ(Names, infoText(clGetDeviceInfo, Device, CL_DEVICE_EXTENSIONS) + ' ');
  EXPECT_NE(Names.find("cl_khr_fp64 "), std::string::npos);
  EXPECT_NE(Names.find("cl_khr_subgroups "), std::string::npos);
}

TEST_F(PlatformTest, RefusesBadQueries) {
  cl_uint Count = 7;
  EXPECT_EQ(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_GPU, 0, nullptr, &Count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(Count, 0U);
  EXPECT_EQ(clGetDeviceIDs(Platform, 0, 0, nullptr, &Count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_CPU, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceInfo(Device, CL_DEVICE_MAX_COMPUTE_UNITS, 2, &Count, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceInfo(Device, 0, sizeof Count, &Count, nullptr), CL_INVALID_VALUE);
}

TEST_F(PlatformTest, RefusesHandlesOfAnotherKind) {
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(Context)), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clRetainContext(reinterpret_cast<cl_context>(Queue)), CL_INVALID_CONTEXT);
  EXPECT_EQ(clReleaseEvent(reinterpret_cast<cl_event>(Device)), CL_INVALID_EVENT);
  EXPECT_EQ(codeOf(clCreateCommandQueue, Context, reinterpret_cast<cl_device_id>(Queue), 0), CL_INVALID_DEVICE);
}

TEST_F(PlatformTest, AbsentFeaturesGiveTheirErrors) {
  EXPECT_EQ(codeOf(clCreateFromGLBuffer, Context, 0, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(codeOf(clCreateProgramWithBuiltInKernels, Context, 1, &Device, "any"), CL_INVALID_VALUE);
  EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(Platform, "clNoSuchFunctionKHR"), nullptr);
}

TEST_F(PlatformTest, ContextChecksAndKeepsItsProperties) {
  const auto Own = reinterpret_cast<cl_context_properties>(Platform);
  const std::vector<cl_context_properties> Good{CL_CONTEXT_PLATFORM, Own, 0},
      Unknown{CL_CONTEXT_PLATFORM, Own, 0x7777, 1, 0}, Twice{CL_CONTEXT_PLATFORM, Own, CL_CONTEXT_PLATFORM, Own, 0};
  const cl_device_id Repeated[] = {Device, Device};
  cl_context Made = make(clCreateContext, Good.data(), 2, Repeated, nullptr, nullptr);
  EXPECT_EQ(infoList<cl_context_properties>(clGetContextInfo, Made, CL_CONTEXT_PROPERTIES), Good);
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, Made, CL_CONTEXT_NUM_DEVICES), 1U);
  EXPECT_EQ(codeOf(clCreateContext, Unknown.data(), 1, &Device, nullptr, nullptr), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeOf(clCreateContext, Twice.data(), 1, &Device, nullptr, nullptr), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeOf(clCreateContext, nullptr, 1, &Device, nullptr, &Made), CL_INVALID_VALUE);
}

TEST_F(PlatformTest, ContextCallbackIsToldTheCallAndTheReason) {
  std::string Message;
  const auto Notify = [](const char *Text, const void *, size_t, void *Into) {
    *static_cast<std::string *>(Into) = Text;
  };
  cl_context Listening = make(clCreateContext, nullptr, 1, &Device, +Notify, &Message);
  EXPECT_EQ(codeOf(clCreateBuffer, Listening, 0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_TRUE(Message.starts_with("clCreateBuffer returned CL_INVALID_BUFFER_SIZE: size is zero")) << Message;
}

TEST_F(PlatformTest, ContextGoesAfterItsLastObjectAndCallsBackInReverse) {
  static std::string Order;
  cl_context Own = clCreateContext(nullptr, 1, &Device, nullptr, nullptr, nullptr);
  cl_mem Buffer = clCreateBuffer(Own, 0, 4, nullptr, nullptr);
  check(clSetContextDestructorCallback(Own, [](cl_context, void *) { Order += '1'; }, nullptr));
  check(clSetContextDestructorCallback(Own, [](cl_context, void *) { Order += '2'; }, nullptr));
  check(clReleaseContext(Own));
  EXPECT_EQ(Order, "");
  EXPECT_EQ(clReleaseContext(Own), CL_INVALID_CONTEXT);
  check(clReleaseMemObject(Buffer));
  EXPECT_EQ(Order, "21");
}

TEST_F(PlatformTest, QueueChecksItsProperties) {
  const auto CodeFor = [&](std::vector<cl_queue_properties> List) {
    return codeOf(clCreateCommandQueueWithProperties, Context, Device, List.data());
  };
  EXPECT_EQ(CodeFor({CL_QUEUE_PROPERTIES, 1 << 20, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(CodeFor({CL_QUEUE_SIZE, 4096, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(CodeFor({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0}), CL_INVALID_VALUE);
  const std::vector<cl_queue_properties> Given{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue Made = make(clCreateCommandQueueWithProperties, Context, Device, Given.data());
  EXPECT_EQ(infoList<cl_queue_properties>(clGetCommandQueueInfo, Made, CL_QUEUE_PROPERTIES_ARRAY), Given);
}

TEST_F(PlatformTest, SamplerChecksAndKeepsItsModes) {
  const cl_sampler_properties Given[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  cl_sampler Made = make(clCreateSamplerWithProperties, Context, Given);
  EXPECT_EQ(info<cl_filter_mode>(clGetSamplerInfo, Made, CL_SAMPLER_FILTER_MODE), cl_filter_mode{CL_FILTER_LINEAR});
  EXPECT_EQ(info<cl_addressing_mode>(clGetSamplerInfo, Made, CL_SAMPLER_ADDRESSING_MODE),
            cl_addressing_mode{CL_ADDRESS_CLAMP});
  EXPECT_EQ(codeOf(clCreateSampler, Context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR), CL_INVALID_VALUE);
}

std::vector<cl_device_id> partition(Rig &Own, cl_device_id Whole,
                                    const std::vector<cl_device_partition_property> &How) {
  cl_uint Count = 0;
  check(clCreateSubDevices(Whole, How.data(), 0, nullptr, &Count));
  std::vector<cl_device_id> Parts(Count);
  check(clCreateSubDevices(Whole, How.data(), Count, Parts.data(), nullptr));
  for (cl_device_id Part : Parts) {
    Own.keep(Part);
    EXPECT_EQ(info<cl_device_id>(clGetDeviceInfo, Part, CL_DEVICE_PARENT_DEVICE), Whole);
    EXPECT_EQ(infoList<cl_device_partition_property>(clGetDeviceInfo, Part, CL_DEVICE_PARTITION_TYPE), How);
  }
  return Parts;
}

TEST(SubDeviceTest, RefusesBadPartitions) {
  inOwnProcess({"WEFT_THREADS=4"}, [] {
    const Rig Own;
    const auto CodeFor = [&](std::vector<cl_device_partition_property> How) {
      return clCreateSubDevices(Own.Device, How.data(), 0, nullptr, nullptr);
    };
    EXPECT_EQ(CodeFor({CL_DEVICE_PARTITION_EQUALLY, 0, 0}), CL_INVALID_VALUE);
    EXPECT_EQ(CodeFor({CL_DEVICE_PARTITION_EQUALLY, 4, 0}), CL_DEVICE_PARTITION_FAILED);
    EXPECT_EQ(CodeFor({CL_DEVICE_PARTITION_EQUALLY, 5, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
    EXPECT_EQ(CodeFor({CL_DEVICE_PARTITION_BY_COUNTS, 3, 2, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
    EXPECT_EQ(CodeFor({CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
    EXPECT_EQ(CodeFor({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 1 << 9, 0}), CL_INVALID_VALUE);
  });
}

TEST(SubDeviceTest, UsesWhatWasBuiltForItsParent) {
  inOwnProcess({"WEFT_THREADS=2"}, [] {
    Rig Own;
    const cl_device_id Devices[] = {partition(Own, Own.Device, {CL_DEVICE_PARTITION_EQUALLY, 1, 0}).at(1), Own.Device};
    EXPECT_EQ(codeOf(clCreateCommandQueue, Own.Context, Devices[0], 0), CL_INVALID_DEVICE);
    Own.Context = Own.make(clCreateContext, nullptr, 2, Devices, nullptr, nullptr);
    Own.Queue = Own.make(clCreateCommandQueue, Own.Context, Devices[0], 0);
    cl_program Program = Own.fromSource("kernel void k(global int *x) { *x = 1; }");
    check(clBuildProgram(Program, 1, &Own.Device, "", nullptr, nullptr));
    EXPECT_EQ(info<int>(clGetProgramBuildInfo, Program, Devices[0], CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
    cl_kernel Kernel = Own.make(clCreateKernel, Program, "k");
    cl_mem Out = Own.upload(std::vector{0});
    Rig::setArguments(Kernel, Out);
    check(Own.launch(Kernel, {1}));
    EXPECT_EQ(Own.download<int>(Out)[0], 1);
  });
}

TEST(SubDeviceTest, NestedSubDevicesRunKernelsSideBySide) {
  inOwnProcess({"WEFT_THREADS=7"}, [] {
    Rig Own;
    const std::vector<cl_device_id> Halves = partition(Own, Own.Device, {CL_DEVICE_PARTITION_BY_COUNTS, 2, 5, 0, 0});
    std::vector<cl_device_id> Parts = partition(Own, Halves.at(1), {CL_DEVICE_PARTITION_EQUALLY, 2, 0});
    Parts.push_back(Halves[0]);
    ASSERT_EQ(Parts.size(), 3U);
    Own.Context = Own.make(clCreateContext, nullptr, 3, Parts.data(), nullptr, nullptr);
    cl_kernel Kernel = Own.kernel("kernel void k(global int *x) { atomic_inc(x + get_global_id(0)); }");
    cl_mem Counts = Own.upload(std::vector<int>(50000));
    Rig::setArguments(Kernel, Counts);
    std::vector<cl_command_queue> Queues;
    for (cl_device_id Part : Parts) {
      EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, Part, CL_DEVICE_MAX_COMPUTE_UNITS), 2U);
      Queues.push_back(Own.Queue = Own.make(clCreateCommandQueue, Own.Context, Part, 0));
      for (int Round = 0; Round < 20; ++Round)
        check(Own.launch(Kernel, {50000}));
    }
    for (cl_command_queue Each : Queues)
      check(clFinish(Each));
    EXPECT_EQ(Own.download<int>(Counts), std::vector(50000, 60));
  });
}

} // namespace
} // namespace weft::test
