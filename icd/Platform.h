// What the platform's and the devices' entry points share.
#pragma once

#include "InfoWriter.h"

#include "weft/runtime/Device.h"

#include <vector>

namespace weft {

/// Of the platform and its devices: 3.1, or 3.0 under a profile that lacks a part of that.
cl_version openClVersion();
std::string openClVersionText();
inline bool hasOpenCl31() { return openClVersion() >= CL_MAKE_VERSION(3, 1, 0); }

/// The table that every handle points at.
const void *dispatchTable();

/// The root devices of that type. There is at least one, or this throws.
std::vector<Device *> devicesOfType(cl_device_type Type);

cl_name_version namedVersion(std::string_view Name, cl_version Version);
/// The OpenCL C features, or else the extensions.
std::vector<cl_name_version> listFeatures(bool OfLanguage);
/// The names, with spaces between them.
void writeNames(const InfoWriter &Out, std::span<const cl_name_version> Entries);

/// The ways in which clCreateSubDevices can split a device by affinity.
cl_device_affinity_domain affinityDomains(const Device &Whole);

Device &unwrapDeviceOf(const Context &Owner, cl_device_id Handle);

inline std::vector<cl_device_id> wrapAll(const std::vector<Ref<Device>> &Devices) {
  std::vector<cl_device_id> Handles;
  Handles.reserve(Devices.size());
  for (const Ref<Device> &Each : Devices)
    Handles.push_back(wrap(Each.get()));
  return Handles;
}

} // namespace weft
