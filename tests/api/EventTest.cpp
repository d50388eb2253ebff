// The order of commands: queues, events, callbacks, markers and barriers.
#include "Rig.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>

namespace weft::test {
namespace {

class EventTest : public ApiTest {
protected:
  cl_event userEvent() { return make(clCreateUserEvent, Context); }

  cl_event marker(cl_command_queue Target, std::vector<cl_event> Waits = {},
                  decltype(&clEnqueueMarkerWithWaitList) Enqueue = clEnqueueMarkerWithWaitList) {
    cl_event Made = nullptr;
    check(Enqueue(Target, Waits.size(), Waits.empty() ? nullptr : Waits.data(), &Made));
    return keep(Made);
  }

  /// Enqueues x = 10 x + Digit.
  cl_event append(cl_command_queue Target, int Digit, std::vector<cl_event> Waits = {}) {
    setArguments(Append, Number, Digit);
    cl_event Made = nullptr;
    check(clEnqueueTask(Target, Append, Waits.size(), Waits.empty() ? nullptr : Waits.data(), &Made));
    return keep(Made);
  }

  int number() const { return download<int>(Number)[0]; }
  static cl_int statusOf(cl_event Event) {
    return info<cl_int>(clGetEventInfo, Event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }
  static cl_int wait(cl_event Event) { return clWaitForEvents(1, &Event); }

  cl_mem Number = upload(std::vector{0});
  cl_kernel Append = kernel("kernel void k(global int *x, int digit) { *x = 10 * *x + digit; }");
};

TEST_F(EventTest, InOrderQueueWaitsBehindUserEvent) {
  cl_event Gate = userEvent(), First = append(Queue, 1, {Gate}), Second = append(Queue, 2);
  check(clFlush(Queue));
  EXPECT_EQ(statusOf(First), CL_QUEUED);
  EXPECT_EQ(statusOf(Second), CL_QUEUED);
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(number(), 12);
  EXPECT_EQ(statusOf(First), CL_COMPLETE);
  EXPECT_EQ(clSetUserEventStatus(Gate, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_EQ(clSetUserEventStatus(First, CL_COMPLETE), CL_INVALID_EVENT);
}

TEST_F(EventTest, OutOfOrderQueueLetsCommandsPass) {
  cl_command_queue Loose = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event Gate = userEvent();
  append(Loose, 1, {Gate});
  cl_event AfterAll = marker(Loose);
  check(wait(append(Loose, 2)));
  EXPECT_EQ(statusOf(AfterAll), CL_QUEUED);
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  check(clFinish(Loose));
  EXPECT_EQ(statusOf(AfterAll), CL_COMPLETE);
  EXPECT_EQ(number(), 21);
}

TEST_F(EventTest, BarrierHoldsBackLaterCommands) {
  cl_command_queue Loose = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event FirstGate = userEvent(), SecondGate = userEvent();
  append(Loose, 1, {FirstGate});
  marker(Loose, {}, clEnqueueBarrierWithWaitList);
  cl_event Between = append(Loose, 2);
  marker(Loose, {SecondGate}, clEnqueueBarrierWithWaitList);
  cl_event Last = append(Loose, 3);
  check(clSetUserEventStatus(FirstGate, CL_COMPLETE));
  check(wait(Between));
  EXPECT_EQ(statusOf(Last), CL_QUEUED);
  check(clSetUserEventStatus(SecondGate, CL_COMPLETE));
  check(wait(Last));
  EXPECT_EQ(number(), 123);
}

TEST_F(EventTest, LongWaitListHoldsUntilItsLastEvent) {
  std::vector<cl_event> Gates(40);
  std::ranges::generate(Gates, [&] { return userEvent(); });
  cl_event Waiter = marker(Queue, Gates);
  for (cl_event Gate : Gates) {
    EXPECT_EQ(statusOf(Waiter), CL_QUEUED);
    check(clSetUserEventStatus(Gate, CL_COMPLETE));
  }
  check(wait(Waiter));
}

TEST_F(EventTest, FailureFollowsWaitListsAndLeavesTheQueueUsable) {
  cl_event Gate = userEvent(), Skipped = append(Queue, 1, {Gate}), AlsoSkipped = append(Queue, 2, {Skipped});
  append(Queue, 3);
  check(clSetUserEventStatus(Gate, -1000));
  EXPECT_EQ(wait(AlsoSkipped), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(statusOf(Skipped), 0);
  int Unread = 9;
  EXPECT_EQ(clEnqueueReadBuffer(Queue, Number, CL_TRUE, 0, sizeof Unread, &Unread, 1, &Gate, nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(Unread, 9);
  EXPECT_EQ(number(), 3);
}

TEST_F(EventTest, LongChainsEndWithoutRecursion) {
  cl_command_queue Queues[] = {Queue, newQueue()};
  for (const cl_int Outcome : {CL_COMPLETE, -7}) {
    cl_event Gate = userEvent(), Last = Gate;
    for (int Link = 0; Link < 100000; ++Link)
      Last = marker(Queues[Link % 2], {Last});
    check(clSetUserEventStatus(Gate, Outcome));
    EXPECT_EQ(wait(Last), Outcome == CL_COMPLETE ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  }
}

TEST_F(EventTest, BriefCommandsRunWithNoFlushOrWait) {
  for (int Round = 0; Round < 200; ++Round) {
    check(wait(append(Queue, 0)));
    std::promise<void> Called;
    const auto Notify = [](cl_event, cl_int, void *Flag) {
      std::promise(std::move(*static_cast<std::promise<void> *>(Flag))).set_value();
    };
    const std::future<void> Done = Called.get_future();
    check(clSetEventCallback(append(Queue, 0), CL_COMPLETE, Notify, &Called));
    Done.wait();
  }
  EXPECT_EQ(number(), 0);
}

TEST_F(EventTest, CallbacksComeInOrderAndNotUnderTheWaitersLock) {
  struct Record {
    std::mutex Lock;
    std::vector<cl_int> Statuses;
    std::atomic<int> Count{0};
  };
  static Record Seen;
  const auto Notify = [](cl_event, cl_int Status, void *) {
    const std::lock_guard Guard(Seen.Lock);
    Seen.Statuses.push_back(Status);
    ++Seen.Count;
    Seen.Count.notify_all();
  };
  cl_event Gate = userEvent(), Launch = append(Queue, 1, {Gate});
  for (const cl_int Status : {CL_COMPLETE, CL_SUBMITTED, CL_RUNNING})
    check(clSetEventCallback(Launch, Status, Notify, nullptr));
  {
    const std::lock_guard Guard(Seen.Lock);
    check(clSetUserEventStatus(Gate, CL_COMPLETE));
    check(clFinish(Queue));
  }
  for (int Count = 0; (Count = Seen.Count) != 3;)
    Seen.Count.wait(Count);
  check(clSetEventCallback(Launch, CL_RUNNING, Notify, nullptr));
  EXPECT_EQ(Seen.Statuses, (std::vector{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}));
  EXPECT_EQ(clSetEventCallback(Launch, CL_QUEUED, Notify, nullptr), CL_INVALID_VALUE);
}

TEST_F(EventTest, ProfilingTimesAscendOnTheHostTimer) {
  cl_ulong Before = 0, After = 0, Unused = 0;
  check(clGetHostTimer(Device, &Before));
  cl_event Timed = append(newQueue(CL_QUEUE_PROFILING_ENABLE), 1);
  check(wait(Timed));
  check(clGetDeviceAndHostTimer(Device, &After, &Unused));
  std::vector Times{Before};
  for (cl_profiling_info Name = CL_PROFILING_COMMAND_QUEUED; Name <= CL_PROFILING_COMMAND_COMPLETE; ++Name)
    Times.push_back(info<cl_ulong>(clGetEventProfilingInfo, Timed, Name));
  Times.push_back(After);
  EXPECT_TRUE(std::ranges::is_sorted(Times));
  cl_event Untimed = marker(Queue);
  check(wait(Untimed));
  EXPECT_EQ(clGetEventProfilingInfo(Untimed, CL_PROFILING_COMMAND_END, 8, &Unused, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_F(EventTest, RefusesBadWaitLists) {
  cl_event Null = nullptr,
           Foreign = make(clCreateUserEvent, make(clCreateContext, nullptr, 1, &Device, nullptr, nullptr));
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Queue, 0, &Null, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Queue, 1, &Null, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(Queue, 1, &Foreign, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clEnqueueWaitForEvents(Queue, 1, &Null), CL_INVALID_EVENT);
  EXPECT_EQ(clEnqueueMarker(Queue, nullptr), CL_INVALID_VALUE);
}

TEST_F(EventTest, ThreadsShareQueuesAndOneKernel) {
  constexpr size_t Items = 3000;
  constexpr int Threads = 6, Rounds = 300;
  cl_kernel Count = kernel("kernel void k(global int *x) { atomic_inc(x + get_global_id(0)); }");
  cl_mem Counts = upload(std::vector<int>(Items));
  setArguments(Count, Counts);
  const cl_command_queue Queues[] = {Queue, newQueue(), newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  std::vector<std::jthread> Running;
  Running.reserve(Threads);
  for (int Index = 0; Index < Threads; ++Index)
    Running.emplace_back([&, Own = Queues[Index % 3], Period = Index + 1] {
      for (int Round = 1; Round <= Rounds; ++Round) {
        check(clEnqueueNDRangeKernel(Own, Count, 1, nullptr, &Items, nullptr, 0, nullptr, nullptr));
        if (Round % Period == 0)
          check(clFinish(Own));
      }
    });
  Running.clear();
  EXPECT_EQ(download<int>(Counts), std::vector(Items, Threads * Rounds));
}

TEST_F(EventTest, NativeKernelGetsACopyOfItsArgumentsWithAddresses) {
  struct Arguments {
    int Digit;
    void *Target;
  } Given{4, Number};
  const void *Place = static_cast<const void *>(&Given.Target);
  const auto Native = [](void *Copy) {
    const auto *Own = static_cast<Arguments *>(Copy);
    *static_cast<int *>(Own->Target) += Own->Digit;
  };
  cl_event Gate = userEvent();
  append(Queue, 3, {Gate});
  check(clEnqueueNativeKernel(Queue, Native, &Given, sizeof Given, 1, &Number, &Place, 0, nullptr, nullptr));
  Given.Digit = 0;
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(number(), 7);
  EXPECT_EQ(clEnqueueNativeKernel(Queue, Native, nullptr, 0, 1, &Number, &Place, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

} // namespace
} // namespace weft::test
