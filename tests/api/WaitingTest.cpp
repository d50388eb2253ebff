// Groups that wait for each other. A fault here is a hang.
#include "Rig.h"

#include <algorithm>
#include <numeric>
#include <thread>

namespace weft::test {
namespace {

using WaitingTest = ApiTest;
using Ints = std::vector<int>;

constexpr char SwapsAcrossTheGrid[] = R"(
  void meet(global int *arrived, int goal) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_inc(arrived);
      while (atomic_add(arrived, 0) < goal * get_num_groups(0)) {}
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  kernel void k(global int *arrived, global int *x) {
    local int kept[32];
    const int i = get_global_id(0);
    kept[get_local_id(0)] = i;
    for (int round = 0; round < 3; ++round) {
      const int theirs = x[get_global_size(0) - 1 - i];
      meet(arrived, 2 * round + 1);
      x[i] = theirs + 1;
      meet(arrived, 2 * round + 2);
    }
    x[i] += kept[get_local_id(0)];
  })";

/// Each leaves in `sums` the group's number plus one.
constexpr const char *LookBacks[] = {
    R"(kernel void k(volatile global int *sums) {
      const int group = get_group_id(0);
      int before = 0;
      if (get_local_id(0) != 0)
        return;
      while (group > 0 && (before = sums[group - 1]) == 0) {}
      sums[group] = before + 1;
    })",
    R"(kernel void k(global int *sums) {
      const int group = get_group_id(0);
      local int before;
      do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0)
          before = group > 0 ? atomic_or(sums + group - 1, 0) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
      } while (group > 0 && before == 0);
      if (get_local_id(0) == 0)
        atomic_xchg(sums + group, before + 1);
    })",
    R"(kernel void k(global atomic_int *sums) {
      const int group = get_group_id(0), back = get_sub_group_local_id() + 1;
      if (get_sub_group_id() != 0)
        return;
      int seen;
      do
        seen = back <= group ? atomic_load(sums + group - back) : -1;
      while (sub_group_any(seen == 0));
      seen = sub_group_reduce_max(max(seen, 0));
      if (back == 1)
        atomic_store(sums + group, seen + 1);
    })"};

Ints counting(size_t Count, int First = 0) {
  Ints Values(Count);
  std::iota(Values.begin(), Values.end(), First);
  return Values;
}

void awaitByPolling(cl_command_queue Queue) {
  cl_event Done = nullptr;
  check(clEnqueueMarkerWithWaitList(Queue, 0, nullptr, &Done));
  while (info<cl_int>(clGetEventInfo, Done, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
    std::this_thread::yield();
  check(clReleaseEvent(Done));
}

void expectGridToMeet(Rig &Own, size_t Groups, int Launches) {
  cl_kernel Kernel = Own.kernel(SwapsAcrossTheGrid);
  const size_t Items = 32 * Groups;
  for (int Launch = 0; Launch < Launches; ++Launch) {
    cl_mem Values = Own.upload(counting(Items));
    Rig::setArguments(Kernel, Own.upload(Ints{0}), Values);
    check(Own.launch(Kernel, {Items}, {32}));
    if (Launch % 2 != 0)
      awaitByPolling(Own.Queue);
    ASSERT_EQ(Own.download<int>(Values), Ints(Items, Items + 2));
  }
}

void expectToLookBack(Rig &Own, size_t QueueCount, size_t Groups) {
  std::vector<cl_command_queue> Queues(QueueCount);
  std::ranges::generate(Queues, [&] { return Own.newQueue(); });
  for (const char *Source : LookBacks) {
    cl_kernel Kernel = Own.kernel(Source, "-cl-std=CL3.0");
    std::vector<cl_mem> Sums;
    for (cl_command_queue Queue : Queues) {
      const size_t Local = 32, Global = Local * Groups;
      Rig::setArguments(Kernel, Sums.emplace_back(Own.upload(Ints(Groups))));
      check(clEnqueueNDRangeKernel(Queue, Kernel, 1, nullptr, &Global, &Local, 0, nullptr, nullptr));
      check(clFlush(Queue));
    }
    std::ranges::for_each(Queues, awaitByPolling);
    for (cl_mem Each : Sums)
      EXPECT_EQ(Own.download<int>(Each), counting(Groups, 1)) << Source;
  }
}

TEST_F(WaitingTest, AsManyGroupsAsComputeUnitsMeet) {
  expectGridToMeet(*this, info<cl_uint>(clGetDeviceInfo, Device, CL_DEVICE_MAX_COMPUTE_UNITS), 300);
}

TEST_F(WaitingTest, FarMoreGroupsMeet) { expectGridToMeet(*this, 500, 2); }

TEST_F(WaitingTest, GroupsLookBackOnMoreQueuesThanWorkers) {
  expectToLookBack(*this, 2 * info<cl_uint>(clGetDeviceInfo, Device, CL_DEVICE_MAX_COMPUTE_UNITS) + 1, 30000);
}

TEST_F(WaitingTest, TheFirstGroupWaitsForAllOthers) {
  cl_kernel Kernel = kernel(R"(kernel void k(volatile global int *x) {
    if (get_global_id(0) != 0)
      atomic_inc(x);
    else
      for (x[1] = 0; x[1] != get_global_size(0) - 1;)
        x[1] = x[0];
  })");
  cl_mem Counts = upload(Ints(2));
  setArguments(Kernel, Counts);
  check(launch(Kernel, {100000}, {4}));
  EXPECT_EQ(download<int>(Counts), Ints(2, 99999));
}

TEST_F(WaitingTest, AWaitWithALimitEndsByItsNews) {
  cl_kernel Kernel = kernel(R"(kernel void k(volatile global int *x) {
    int tries = 0;
    if (get_global_id(0) == get_global_size(0) - 1)
      x[0] = 1;
    while (x[0] == 0 && ++tries < 2000000000) {}
    atomic_add(x + 1, x[0]);
  })");
  cl_mem Counts = upload(Ints(2));
  setArguments(Kernel, Counts);
  check(launch(Kernel, {512}, {64}));
  EXPECT_EQ(download<int>(Counts), (Ints{1, 512}));
}

