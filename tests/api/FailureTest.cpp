// Commands that fail after their enqueue has succeeded.
#include "Rig.h"

#include "weft/api/Extensions.h"

#include <malloc.h>

namespace weft::test {
namespace {

class FailureTest : public ApiTest {
protected:
  FailureTest() {
    const cl_queue_properties Properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    setArguments(Stall, Number, make(clCreateCommandQueueWithProperties, Context, Device, Properties));
    setArguments(Increment, Number);
  }

  cl_event enqueue(cl_command_queue Target, cl_kernel Kernel, cl_event After = nullptr) {
    cl_event Made = nullptr;
    check(clEnqueueTask(Target, Kernel, After ? 1 : 0, After ? &After : nullptr, &Made));
    return keep(Made);
  }

  cl_int read(int &Into) const { return clEnqueueReadBuffer(Queue, Number, CL_TRUE, 0, 4, &Into, 0, nullptr, nullptr); }

  cl_mem Number = upload(std::vector{0});
  cl_kernel Increment = kernel("kernel void k(global int *x) { ++*x; }");
  /// It fails, since its grandchild waits for the child, which cannot complete before the grandchild has.
  cl_kernel Stall = kernel(R"(
    global ulong own;
    kernel void k(global int *x, queue_t q) {
      global clk_event_t *event = (global clk_event_t *)&own;
      enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 0, NULL, event, ^{
        for (int i = 0; i < 100; ++i)
          enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 1, event, NULL, ^{ *x = -1; });
      });
    })",
                           "-cl-std=CL2.0");
};

TEST_F(FailureTest, FinishTellsOnceAndTheQueueIsThenUsable) {
  for (int Round = 1; cl_command_queue Target : {Queue, newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}) {
    enqueue(Target, Stall);
    check(clEnqueueBarrier(Target));
    cl_event Cancelled = enqueue(Target, Increment);
    EXPECT_EQ(clFinish(Target), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(info<cl_int>(clGetEventInfo, Cancelled, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_OUT_OF_RESOURCES);
    enqueue(Target, Increment);
    EXPECT_EQ(clFinish(Target), CL_SUCCESS);
    EXPECT_EQ(download<int>(Number)[0], Round++);
  }
}

TEST_F(FailureTest, BlockingReadAndMapGiveNoStaleData) {
  int Seen = 9;
  enqueue(Queue, Stall);
  EXPECT_EQ(read(Seen), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(Seen, 9);
  enqueue(Queue, Stall);
  EXPECT_EQ(codeOf(clEnqueueMapBuffer, Queue, Number, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr),
            CL_OUT_OF_RESOURCES);
  EXPECT_EQ(read(Seen), CL_SUCCESS);
  EXPECT_EQ(Seen, 0);
}

TEST_F(FailureTest, WaitForALaterCommandTells) {
  cl_event Failed = enqueue(Queue, Stall);
  while (info<cl_int>(clGetEventInfo, Failed, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) {
  }
  cl_event Later = enqueue(Queue, Increment);
  EXPECT_EQ(clWaitForEvents(1, &Later), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(clFinish(Queue), CL_SUCCESS);
}

TEST_F(FailureTest, ItFollowsAWaitListIntoAnotherQueue) {
  cl_command_queue Other = newQueue();
  enqueue(Other, Stall);
  enqueue(Queue, Increment, enqueue(Other, Increment));
  int Seen = 9;
  EXPECT_EQ(read(Seen), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clFinish(Other), CL_OUT_OF_RESOURCES);
}

TEST_F(FailureTest, ReplayFailsTheQueueThatItRunsIn) {
  cl_command_buffer_khr Recorded = NEWER_FUNCTION(clCreateCommandBufferKHR)(1, &Queue, nullptr, nullptr);
  const size_t One = 1;
  check(NEWER_FUNCTION(clCommandNDRangeKernelKHR)(Recorded, nullptr, nullptr, Stall, 1, nullptr, &One, nullptr, 0,
                                                  nullptr, nullptr, nullptr));
  check(NEWER_FUNCTION(clFinalizeCommandBufferKHR)(Recorded));
  cl_command_queue Other = newQueue();
  check(NEWER_FUNCTION(clEnqueueCommandBufferKHR)(1, &Other, Recorded, 0, nullptr, nullptr));
  EXPECT_EQ(clFinish(Other), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clFinish(Queue), CL_SUCCESS);
  check(NEWER_FUNCTION(clReleaseCommandBufferKHR)(Recorded));
}

TEST_F(FailureTest, ChildrenThatWaitForTheirAncestorAreFreed) {
  const auto BytesInUseAfter = [&](int Rounds) {
    for (int Round = 0; Round < Rounds; ++Round) {
      check(launch(Stall, {1}));
      EXPECT_EQ(clFinish(Queue), CL_OUT_OF_RESOURCES);
    }
#if __GLIBC_PREREQ(2, 33)
    return mallinfo2().uordblks;
#else
    return static_cast<size_t>(mallinfo().uordblks);
#endif
  };
  const size_t Before = BytesInUseAfter(10);
  EXPECT_LT(BytesInUseAfter(300), Before + (2 << 20)); // The children of these launches take about 10 MB.
}

} // namespace
} // namespace weft::test
