// Which CPUs each worker runs on, and which caches and memory it shares with others.
#pragma once

#include "weft/device/Team.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weft::device {

/// From the widest to the narrowest, in the order of the bits of cl_device_affinity_domain.
enum class Domain : uint8_t { Numa, L4, L3, L2, L1 };
inline constexpr unsigned DomainCount = 5;

struct Placement {
  static constexpr uint32_t None = UINT32_MAX;

  /// For each worker. With fewer workers than CPUs each gets a slice of the machine (a core, a cache, a socket), inside
  /// which the kernel keeps it apart from other processes' workers.
  std::vector<std::vector<uint32_t>> Cpus;
  std::vector<uint32_t> WorkerOfCpu;
  /// For each kind of domain and each worker: the one that holds all of its CPUs, or None.
  std::array<std::vector<uint32_t>, DomainCount> Domains;

  /// One team for each such domain that these workers lie in; nothing if some worker lies in several.
  std::vector<Team> split(const Team &Workers, Domain Kind) const;
};

/// Allowed is sorted. If it is empty, so are the workers' CPUs. Root is what /sys lies under.
Placement placeWorkers(const std::vector<unsigned> &Allowed, uint32_t Workers, const std::string &Root = "");

/// This process's. The first call opens files, so it belongs in one of the host's own
/// calls: in the background it could take a descriptor that the host has closed and is about to open again.
const Placement &placement();
const Placement *placementIfKnown();

} // namespace weft::device
