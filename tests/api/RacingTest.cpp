// Launches that change their code midway, and what the cache remembers of a race. No test cares who wins.
#include "Rig.h"
#include "TraceFile.h"

#include <filesystem>
#include <numeric>

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using Sizes = std::vector<size_t>;

void visitAllShapes(const std::string &Step) {
  Rig Own;
  cl_kernel Kernel =
      Own.kernel("kernel void k(global int *x) { x[get_global_linear_id()] += " + Step + "; }", "-cl-std=CL3.0");
  struct Shape {
    Sizes Global, Local, Offset;
  };
  for (const auto &[Global, Local, Offset] : {Shape{{4096}, {64}, {}},
                                              {{10007}, {48}, {5}},
                                              {{128, 96}, {}, {}},
                                              {{131, 203}, {16, 3}, {3, 70}},
                                              {{1000, 3}, {7, 4}, {}},
                                              {{67, 9, 41}, {8, 2, 3}, {1, 2, 3}}}) {
    const size_t Items = std::accumulate(Global.begin(), Global.end(), size_t{1}, std::multiplies());
    cl_mem Visits = Own.upload(std::vector<int>(Items));
    Rig::setArguments(Kernel, Visits);
    check(Own.launch(Kernel, Global, Local, Offset));
    EXPECT_TRUE(Own.download<int>(Visits) == std::vector(Items, 1)) << Global[0];
  }
}

void expectSwitchesWithinLaunches(const std::string &Step) {
  const std::string Path = testing::UnitTest::GetInstance()->current_test_info()->name() + std::string(".json");
  inOwnProcess({"WEFT_SCHEDULE=seed=5", "WEFT_TRACE=" + Path}, [&] {
    fs::remove(Path);
    visitAllShapes(Step);
  });
  const std::vector<std::string> Stretches = tracedDetails(Path, "stretch");
  fs::remove(Path);
  for (const char *Code : {"; usual", "; hot"})
    EXPECT_GE(std::ranges::count_if(Stretches, [&](const std::string &Each) { return Each.find(Code) != Each.npos; }),
              4);
}

TEST(RacingTest, SlabsCoverEachWorkItemOnce) { expectSwitchesWithinLaunches("1"); }

TEST(RacingTest, StretchesOfGroupsCoverEachWorkItemOnce) {
  expectSwitchesWithinLaunches("get_global_id(0) - get_global_offset(0) == "
                               "get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0)");
}

/// Launches until the condition holds, however long the compiler takes.
void launchUntil(const std::function<bool()> &Holds) {
  constexpr size_t Items = 1 << 16;
  Rig Own;
  cl_kernel Kernel = Own.kernel("kernel void k(global uint *x) { x[get_global_id(0)] += 1; }");
  cl_mem Visits = Own.upload(std::vector<cl_uint>(Items));
  Rig::setArguments(Kernel, Visits);
  cl_uint Launches = 0;
  do {
    for (int Round = 0; Round < 50; ++Round, ++Launches)
      check(Own.launch(Kernel, {Items}));
    check(clFinish(Own.Queue));
  } while (!Holds());
  EXPECT_TRUE(Own.download<cl_uint>(Visits) == std::vector(Items, Launches));
}

std::vector<fs::path> recordsIn(const fs::path &Cache) {
  std::vector<fs::path> Records;
  for (const fs::directory_entry &Each : fs::directory_iterator(Cache))
    if (Each.path().extension() == ".race")
      Records.push_back(Each.path());
  return Records;
}

TEST(RacingTest, ALaterProcessKnowsTheResultUnlessItsRecordIsDamaged) {
  const std::string Cache = "racing-cache", Trace = "racing.trace.json";
  const auto UntilADuelEnds = [&] {
    fs::remove(Trace);
    launchUntil([&] { return !tracedDetails(Trace, "duel").empty(); });
  };
  const std::vector<std::string> Settings{"WEFT_CACHE_DIR=" + Cache, "WEFT_STATS=1", "WEFT_TRACE=" + Trace};
  const std::string Decided = "background ms.*schedules of k\nweft: +[0-9.]+ +(best|beaten) +usual";
  inOwnProcess(
      Settings,
      [&] {
        fs::remove_all(Cache);
        UntilADuelEnds();
        EXPECT_EQ(recordsIn(Cache).size(), 1U);
      },
      Decided);
  inOwnProcess(
      Settings,
      [] {
        Rig Own;
        cl_kernel Kernel = Own.kernel("kernel void k(global uint *x) { x[get_global_id(0)] += 1; }");
        Rig::setArguments(Kernel, Own.upload(std::vector<cl_uint>(1 << 16)));
        check(Own.launch(Kernel, {1 << 16}));
        check(clFinish(Own.Queue));
      },
      Decided);
  inOwnProcess(
      Settings,
      [&] {
        fs::resize_file(recordsIn(Cache).at(0), 20);
        UntilADuelEnds();
        EXPECT_GT(fs::file_size(recordsIn(Cache).at(0)), 20U);
      },
      Decided);
  fs::remove_all(Cache);
  fs::remove(Trace);
}

} // namespace
} // namespace weft::test
