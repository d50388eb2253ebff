// Placement on machines that we do not have, and the limits of control groups.
#include "weft/device/Machine.h"
#include "weft/device/Placement.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <numeric>

namespace weft::device {
namespace {

using Numbers = std::vector<uint32_t>;

Numbers sequence(uint32_t First, uint32_t Count) {
  Numbers All(Count);
  std::iota(All.begin(), All.end(), First);
  return All;
}

constexpr char TwoSockets[] = "pack:2 [numa] l3:2 l2:4 core:1 pu:2";

TEST(PlacementTest, EachCpuGetsOneWorker) {
  const Placement Places = placeOnSynthetic("pack:2 [numa] l3:8 core:8 pu:1", sequence(0, 128), 128);
  for (uint32_t Worker = 0; Worker < 128; ++Worker)
    EXPECT_EQ(Places.Cpus[Worker], Numbers{Worker});
  EXPECT_EQ(Places.WorkerOfCpu, sequence(0, 128));
}

TEST(PlacementTest, PhysicalCoresComeBeforeTheirSiblings) {
  // As Linux numbers them: CPU 4 is the sibling of CPU 0.
  const Placement Places = placeOnSynthetic("pack:1 core:4 pu:2(indexes=0,4,1,5,2,6,3,7)", sequence(0, 8), 4);
  EXPECT_EQ(Places.Cpus, (std::vector<Numbers>{{0, 4}, {1, 5}, {2, 6}, {3, 7}}));
}

TEST(PlacementTest, FewWorkersGetRoomToAvoidOtherProcesses) {
  EXPECT_EQ(placeOnSynthetic(TwoSockets, sequence(0, 32), 2).Cpus, (std::vector{sequence(0, 16), sequence(16, 16)}));
}

TEST(PlacementTest, WorkersStayInsideTheAllowedCpus) {
  EXPECT_EQ(placeOnSynthetic(TwoSockets, {3, 4, 20}, 3).Cpus, (std::vector<Numbers>{{3}, {4}, {20}}));
  EXPECT_EQ(placeOnSynthetic(TwoSockets, {5, 6}, 4).Cpus, (std::vector<Numbers>{{5}, {5}, {6}, {6}}));
}

TEST(PlacementTest, TeamsSplitByDomain) {
  const Placement Places = placeOnSynthetic(TwoSockets, sequence(0, 32), 32);
  const std::vector<Team> Nodes = Places.split(Team(sequence(0, 32)), Domain::Numa);
  ASSERT_EQ(Nodes.size(), 2U);
  EXPECT_EQ(Nodes[1].members(), sequence(16, 16));
  EXPECT_EQ(Places.split(Nodes[1], Domain::L3).at(1).members(), sequence(24, 8));
  EXPECT_EQ(Places.split(Nodes[0], Domain::L2).size(), 8U);
  EXPECT_TRUE(Places.split(Nodes[0], Domain::L4).empty());
  EXPECT_TRUE(placeOnSynthetic(TwoSockets, sequence(0, 32), 2).split(Team({0, 1}), Domain::L3).empty());
}

class CgroupTest : public testing::Test {
protected:
  ~CgroupTest() override { std::filesystem::remove_all(Root); }

  void write(const std::string &Path, const char *Text) const {
    std::filesystem::create_directories(std::filesystem::path(Root + Path).parent_path());
    std::ofstream(Root + Path) << Text;
  }

  std::string Root = testing::TempDir() + "weft-cgroup-" + std::to_string(getpid());
};

TEST_F(CgroupTest, Version2TakesTheTightestAncestor) {
  write("/proc/self/cgroup", "0::/jobs/mine\n");
  write("/sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
  write("/sys/fs/cgroup/jobs/mine/memory.max", "max\n");
  EXPECT_EQ(cgroupCpus(Root), std::nullopt);
  EXPECT_EQ(cgroupMemoryBytes(Root), std::nullopt);
  write("/sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  write("/sys/fs/cgroup/cpu.max", "800000 100000\n");
  write("/sys/fs/cgroup/jobs/memory.max", "1048576\n");
  EXPECT_EQ(cgroupCpus(Root), 3U);
  EXPECT_EQ(cgroupMemoryBytes(Root), 1048576U);
}

TEST_F(CgroupTest, Version1InAContainerIsFoundAtTheRoot) {
  write("/proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(cgroupCpus(Root), 1U);
  EXPECT_EQ(cgroupMemoryBytes(Root), 4096U);
}

TEST_F(CgroupTest, Version2HasTwoMemoryLimits) {
  write("/proc/self/cgroup", "0::/job\n");
  write("/sys/fs/cgroup/job/memory.max", "max\n");
  write("/sys/fs/cgroup/job/memory.high", "8192\n");
  EXPECT_EQ(cgroupMemoryBytes(Root), 8192U);
  write("/sys/fs/cgroup/job/memory.max", "4096\n");
  EXPECT_EQ(cgroupMemoryBytes(Root), 4096U);
}

TEST_F(CgroupTest, Version1ControllersMayShareAMount) {
  write("/proc/self/cgroup", "3:cpuacct,cpu:/job\n");
  write("/sys/fs/cgroup/cpuset/job/cpuset.cpus", "0-7\n");
  write("/sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  write("/sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroupCpus(Root), 2U);
}

TEST(MemoryLimitsTest, OneAllocationMayHaveTheSpecificationsLeast) {
  EXPECT_EQ(memoryLimitsOf(100 << 20).AllocationBytes, 32U << 20);
  EXPECT_EQ(memoryLimitsOf(100 << 20).GlobalBytes, 75U << 20);
  EXPECT_EQ(memoryLimitsOf(40 << 20).GlobalBytes, 32U << 20);
  EXPECT_EQ(memoryLimitsOf(1 << 30).AllocationBytes, 256U << 20);
}

} // namespace
} // namespace weft::device
