#include "Rig.h"

#include <fstream>
#include <iterator>

namespace weft::test {
namespace {

using Ints = std::vector<int>;

constexpr cl_command_queue_properties OnDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

class DeviceEnqueueTest : public ApiTest {
protected:
  cl_command_queue newDeviceQueue(cl_command_queue_properties Bits, cl_uint Bytes = 1 << 20) {
    const cl_queue_properties Properties[] = {CL_QUEUE_PROPERTIES, OnDevice | Bits, CL_QUEUE_SIZE, Bytes, 0};
    return make(clCreateCommandQueueWithProperties, Context, Device, Properties);
  }

  /// Runs a body as one work-item, with the queue q. Gives what it and its descendants leave in out.
  Ints run(const std::string &Body, size_t Count, const std::string &Options = "", const std::string &Before = "") {
    cl_kernel Kernel = kernel("#define ENQUEUE(...) enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, __VA_ARGS__)\n" +
                                  Before + "kernel void k(global int *out, queue_t q) {" + Body + "}",
                              "-cl-std=CL2.0 " + Options);
    cl_mem Out = upload(Ints(Count));
    setArguments(Kernel, Out, Small);
    cl_event Done = nullptr;
    check(clEnqueueTask(Queue, Kernel, 0, nullptr, &Done));
    Ints Result = download<int>(Out);
    Status = info<cl_int>(clGetEventInfo, keep(Done), CL_EVENT_COMMAND_EXECUTION_STATUS);
    return Result;
  }

  cl_command_queue Small = newDeviceQueue(0, 16 << 10);
  cl_int Status = CL_QUEUED;
};

TEST_F(DeviceEnqueueTest, ChildHasItsRangeCapturesAndLocalMemory) {
  EXPECT_EQ(run(R"(
    int base = 100;
    ENQUEUE(ndrange_1D(1, 6, 3), ^(local void *memory) {
      local int *shared = memory;
      shared[get_local_id(0)] = base + get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = shared[2 - get_local_id(0)];
    }, 12u);
    base = 0;)",
                7),
            (Ints{0, 103, 102, 101, 106, 105, 104}));
}

TEST_F(DeviceEnqueueTest, ParentAndChildWaitForEachOther) {
  EXPECT_EQ(run(R"(
    volatile global int *turn = out;
    enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[1] = *turn; });
    ENQUEUE(ndrange_1D(1), ^{ *turn = 1; while (*turn != 2) {} *turn = 3; });
    while (*turn != 1) {}
    *turn = 2;
    while (*turn != 3) {}
    *turn = 4;)",
                2),
            (Ints{4, 4}));
}

TEST_F(DeviceEnqueueTest, ChildrenWaitForLaterOnes) {
  EXPECT_EQ(run(R"(
    for (int i = 0; i < 6; ++i)
      enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
        while (atomic_cmpxchg(out, 5 - i, 6 - i) != 5 - i) {}
      });)",
                1),
            Ints{6});
}

TEST_F(DeviceEnqueueTest, KernelsEnqueueThemselvesToAnyDepth) {
  newDeviceQueue(CL_QUEUE_ON_DEVICE_DEFAULT);
  EXPECT_EQ(run("chain(out, 20000); tree(out + 1, 9);", 2, "", R"(
    void chain(global int *count, int left) {
      if (++*count, left > 1)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ chain(count, left - 1); });
    }
    void tree(global int *leaves, int depth) {
      if (depth == 0)
        atomic_inc(leaves);
      else
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), ^{ tree(leaves, depth - 1); });
    })"),
            (Ints{20000, 512}));
}

TEST(DeviceEnqueue, KernelTimeoutEndsAnEndlessChain) {
  const auto Hang = [] {
    Rig Own;
    const cl_queue_properties Properties[] = {CL_QUEUE_PROPERTIES, OnDevice, 0};
    cl_kernel Kernel = Own.kernel(R"(
      void again(queue_t q) { enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ again(q); }); }
      kernel void k(queue_t q) { again(q); })",
                                  "-cl-std=CL2.0");
    Rig::setArguments(Kernel, Own.make(clCreateCommandQueueWithProperties, Own.Context, Own.Device, Properties));
    check(Own.launch(Kernel, {1}));
    clFinish(Own.Queue);
  };
  inOwnProcess({"WEFT_KERNEL_TIMEOUT=1"}, Hang, "what the kernel k enqueued has run for more than 1 s", 124);
}

