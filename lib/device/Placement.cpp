#include "weft/device/Placement.h"

#include "Topology.h"
#include "weft/device/Machine.h"
#include "weft/process/HostCpus.h"
#include "weft/process/PerProcess.h"

#include <algorithm>
#include <map>
#include <span>

namespace weft::device {
namespace {

using Slice = std::span<const Cpu>;

/// Shares the workers among the parts of the machine in proportion to their CPUs. A part that gets none joins the slice
/// before it.
void distribute(Slice Whole, size_t Workers, unsigned Part, std::vector<Slice> &Slices) {
  if (Workers == 1 || Whole.size() == 1) {
    Slices.insert(Slices.end(), Workers, Whole);
    return;
  }
  const auto WorkersOfFirst = [&](size_t Cpus) { return (Cpus * Workers + Whole.size() - 1) / Whole.size(); };
  for (size_t Start = 0, End = 0; Start < Whole.size(); Start = End) {
    while (End < Whole.size() && Whole[End].Parts[Part] == Whole[Start].Parts[Part])
      ++End;
    if (const size_t Share = WorkersOfFirst(End) - WorkersOfFirst(Start); Share != 0)
      distribute(Whole.subspan(Start, End - Start), Share, Part + 1, Slices);
    else
      Slices.back() = Slice(Slices.back().data(), Slices.back().size() + End - Start);
  }
}

/// Leaves out the little cores, if there are enough others. Those of one design differ slightly too.
std::vector<unsigned> fastEnough(const std::string &Root, const std::vector<unsigned> &Allowed, uint32_t Workers) {
  if (Workers >= Allowed.size())
    return Allowed;
  std::vector<uint64_t> Capacities(Allowed.size());
  std::ranges::transform(Allowed, Capacities.begin(), [&](unsigned Number) { return capacityOf(Root, Number); });
  std::vector<uint64_t> Sorted = Capacities;
  std::ranges::sort(Sorted, std::greater());
  std::vector<unsigned> Kept;
  for (size_t Index = 0; Index < Allowed.size(); ++Index)
    if (4 * Capacities[Index] >= 3 * Sorted[Workers - 1])
      Kept.push_back(Allowed[Index]);
  return Kept;
}

struct HostPlacement : Placement {
  HostPlacement() : Placement(placeWorkers(hostCpus(), workerBudget().Count)) {}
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

Placement placeWorkers(const std::vector<unsigned> &Allowed, uint32_t Workers, const std::string &Root) {
  Placement Result;
  if (Allowed.empty()) {
    Result.Cpus.resize(Workers);
    Result.Domains.fill(std::vector(Workers, Placement::None));
    return Result;
  }
  const std::vector<Cpu> Machine = readTopology(Root, fastEnough(Root, Allowed, Workers));
  std::vector<Slice> Slices;
  distribute(Machine, Workers, 0, Slices);
  Result.WorkerOfCpu.assign(Allowed.back() + 1, Placement::None);
  for (const Slice Own : Slices) {
    std::vector<uint32_t> &Numbers = Result.Cpus.emplace_back();
    for (const Cpu &Each : Own) {
      Numbers.push_back(Each.number());
      Result.WorkerOfCpu[Each.number()] = Result.Cpus.size() - 1;
    }
    std::ranges::sort(Numbers);
    for (unsigned Kind = 0; Kind < DomainCount; ++Kind) {
      const auto DomainOf = [&](const Cpu &Each) { return Each.Parts[Cpu::FirstDomain + Kind]; };
      const bool IsInOne = std::ranges::count(Own, DomainOf(Own[0]), DomainOf) == std::ssize(Own);
      Result.Domains[Kind].push_back(IsInOne ? DomainOf(Own[0]) : Placement::None);
    }
  }
  return Result;
}

const Placement &placement() { return PerProcess<HostPlacement>::get(); }

const Placement *placementIfKnown() { return PerProcess<HostPlacement>::ifMade(); }

} // namespace weft::device
