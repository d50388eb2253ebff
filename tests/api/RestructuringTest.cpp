// What restructured code needs of the runtime: copies of summed buffers, and a look at buffers that it takes for fixed.
#include "Rig.h"
#include "TraceFile.h"

#include <cmath>
#include <filesystem>

namespace weft::test {
namespace {

/// Runs the body on hot code, and says how many of its launches had this in their schedule.
size_t launchesWith(const std::string &Choice, const std::function<void()> &Body) {
  const std::string Path = testing::UnitTest::GetInstance()->current_test_info()->name() + std::string(".json");
  inOwnProcess({"WEFT_SPECIALIZE=always", "WEFT_THREADS=4", "WEFT_TRACE=" + Path}, [&] {
    std::filesystem::remove(Path);
    Body();
  });
  const std::vector<std::string> Launches = tracedDetails(Path, "k");
  std::filesystem::remove(Path);
  return std::ranges::count_if(Launches, [&](const std::string &Each) { return Each.find(Choice) != Each.npos; });
}

constexpr char AddFloat[] = R"(
  void add(volatile global float *at, float amount) {
    uint seen = as_uint(*at), old;
    do {
      old = seen;
      seen = atomic_cmpxchg((volatile global uint *)at, old, as_uint(as_float(old) + amount));
    } while (seen != old);
  })";

constexpr size_t Items = 1 << 20;

TEST(RestructuringTest, CopiesOfSumsAreMergedIntoWhatTheBufferHeld) {
  const auto Body = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(std::string(AddFloat) + R"(
      kernel void k(global int *count, global int *least, global float *mass) {
        int id = get_global_id(0);
        atomic_inc(&count[id & 3]);
        atomic_min(&least[id & 1], 5 - id);
        add(&mass[id & 1], 0.5f);
      })");
    cl_mem Count = Own.upload(std::vector{1, 2, 3, 4, 5}), Least = Own.upload(std::vector{0, INT_MIN, 7});
    cl_mem Mass = Own.upload(std::vector{8.0F, -16.0F, -0.0F});
    Rig::setArguments(Kernel, Count, Least, Mass);
    check(Own.launch(Kernel, {Items}));
    check(Own.launch(Kernel, {Items}));
    constexpr int Half = Items / 2;
    EXPECT_EQ(Own.download<int>(Count), (std::vector{Half + 1, Half + 2, Half + 3, Half + 4, 5}));
    EXPECT_EQ(Own.download<int>(Least), (std::vector{7 - 2 * Half, INT_MIN, 7}));
    const std::vector<float> Masses = Own.download<float>(Mass);
    EXPECT_EQ(Masses, (std::vector{Half + 8.0F, Half - 16.0F, 0.0F}));
    EXPECT_TRUE(std::signbit(Masses[2]));
  };
  EXPECT_EQ(launchesWith("private-sums=1", Body), 2U);
}

TEST(RestructuringTest, OneWorkItemsFloatsAreAddedInItsOrder) {
  const auto Body = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(std::string(AddFloat) + R"(
      kernel void k(global float *x) {
        add(&x[get_global_id(0)], 1);
        add(&x[get_global_id(0)], 1);
      })");
    // Each 1 is lost by itself, and their sum would not be.
    const std::vector Large(4096, 0x1p24F);
    cl_mem Values = Own.upload(Large);
    Rig::setArguments(Kernel, Values);
    check(Own.launch(Kernel, {Large.size()}));
    EXPECT_TRUE(Own.download<float>(Values) == Large);
  };
  EXPECT_EQ(launchesWith("private-sums=1", Body), 1U);
}

TEST(RestructuringTest, LaunchesInTwoQueuesLoseNoSums) {
  constexpr int Rounds = 20;
  const auto Body = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel("kernel void k(global int *x) { atomic_inc(&x[get_global_id(0) & 1023]); }");
    cl_mem Counts = Own.upload(std::vector<int>(1024));
    Rig::setArguments(Kernel, Counts);
    const std::array Queues = {Own.Queue, Own.newQueue()};
    for (int Round = 0; Round < Rounds; ++Round)
      for (cl_command_queue Each : Queues)
        check(clEnqueueNDRangeKernel(Each, Kernel, 1, nullptr, &Items, nullptr, 0, nullptr, nullptr));
    check(clFinish(Queues[1]));
    EXPECT_TRUE(Own.download<int>(Counts) == std::vector<int>(1024, 2 * Rounds * Items / 1024));
  };
  EXPECT_EQ(launchesWith("private-sums=1", Body), 2U * Rounds);
}

TEST(RestructuringTest, SumsThatAreReadOrLargeStayShared) {
  const auto Body = [] {
    Rig Own;
    cl_kernel Kernel =
        Own.kernel("kernel void k(global int *x, global int *y) { atomic_add(&x[get_global_id(0) & 7], y[8]); }");
    cl_mem Small = Own.upload(std::vector(9, 1)), Large = Own.upload(std::vector<int>(Items));
    for (cl_mem Sums : {Small, Large}) {
      Rig::setArguments(Kernel, Sums, Small);
      check(Own.launch(Kernel, {800}));
      EXPECT_EQ(Own.download<int>(Sums)[7], Sums == Small ? 101 : 100);
    }
  };
  EXPECT_EQ(launchesWith("private-sums=1", Body), 0U);
}

constexpr char Divides[] = "kernel void k(global int *x, global const int *shape) {"
                           "  x[get_global_id(0)] = (int)get_global_id(0) / shape[1]; }";

void expectQuotients(Rig &Own, cl_kernel Kernel, cl_mem Shape, cl_mem Results, int Divisor) {
  check(clEnqueueFillBuffer(Own.Queue, Shape, &Divisor, sizeof Divisor, 4, 4, 0, nullptr, nullptr));
  check(Own.launch(Kernel, {Items}));
  EXPECT_EQ(Own.download<int>(Results).back(), static_cast<int>(Items - 1) / Divisor);
}

TEST(RestructuringTest, EachLaunchSeesWhatItsBufferHoldsThen) {
  const auto Body = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(Divides);
    cl_mem Results = Own.upload(std::vector<int>(Items)), Shape = Own.upload(std::vector{0, 0});
    Rig::setArguments(Kernel, Results, Shape);
    for (const int Divisor : {3, 10, 3})
      expectQuotients(Own, Kernel, Shape, Results, Divisor);
  };
  EXPECT_EQ(launchesWith("fix-contents=1", Body), 3U);
}

TEST(RestructuringTest, HotCodeIsDroppedWhenItsBufferChanges) {
  const std::string Path = "contents-change.json";
  inOwnProcess({"WEFT_SCHEDULE=fix-contents=1", "WEFT_TRACE=" + Path}, [&] {
    std::filesystem::remove(Path);
    Rig Own;
    cl_kernel Kernel = Own.kernel(Divides);
    cl_mem Results = Own.upload(std::vector<int>(Items)), Shape = Own.upload(std::vector{0, 0});
    Rig::setArguments(Kernel, Results, Shape);
    const auto IsFixed = [](const std::string &Each) { return Each.find("fix-contents=1") != Each.npos; };
    do
      expectQuotients(Own, Kernel, Shape, Results, 3);
    while (!std::filesystem::exists(Path) || std::ranges::none_of(tracedDetails(Path, "k"), IsFixed));
    expectQuotients(Own, Kernel, Shape, Results, 7);
  });
  std::filesystem::remove(Path);
}

} // namespace
} // namespace weft::test
