// C++ for OpenCL, the kernel clock, and the versions that the device reports.
#include "Rig.h"

#include <algorithm>
#include <atomic>

namespace weft::test {
namespace {

using Ints = std::vector<int>;
using LanguageTest = ApiTest;

TEST_F(LanguageTest, CxxHasTemplatesAndLambdas) {
  for (const auto &[Standard, Version] : {std::pair{"CLC++", 100}, {"CLC++2021", 202100}}) {
    cl_kernel Kernel = kernel(R"(
      template <int N, class F> void repeat(F body) { for (int i = 0; i < N; ++i) body(i); }
      kernel void k(global int *out) {
        repeat<2>([&](int i) { out[i] = max(i + 5, 6); });
        out[2] = __OPENCL_CPP_VERSION__;
      })",
                              std::string("-cl-std=") + Standard);
    cl_mem Out = upload(Ints(3));
    setArguments(Kernel, Out);
    check(launch(Kernel, {1}));
    EXPECT_EQ(download<int>(Out), (Ints{6, 6, Version}));
  }
}

TEST_F(LanguageTest, StaticVariableIsConstructedOnceWhileOthersWait) {
  cl_kernel Kernel = kernel(R"(
    int slowly(global int *calls) {
      for (int round = 0; round < 100000; ++round)
        atomic_inc(calls);
      return 7;
    }
    int once(global int *calls) { static int value = slowly(calls); return value; }
    kernel void k(global int *calls, global int *out) { out[get_global_id(0)] = once(calls); })",
                            "-cl-std=CLC++2021");
  cl_mem Calls = upload(Ints(1)), Out = upload(Ints(4096));
  setArguments(Kernel, Calls, Out);
  check(launch(Kernel, {4096}, {64}));
  EXPECT_EQ(download<int>(Calls), Ints{100000});
  EXPECT_EQ(download<int>(Out), Ints(4096, 7));
}

TEST_F(LanguageTest, ProgramScopeObjectsAreConstructedInOrderAndDestroyedInReverse) {
  const char *Source = R"(
    global int made = 9;
    global int *global destroyed;
    struct Noted {
      Noted(int digit) : digit(digit) { made = made * 10 + digit; }
      ~Noted() { *destroyed = *destroyed * 10 + digit; }
      int digit;
    };
    Noted first(1), pair[2] = {2, 3};
    static Noted last(4);
    void reach() { static Noted late(5); }
    void skip() { static Noted never(6); }
    kernel void k(global int *out) {
      reach();
      if (!out) skip();
      out[0] = made;
      destroyed = out + 1;
    })";
  cl_program Program = clCreateProgramWithSource(Context, 1, &Source, nullptr, nullptr);
  ASSERT_EQ(clBuildProgram(Program, 0, nullptr, "-cl-std=CLC++2021", nullptr, nullptr), CL_SUCCESS)
      << buildLog(Program);
  EXPECT_TRUE(info<cl_bool>(clGetProgramInfo, Program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
  EXPECT_TRUE(info<cl_bool>(clGetProgramInfo, Program, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT));
  EXPECT_EQ(infoText(clGetProgramInfo, Program, CL_PROGRAM_KERNEL_NAMES), "k");
  std::atomic<bool> Gone = false;
  check(clSetProgramReleaseCallback(
      Program, [](cl_program, void *Flag) { *static_cast<std::atomic<bool> *>(Flag) = true; }, &Gone));

  Ints Out(2);
  cl_kernel Kernel = clCreateKernel(Program, "k", nullptr);
  check(clSetKernelArgSVMPointer(Kernel, 0, Out.data()));
  check(launch(Kernel, {1}));
  check(launch(Kernel, {1}));
  check(clReleaseKernel(Kernel));
  check(clReleaseProgram(Program));
  check(clFinish(Queue));
  EXPECT_TRUE(Gone);
  EXPECT_EQ(Out, (Ints{912345, 54321}));
}

TEST_F(LanguageTest, KernelClockIsTheProfilingClock) {
  Queue = newQueue(CL_QUEUE_PROFILING_ENABLE);
  cl_kernel Kernel = kernel(R"(kernel void k(global ulong *out) {
    out[0] = clock_read_device();
    out[1] = as_ulong(clock_read_hilo_work_group());
    out[2] = clock_read_sub_group();
  })");
  cl_mem Out = upload(std::vector<cl_ulong>(3));
  setArguments(Kernel, Out);
  cl_event Done = nullptr;
  check(clEnqueueTask(Queue, Kernel, 0, nullptr, &Done));
  std::vector<cl_ulong> Times = download<cl_ulong>(Out);
  Times.insert(Times.begin(), info<cl_ulong>(clGetEventProfilingInfo, keep(Done), CL_PROFILING_COMMAND_START));
  Times.push_back(info<cl_ulong>(clGetEventProfilingInfo, Done, CL_PROFILING_COMMAND_END));
  EXPECT_TRUE(std::ranges::is_sorted(Times));
}

TEST_F(LanguageTest, DeviceHasVersion2ButProgramsGet12UnlessTheyAsk) {
  EXPECT_EQ(infoText(clGetDeviceInfo, Device, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 2.0 Weft");
  build("kernel void k(global int *out) { int pipe[__OPENCL_C_VERSION__ == 120 ? 1 : -1]; }");
}

TEST(MinimalProfile, TakesEachFeatureAway) {
  inOwnProcess({"WEFT_PROFILE=minimal"}, [] {
    Rig Host;
    EXPECT_EQ(infoText(clGetDeviceInfo, Host.Device, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 1.2 Weft");
    EXPECT_EQ(codeOf(clCreatePipe, Host.Context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
    EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(Host.Platform, "clCreateCommandBufferKHR"), nullptr);
    const auto QueueCode = [&](cl_queue_properties Name, cl_queue_properties Value) {
      const cl_queue_properties Properties[] = {Name, Value, 0};
      return codeOf(clCreateCommandQueueWithProperties, Host.Context, Host.Device, Properties);
    };
    EXPECT_EQ(QueueCode(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
              CL_INVALID_QUEUE_PROPERTIES);
    EXPECT_EQ(QueueCode(CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR), CL_INVALID_VALUE);
    const auto BuildCode = [&](const std::string &Body, const char *Options) {
      return clBuildProgram(Host.fromSource("kernel void k" + Body), 0, nullptr, Options, nullptr, nullptr);
    };
    EXPECT_EQ(BuildCode("() {}", "-cl-std=CLC++"), CL_INVALID_BUILD_OPTIONS);
    EXPECT_EQ(BuildCode("() { clock_read_device(); }", ""), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(BuildCode("() { get_default_queue(); }", "-cl-std=CL2.0"), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(BuildCode("(pipe int p) { get_pipe_max_packets(p); }", "-cl-std=CL2.0"), CL_BUILD_PROGRAM_FAILURE);
  });
}

} // namespace
} // namespace weft::test
