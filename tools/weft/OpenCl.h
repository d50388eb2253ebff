// OpenCL drivers, reached through their dispatch tables. `weft` links no loader, so it starts on a machine without.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <string>
#include <vector>

namespace weft::cli {

/// Every handle starts with the address of its driver's table.
template <class Handle> const cl_icd_dispatch &driverOf(Handle Object) {
  return **reinterpret_cast<const cl_icd_dispatch *const *>(Object);
}

/// Loads this installation's libweft.so, past any loader.
cl_platform_id weftPlatform();

/// What the system's loader offers to programs. Fails if there is no loader.
std::vector<cl_platform_id> loaderPlatforms();

std::string platformName(cl_platform_id Platform);
std::vector<cl_device_id> devicesOf(cl_platform_id Platform);

/// Empty if the device does not know the query.
std::string deviceBytes(cl_device_id Device, cl_device_info Query);

template <class T> std::vector<T> deviceList(cl_device_id Device, cl_device_info Query) {
  const std::string Bytes = deviceBytes(Device, Query);
  std::vector<T> Values(Bytes.size() / sizeof(T));
  Bytes.copy(reinterpret_cast<char *>(Values.data()), Values.size() * sizeof(T));
  return Values;
}

template <class T> T deviceValue(cl_device_id Device, cl_device_info Query, T IfUnknown = {}) {
  const std::vector<T> Values = deviceList<T>(Device, Query);
  return Values.empty() ? IfUnknown : Values[0];
}

std::string deviceText(cl_device_id Device, cl_device_info Query);

} // namespace weft::cli
