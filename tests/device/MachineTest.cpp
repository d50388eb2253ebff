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

/// How many CPUs share each part of a machine. Those of a core are next to each other, unless there is a distance.
struct Shape {
  uint32_t Cpus, Package, L3, Core;
  uint32_t SiblingDistance = 1;
  uint32_t LittleCpus = 0; ///< The first so many have half the speed.
};

constexpr Shape TwoSockets{.Cpus = 32, .Package = 16, .L3 = 8, .Core = 2};

class FakeRoot : public testing::Test {
protected:
  ~FakeRoot() override { std::filesystem::remove_all(Root); }

  void write(const std::string &Path, const std::string &Text) const {
    std::filesystem::create_directories(std::filesystem::path(Root + Path).parent_path());
    std::ofstream(Root + Path) << Text;
  }

  std::string Root = testing::TempDir() + "weft-root-" + std::to_string(getpid());
};

class PlacementTest : public FakeRoot {
protected:
  /// Each package is a NUMA node, and each core has its own first two caches.
  Placement placeOn(const Shape &Machine, const Numbers &Allowed, uint32_t Workers) const {
    write("/sys/devices/system/node/online", "0-" + std::to_string(Machine.Cpus / Machine.Package - 1) + "\n");
    for (uint32_t Cpu = 0; Cpu < Machine.Cpus; ++Cpu) {
      const auto Around = [&](uint32_t Count) {
        return std::to_string(Cpu / Count * Count) + '-' + std::to_string(Cpu / Count * Count + Count - 1) + '\n';
      };
      const uint32_t First = Cpu % Machine.SiblingDistance;
      const std::string Core = Machine.SiblingDistance == 1
                                   ? Around(Machine.Core)
                                   : std::to_string(First) + ',' + std::to_string(First + Machine.SiblingDistance);
      const std::string Folder = "/sys/devices/system/cpu/cpu" + std::to_string(Cpu);
      write("/sys/devices/system/node/node" + std::to_string(Cpu / Machine.Package) + "/cpulist",
            Around(Machine.Package));
      write(Folder + "/topology/core_siblings_list", Around(Machine.Package));
      write(Folder + "/topology/thread_siblings_list", Core);
      write(Folder + "/cpu_capacity", Cpu < Machine.LittleCpus ? "512\n" : std::to_string(1024 - Cpu));
      for (const int Index : {0, 1, 2, 3}) {
        write(Folder + "/cache/index" + std::to_string(Index) + "/level", std::to_string(std::max(Index, 1)));
        write(Folder + "/cache/index" + std::to_string(Index) + "/shared_cpu_list",
              Index == 3 ? Around(Machine.L3) : Core);
      }
    }
    return placeWorkers(Allowed, Workers, Root);
  }
};

using CgroupTest = FakeRoot;

TEST_F(PlacementTest, EachCpuGetsOneWorker) {
  const Placement Places = placeOn({.Cpus = 128, .Package = 64, .L3 = 8, .Core = 1}, sequence(0, 128), 128);
  for (uint32_t Worker = 0; Worker < 128; ++Worker)
    EXPECT_EQ(Places.Cpus[Worker], Numbers{Worker});
  EXPECT_EQ(Places.WorkerOfCpu, sequence(0, 128));
}

TEST_F(PlacementTest, PhysicalCoresComeBeforeTheirSiblings) {
  // As Linux numbers them: CPU 4 is the sibling of CPU 0.
  const Placement Places =
      placeOn({.Cpus = 8, .Package = 8, .L3 = 8, .Core = 2, .SiblingDistance = 4}, sequence(0, 8), 4);
  EXPECT_EQ(Places.Cpus, (std::vector<Numbers>{{0, 4}, {1, 5}, {2, 6}, {3, 7}}));
}

TEST_F(PlacementTest, FewWorkersGetRoomToAvoidOtherProcesses) {
  EXPECT_EQ(placeOn(TwoSockets, sequence(0, 32), 2).Cpus, (std::vector{sequence(0, 16), sequence(16, 16)}));
}

TEST_F(PlacementTest, WorkersStayInsideTheAllowedCpus) {
  EXPECT_EQ(placeOn(TwoSockets, {3, 4, 20}, 3).Cpus, (std::vector<Numbers>{{3}, {4}, {20}}));
  EXPECT_EQ(placeOn(TwoSockets, {5, 6}, 4).Cpus, (std::vector<Numbers>{{5}, {5}, {6}, {6}}));
}

TEST_F(PlacementTest, TeamsSplitByDomain) {
  const Placement Places = placeOn(TwoSockets, sequence(0, 32), 32);
  const std::vector<Team> Nodes = Places.split(Team(sequence(0, 32)), Domain::Numa);
  ASSERT_EQ(Nodes.size(), 2U);
  EXPECT_EQ(Nodes[1].members(), sequence(16, 16));
  EXPECT_EQ(Places.split(Nodes[1], Domain::L3).at(1).members(), sequence(24, 8));
  EXPECT_EQ(Places.split(Nodes[0], Domain::L2).size(), 8U);
  EXPECT_TRUE(Places.split(Nodes[0], Domain::L4).empty());
  EXPECT_TRUE(placeOn(TwoSockets, sequence(0, 32), 2).split(Team({0, 1}), Domain::L3).empty());
}

TEST_F(PlacementTest, PartsWithoutAWorkerJoinTheirNeighbour) {
  EXPECT_EQ(placeOn(TwoSockets, sequence(0, 32), 3).Cpus,
            (std::vector{sequence(0, 8), sequence(8, 8), sequence(16, 16)}));
  EXPECT_EQ(placeOn(TwoSockets, sequence(0, 6), 2).Cpus, (std::vector{sequence(0, 2), sequence(2, 4)}));
}

TEST_F(PlacementTest, LittleCoresAreUsedOnlyWhenTheOthersAreTaken) {
  constexpr Shape Laptop{.Cpus = 8, .Package = 8, .L3 = 8, .Core = 1, .LittleCpus = 4};
  EXPECT_EQ(placeOn(Laptop, sequence(0, 8), 2).Cpus, (std::vector<Numbers>{{4, 5}, {6, 7}}));
  EXPECT_EQ(placeOn(Laptop, sequence(0, 8), 8).WorkerOfCpu, sequence(0, 8));
}

TEST_F(PlacementTest, AMachineThatSaysNothingIsFlat) {
  const Placement Places = placeWorkers({0, 1, 2, 3}, 2, Root);
  EXPECT_EQ(Places.Cpus, (std::vector<Numbers>{{0, 1}, {2, 3}}));
  EXPECT_TRUE(Places.split(Team({0, 1}), Domain::L3).empty());
}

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
