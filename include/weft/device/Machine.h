// How much of the machine this process may use. Each fact is read when it is first asked for.
#pragma once

#include "weft/device/Team.h"

#include <cstdint>
#include <optional>
#include <string>

namespace weft::device {

/// The tightest limits of the process's control group and those above it, in either version of cgroups. Root is what
/// /proc and /sys lie under.
std::optional<uint32_t> cgroupCpus(const std::string &Root = "");
std::optional<uint64_t> cgroupMemoryBytes(const std::string &Root = "");

struct WorkerBudget {
  uint32_t Count = 1;
  bool Pinned = false; ///< Not under a CPU quota, where other containers share the CPUs.
  bool MaySpin = false;
};
const WorkerBudget &workerBudget();

const Team &allWorkers();

uint64_t memoryBytes();

/// What the device offers of so much memory.
struct MemoryLimits {
  uint64_t GlobalBytes;
  uint64_t AllocationBytes;
};
MemoryLimits memoryLimitsOf(uint64_t Bytes);

uint64_t lastLevelCacheBytes();
uint32_t clockMegahertz();

} // namespace weft::device
