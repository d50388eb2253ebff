#include "Platform.h"

#include "weft/device/Futex.h"
#include "weft/device/Placement.h"

#include <bit>

namespace weft {
namespace {

using Teams = std::vector<device::Team>;
using Partition = std::vector<cl_device_partition_property>;

Teams consecutiveTeams(const device::Team &Whole, const std::vector<size_t> &Counts) {
  Teams Parts;
  auto Next = Whole.members().begin();
  for (const size_t Count : Counts) {
    Parts.emplace_back(std::vector(Next, Next + Count));
    Next += Count;
  }
  return Parts;
}

Teams splitEqually(const device::Team &Whole, cl_device_partition_property Each) {
  require(Each > 0, CL_INVALID_VALUE, "a sub-device needs at least one compute unit");
  require(Each <= Whole.size(), CL_INVALID_DEVICE_PARTITION_COUNT, "the device has fewer compute units than that");
  require(Each != Whole.size(), CL_DEVICE_PARTITION_FAILED, "the one part would be the whole device");
  return consecutiveTeams(Whole, std::vector<size_t>(Whole.size() / Each, Each));
}

Teams splitByCounts(const device::Team &Whole, const cl_device_partition_property *List, Partition &How) {
  std::vector<size_t> Counts;
  for (cl_device_partition_property Left = Whole.size(); *List != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++List) {
    require(*List > 0 && *List <= Left, CL_INVALID_DEVICE_PARTITION_COUNT,
            "a count is negative, or the counts exceed the device's compute units");
    Left -= *List;
    Counts.push_back(*List);
    How.push_back(*List);
  }
  require(!Counts.empty(), CL_INVALID_VALUE, "the list of counts is empty");
  How.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  return consecutiveTeams(Whole, Counts);
}

/// The first of the wanted domains that cuts the team in several parts, and those parts.
std::pair<cl_device_affinity_domain, Teams> splitAtFirst(const device::Team &Whole, cl_device_affinity_domain Wanted) {
  for (unsigned Kind = 0; Whole.size() > 1 && Kind < device::DomainCount; ++Kind)
    if ((Wanted >> Kind & 1) != 0)
      if (Teams Parts = device::placement().split(Whole, static_cast<device::Domain>(Kind)); Parts.size() > 1)
        return {1 << Kind, std::move(Parts)};
  return {};
}

Teams splitByAffinity(const Device &Whole, cl_device_affinity_domain Domain, Partition &How) {
  require(std::has_single_bit(Domain) && (Domain & affinityDomains(Whole)) != 0, CL_INVALID_VALUE,
          "the device cannot be split by that affinity domain");
  auto [Used, Parts] =
      splitAtFirst(Whole.team(), Domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE ? ~0U : Domain);
  How.push_back(Used);
  return std::move(Parts);
}

/// How gets the properties as the sub-devices report them.
Teams split(const Device &Whole, const cl_device_partition_property *Properties, Partition &How) {
  require(Properties != nullptr, CL_INVALID_VALUE, "properties is null");
  How = {Properties[0]};
  if (Properties[0] == CL_DEVICE_PARTITION_BY_COUNTS)
    return splitByCounts(Whole.team(), Properties + 1, How);
  require((Properties[0] == CL_DEVICE_PARTITION_EQUALLY || Properties[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN) &&
              Properties[2] == 0,
          CL_INVALID_VALUE, "properties must name exactly one way to partition");
  if (Properties[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
    return splitByAffinity(Whole, Properties[1], How);
  How.push_back(Properties[1]);
  return splitEqually(Whole.team(), Properties[1]);
}

bool isRootDevice(cl_device_id Handle) {
  const Object *Found = objectOf(Handle);
  return Found && Found->Tag == Device::Kind && !static_cast<const Device *>(Found)->parent();
}

} // namespace

cl_device_affinity_domain affinityDomains(const Device &Whole) {
  cl_device_affinity_domain Domains = 0;
  for (unsigned Kind = 0; Kind < device::DomainCount; ++Kind)
    Domains |= splitAtFirst(Whole.team(), 1 << Kind).first;
  return Domains != 0 ? Domains | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE : 0;
}

} // namespace weft

using namespace weft;

cl_int clCreateSubDevices(cl_device_id Handle, const cl_device_partition_property *Properties, cl_uint Room,
                          cl_device_id *Devices, cl_uint *CountOut) {
  return apiCall(Handle, [&] {
    Device &Whole = unwrap<Device>(Handle);
    require(Whole.team().size() > 1, CL_INVALID_VALUE, "a device with one compute unit cannot be partitioned");
    Partition How;
    const Teams Parts = split(Whole, Properties, How);
    How.push_back(0);
    if (Devices) {
      require(Room >= Parts.size(), CL_INVALID_VALUE, "num_devices is less than the number of sub-devices");
      std::vector<Ref<Device>> Made;
      for (const device::Team &Part : Parts)
        Made.push_back(makeRef<Device>(Whole, Part, How));
      std::ranges::transform(Made, Devices, publish<Device>);
    }
    if (CountOut)
      *CountOut = Parts.size();
  });
}

cl_int clRetainDevice(cl_device_id Handle) { return isRootDevice(Handle) ? CL_SUCCESS : retainHandle<Device>(Handle); }

cl_int clReleaseDevice(cl_device_id Handle) {
  return isRootDevice(Handle) ? CL_SUCCESS : releaseHandle<Device>(Handle);
}

cl_int clGetDeviceAndHostTimer(cl_device_id Handle, cl_ulong *DeviceTime, cl_ulong *HostTime) {
  return apiCall(Handle, [&] {
    unwrap<Device>(Handle);
    require(DeviceTime && HostTime, CL_INVALID_VALUE, "a timestamp pointer is null");
    *DeviceTime = *HostTime = device::now();
  });
}

cl_int clGetHostTimer(cl_device_id Handle, cl_ulong *HostTime) {
  return apiCall(Handle, [&] {
    unwrap<Device>(Handle);
    require(HostTime != nullptr, CL_INVALID_VALUE, "host_timestamp is null");
    *HostTime = device::now();
  });
}
