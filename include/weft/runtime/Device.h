#pragma once

#include "weft/device/Team.h"
#include "weft/runtime/Object.h"

#include <CL/cl.h>

#include <optional>
#include <string>
#include <vector>

namespace weft {

/// A root device, or a sub-device with some of its workers. Their limits are those of device::profile().
class Device final : public Object {
public:
  static constexpr ObjectKind Kind = ObjectKind::Device;

  explicit Device(uint32_t RootIndex) : Object(Kind), Index(RootIndex) {}
  Device(Device &Whole, device::Team Part, std::vector<cl_device_partition_property> How)
      : Object(Kind), Index(Whole.Index), Parent(Whole), Workers(std::move(Part)), Partition(std::move(How)) {}

  uint32_t rootIndex() const { return Index; }
  Device *parent() const { return Parent.get(); }
  const device::Team &team() const;
  const std::vector<cl_device_partition_property> &partition() const { return Partition; }

  static cl_device_type type();
  static std::string vendor();
  /// Whether the host sees a memory object's bytes only as a copy, which mapping makes.
  static bool hasSeparateMemory();
  static cl_command_queue_properties queueProperties();
  static uint64_t globalBytes();
  static uint64_t maxAllocationBytes();

private:
  uint32_t Index;
  Ref<Device> Parent;
  std::optional<device::Team> Workers; ///< Of a sub-device.
  std::vector<cl_device_partition_property> Partition;
};

class Platform final : public Object {
public:
  static constexpr ObjectKind Kind = ObjectKind::Platform;

  static Platform &get();

  /// The root devices, which are never destroyed.
  static const std::vector<Device *> &devices();

private:
  Platform() : Object(Kind) {}
};

} // namespace weft