TEST_F(WaitingTest, LaunchesOfSeveralQueuesWaitForEachOther) {
  cl_kernel Kernel = kernel(R"(kernel void k(volatile global int *arrived, int all) {
    atomic_inc(arrived);
    while (*arrived != all) {}
  })");
  const size_t Launches = info<cl_uint>(clGetDeviceInfo, Device, CL_DEVICE_MAX_COMPUTE_UNITS) + 2, Items = 256;
  cl_mem Arrived = upload(Ints{0});
  setArguments(Kernel, Arrived, static_cast<int>(Launches * Items));
  std::vector<cl_command_queue> Queues(Launches);
  for (cl_command_queue &Each : Queues) {
    Each = newQueue();
    check(clEnqueueNDRangeKernel(Each, Kernel, 1, nullptr, &Items, nullptr, 0, nullptr, nullptr));
    check(clFlush(Each));
  }
  std::ranges::for_each(Queues, awaitByPolling);
  EXPECT_EQ(download<int>(Arrived)[0], Launches * Items);
}

class WaitingUnder : public testing::TestWithParam<const char *> {};

TEST_P(WaitingUnder, GroupsWaitInBothDirections) {
  inOwnProcess({GetParam()}, [] {
    Rig Own;
    expectGridToMeet(Own, 9, 2);
    expectToLookBack(Own, 2, 600);
  });
}

INSTANTIATE_TEST_SUITE_P(Settings, WaitingUnder,
                         testing::Values("WEFT_THREADS=1", "WEFT_THREADS=7", "WEFT_SPECIALIZE=always",
                                         "WEFT_REFERENCE=1", "WEFT_SHUFFLE=4", "WEFT_CHECK=all"));

// Both loops may wait, and yet both end if each work-item is simply left to run.
TEST(WaitingReference, KeepsItsOrderWhereNothingHangs) {
  inOwnProcess({"WEFT_REFERENCE=1"}, [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(R"(kernel void k(volatile global int *x) {
      const int i = get_global_id(0);
      for (int tries = 0; x[0] == 0 && tries < 100000; ++tries) {}
      x[0] = i == 5;
      for (int job; (job = atomic_inc(x + 1)) < 1000;)
        x[2] += i + 1;
      x[3 + atomic_inc(x + 11)] = i;
    })");
    cl_mem Values = Own.upload(Ints(12));
    Rig::setArguments(Kernel, Values);
    check(Own.launch(Kernel, {8}, {4}));
    EXPECT_EQ(Own.download<int>(Values), (Ints{0, 1008, 1000, 0, 1, 2, 3, 4, 5, 6, 7, 8}));
  });
}

} // namespace
} // namespace weft::test
