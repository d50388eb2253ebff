#include "weft/runtime/Device.h"

#include "weft/build/HostCode.h"
#include "weft/device/Machine.h"
#include "weft/device/Profile.h"
#include "weft/settings/Settings.h"

namespace weft {

const device::Team &Device::team() const { return Workers ? *Workers : device::allWorkers(); }

cl_device_type Device::type() {
  switch (device::profile().Kind) {
  case device::DeviceKind::Gpu: return CL_DEVICE_TYPE_GPU;
  case device::DeviceKind::Accelerator: return CL_DEVICE_TYPE_ACCELERATOR;
  case device::DeviceKind::Cpu: break;
  }
  return CL_DEVICE_TYPE_CPU;
}

std::string Device::vendor() {
  return settings().AsVendor && !device::profile().Vendor.empty() ? device::profile().Vendor : "Weft";
}

bool Device::hasSeparateMemory() {
  return device::profile().HasSeparateMemory || abi::includes(settings().Checks, abi::Check::Mapping);
}

cl_command_queue_properties Device::queueProperties() {
  return CL_QUEUE_PROFILING_ENABLE | (device::profile().OutOfOrderQueues ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
}

uint64_t Device::globalBytes() {
  return std::min(device::memoryLimitsOf(device::memoryBytes()).GlobalBytes, device::profile().GlobalBytes);
}

uint64_t Device::maxAllocationBytes() {
  const uint64_t Own = device::memoryLimitsOf(device::memoryBytes()).AllocationBytes;
  return std::min({Own, globalBytes(), device::profile().AllocationBytes});
}

Platform &Platform::get() {
  static auto *const Only = new Platform;
  return *Only;
}

const std::vector<Device *> &Platform::devices() {
  static const auto *const Roots = [] {
    auto *Made = new std::vector<Device *>;
    // A job that asked for a profile must not pass on some other device.
    const bool Usable = device::profileIsUsable() && build::diagnoseProcessor().empty();
    for (uint32_t Index = 0; Usable && Index < settings().Devices; ++Index)
      Made->push_back(new Device(Index));
    return Made;
  }();
  return *Roots;
}

} // namespace weft
