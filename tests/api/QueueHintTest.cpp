#include "Rig.h"

#include <atomic>
#include <thread>

namespace weft::test {
namespace {

cl_command_queue queueWith(Rig &Host, cl_queue_properties Name, cl_queue_properties Value) {
  const cl_queue_properties Properties[] = {Name, Value, 0};
  return Host.make(clCreateCommandQueueWithProperties, Host.Context, Host.Device, Properties);
}

void enqueueCall(cl_command_queue Queue, const std::function<void()> &Body) {
  auto *Copy = new std::function(Body);
  const auto Call = [](void *Argument) {
    (*std::unique_ptr<std::function<void()>>(*static_cast<std::function<void()> **>(Argument)))();
  };
  check(clEnqueueNativeKernel(Queue, Call, static_cast<void *>(&Copy), sizeof(void *), 0, nullptr, nullptr, 0, nullptr,
                              nullptr));
}

TEST(QueueHints, FreeWorkerTakesHigherPrioritiesFirst) {
  inOwnProcess({"WEFT_THREADS=1"}, [] {
    Rig Host;
    std::atomic<int> Stage = 0;
    enqueueCall(Host.Queue, [&] {
      for (Stage = 1; Stage == 1;)
        std::this_thread::yield();
    });
    while (Stage == 0)
      std::this_thread::yield();

    std::atomic<int> Order = 0;
    for (int Digit = 1;
         const auto Priority : {CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PRIORITY_MED_KHR, CL_QUEUE_PRIORITY_HIGH_KHR})
      enqueueCall(queueWith(Host, CL_QUEUE_PRIORITY_KHR, Priority), [&, Own = Digit++] { Order = Order * 10 + Own; });
    // A thread that waited for a queue would run that queue's command itself.
    for (Stage = 2; Order < 100;)
      std::this_thread::yield();
    EXPECT_EQ(Order, 321);
  });
}

TEST(QueueHints, LowThrottleHalvesTheWorkers) {
  inOwnProcess({"WEFT_THREADS=2"}, [] {
    Rig Host;
    cl_command_queue Queues[] = {queueWith(Host, CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR),
                                 queueWith(Host, CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR)};
    std::vector<std::thread::id> Threads(20);
    for (size_t Index = 0; Index < Threads.size(); ++Index)
      enqueueCall(Queues[Index % 2], [&, Index] { Threads[Index] = std::this_thread::get_id(); });
    for (cl_command_queue Each : Queues)
      check(clFinish(Each));
    EXPECT_EQ(Threads, std::vector(Threads.size(), Threads.front()));
    EXPECT_NE(Threads.front(), std::this_thread::get_id());
  });
}

TEST(QueueHints, UnknownValuesAreRefused) {
  const Rig Host;
  for (const cl_queue_properties Name : {CL_QUEUE_PRIORITY_KHR, CL_QUEUE_THROTTLE_KHR}) {
    const cl_queue_properties Properties[] = {Name, 3, 0};
    EXPECT_EQ(codeOf(clCreateCommandQueueWithProperties, Host.Context, Host.Device, Properties), CL_INVALID_VALUE);
  }
}

} // namespace
} // namespace weft::test
