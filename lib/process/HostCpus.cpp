#include "weft/process/HostCpus.h"

#include "OpenMp.h"
#include "weft/process/ServiceThread.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <sched.h>
#include <unistd.h>

namespace weft {
namespace {

/// Room for 8,192 CPUs, the most that Linux supports.
using CpuSet = std::array<cpu_set_t, 8>;

std::vector<unsigned> mainThreadCpus() {
  std::vector<unsigned> Numbers;
  if (CpuSet Cpus; sched_getaffinity(getpid(), sizeof Cpus, Cpus.data()) == 0) {
    const size_t Count = CPU_COUNT_S(sizeof Cpus, Cpus.data());
    for (unsigned Cpu = 0; Numbers.size() < Count; ++Cpu)
      if (CPU_ISSET_S(Cpu, sizeof Cpus, Cpus.data()))
        Numbers.push_back(Cpu);
  }
  return Numbers;
}

struct Answer {
  std::vector<unsigned> Bound;
  std::vector<unsigned> Given;
  const Answer *Older; ///< Another thread may still be reading it.
};

} // namespace

// Asking OpenMP enters the dynamic linker, so Weft's own threads go by the last answer.
std::vector<unsigned> hostCpus() {
  static std::atomic<const Answer *> Latest{nullptr};
  std::vector<unsigned> Bound = mainThreadCpus();
  const Answer *Known = Latest.load();
  if (Known && (onServiceThread() || Known->Bound == Bound))
    return Known->Given;
  std::vector<unsigned> Given = cpusBeforeOpenMpBinding(Bound);
  auto *Fresh = new Answer{std::move(Bound), std::move(Given), Known};
  while (!Latest.compare_exchange_weak(Fresh->Older, Fresh)) {
  }
  return Fresh->Given;
}

unsigned hostCpuCount() { return std::max<size_t>(hostCpus().size(), 1); }

void bindThisThread(const std::vector<unsigned> &Cpus) {
  CpuSet Set{};
  for (const unsigned Cpu : Cpus)
    CPU_SET_S(Cpu, sizeof Set, Set.data());
  sched_setaffinity(0, sizeof Set, Set.data());
}

} // namespace weft