TEST_F(DeviceEnqueueTest, EventCompletesAfterTheGrandchildren) {
  EXPECT_EQ(run(R"(
    clk_event_t gate = create_user_event(), first, marker;
    ENQUEUE(ndrange_1D(1), 1, &gate, &first, ^{ *out = *out * 10 + 2; ENQUEUE(ndrange_1D(1), ^{ *out = *out * 10 + 3; }); });
    enqueue_marker(q, 1, &first, &marker);
    ENQUEUE(ndrange_1D(1), 1, &marker, NULL, ^{ *out = *out * 10 + 4; });
    ENQUEUE(ndrange_1D(1), ^{ *out = 1; set_user_event_status(gate, CL_COMPLETE); release_event(gate); });
    release_event(first);
    out[1] = is_valid_event(marker) + 2 * is_valid_event(first) + 4 * is_valid_event(CLK_NULL_EVENT);
    release_event(marker);)",
                2),
            (Ints{1234, 1}));
  EXPECT_EQ(Status, CL_COMPLETE);
}

TEST_F(DeviceEnqueueTest, FailedOrForgottenUserEventFailsTheLaunch) {
  for (const std::string Ending : {"set_user_event_status(gate, -1);", ""}) {
    EXPECT_EQ(
        run("clk_event_t gate = create_user_event(); ENQUEUE(ndrange_1D(1), 1, &gate, NULL, ^{ *out = 1; });" + Ending,
            1),
        Ints{0});
    EXPECT_LT(Status, CL_COMPLETE);
  }
}

TEST_F(DeviceEnqueueTest, RefusalsAreDetailedOnlyForDebugging) {
  const std::string Body = R"(
    void (^nothing)(void) = ^{};
    clk_event_t none = CLK_NULL_EVENT;
    out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), nothing);
    out[1] = ENQUEUE(ndrange_1D(1 << 20, get_kernel_work_group_size(nothing) + 1), nothing);
    out[2] = ENQUEUE(ndrange_1D(1), 1, &none, NULL, nothing);
    out[3] = ENQUEUE(ndrange_1D(1), ^(local void *memory) {}, 0u);
    while ((out[4] = ENQUEUE(ndrange_1D(1), nothing)) == CLK_SUCCESS) {}
    out[5] = get_default_queue() == CLK_NULL_QUEUE;)";
  EXPECT_EQ(run(Body, 6), (Ints{-101, -101, -101, -101, -101, 1}));
  EXPECT_EQ(run(Body, 6, "-g"), (Ints{-102, -160, -57, -51, -161, 1}));
}

TEST_F(DeviceEnqueueTest, ThereIsOneDefaultQueueAndTheHostCannotUseIt) {
  const auto Default = [&] { return info<cl_command_queue>(clGetCommandQueueInfo, Queue, CL_QUEUE_DEVICE_DEFAULT); };
  EXPECT_EQ(Default(), nullptr);
  cl_command_queue First = newDeviceQueue(CL_QUEUE_ON_DEVICE_DEFAULT);
  EXPECT_EQ(newDeviceQueue(CL_QUEUE_ON_DEVICE_DEFAULT), First);
  EXPECT_EQ(Default(), First);
  check(clSetDefaultDeviceCommandQueue(Context, Device, Small));
  EXPECT_EQ(Default(), Small);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(Context, Device, Queue), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clFinish(Small), CL_INVALID_COMMAND_QUEUE);
}

TEST_F(DeviceEnqueueTest, BlocksAreNotAmongTheProgramsKernels) {
  cl_program Program = build("kernel void k(queue_t q) { enqueue_kernel(q, 0, ndrange_1D(1), ^{}); }", "-cl-std=CL3.0");
  EXPECT_EQ(infoText(clGetProgramInfo, Program, CL_PROGRAM_KERNEL_NAMES), "k");
  EXPECT_EQ(codeOf(clCreateKernel, Program, "weft.block.0"), CL_INVALID_KERNEL_NAME);
}

TEST_F(DeviceEnqueueTest, StoredBinaryStillRuns) {
  std::ifstream File(WEFT_SAMPLES "/pipe-and-enqueue.bin", std::ios::binary);
  const std::vector<unsigned char> Bytes(std::istreambuf_iterator<char>(File), {});
  const size_t Size = Bytes.size();
  const unsigned char *Start = Bytes.data();
  cl_program Program = make(clCreateProgramWithBinary, Context, 1, &Device, &Size, &Start, nullptr);
  check(clBuildProgram(Program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel Kernel = make(clCreateKernel, Program, "k");
  cl_mem Out = upload(Ints(1)), Pipe = make(clCreatePipe, Context, 0, sizeof(int), 4, nullptr);
  setArguments(Kernel, Out, Small, Pipe, Pipe);
  check(launch(Kernel, {1}));
  EXPECT_EQ(download<int>(Out), Ints{42});
}

} // namespace
} // namespace weft::test
