#include "weft/device/Placement.h"

#include "weft/device/Machine.h"
#include "weft/device/Processor.h"
#include "weft/process/HostCpus.h"
#include "weft/process/PerProcess.h"

#include <hwloc.h>
#include <map>
#include <memory>

namespace weft::device {
namespace {

using Topology = std::unique_ptr<hwloc_topology, decltype([](hwloc_topology_t T) { hwloc_topology_destroy(T); })>;
using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype([](hwloc_bitmap_t B) { hwloc_bitmap_free(B); })>;

Topology newTopology() {
  hwloc_topology_t Created = nullptr;
  if (hwloc_topology_init(&Created) != 0)
    throw std::bad_alloc();
  hwloc_topology_set_flags(Created, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  return Topology(Created);
}

uint32_t domainOf(hwloc_topology_t Machine, hwloc_obj_type_t Type, hwloc_const_bitmap_t Cpus) {
  for (hwloc_obj_t Part = nullptr; (Part = hwloc_get_next_obj_by_type(Machine, Type, Part));)
    if (hwloc_bitmap_isincluded(Cpus, Part->cpuset))
      return Part->logical_index;
  return Placement::None;
}

bool loadRestricted(hwloc_topology_t Machine, const std::vector<unsigned> &Allowed) {
  const Bitmap Set(hwloc_bitmap_alloc());
  for (const unsigned Cpu : Allowed)
    hwloc_bitmap_set(Set.get(), Cpu);
  return hwloc_topology_load(Machine) == 0 &&
         hwloc_topology_restrict(Machine, Set.get(), HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0;
}

/// Leaves every worker without CPUs, and so unpinned, if the machine cannot be read.
Placement place(hwloc_topology_t Machine, const std::vector<unsigned> &Allowed, uint32_t Workers) {
  constexpr std::array<hwloc_obj_type_t, DomainCount> Types{HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE,
                                                            HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};
  Placement Result;
  Result.Cpus.resize(Workers);
  Result.Domains.fill(std::vector(Workers, Placement::None));
  if (!loadRestricted(Machine, Allowed))
    return Result;

  std::vector<hwloc_bitmap_t> Slices(Workers);
  hwloc_obj_t Root = hwloc_get_root_obj(Machine);
  hwloc_distrib(Machine, &Root, 1, Slices.data(), Workers, INT_MAX, 0);
  Result.WorkerOfCpu.assign(Allowed.back() + 1, Placement::None);
  for (uint32_t Worker = 0; Worker < Workers; ++Worker) {
    const Bitmap Slice(Slices[Worker]);
    for (int Cpu = -1; (Cpu = hwloc_bitmap_next(Slice.get(), Cpu)) >= 0;) {
      Result.Cpus[Worker].push_back(Cpu);
      Result.WorkerOfCpu[Cpu] = Worker;
    }
    for (unsigned Kind = 0; Kind < DomainCount; ++Kind)
      Result.Domains[Kind][Worker] = domainOf(Machine, Types[Kind], Slice.get());
  }
  return Result;
}

struct HostPlacement : Placement {
  HostPlacement() {
    const DefaultFloatMode Mode;
    const Topology Machine = newTopology();
    Placement::operator=(place(Machine.get(), hostCpus(), workerBudget().Count));
  }
};

} // namespace

std::vector<Team> Placement::split(const Team &Workers, Domain Kind) const {
  std::map<uint32_t, std::vector<uint32_t>> Members;
  for (const uint32_t Worker : Workers.members())
    Members[Domains[static_cast<unsigned>(Kind)][Worker]].push_back(Worker);
  std::vector<Team> Teams;
  if (!Members.contains(None))
    for (auto &Part : Members)
      Teams.emplace_back(std::move(Part.second));
  return Teams;
}

Placement placeOnSynthetic(const char *Machine, const std::vector<unsigned> &Allowed, uint32_t Workers) {
  const Topology Described = newTopology();
  hwloc_topology_set_synthetic(Described.get(), Machine);
  return place(Described.get(), Allowed, Workers);
}

const Placement &placement() { return PerProcess<HostPlacement>::get(); }

const Placement *placementIfKnown() { return PerProcess<HostPlacement>::ifMade(); }

} // namespace weft::device
