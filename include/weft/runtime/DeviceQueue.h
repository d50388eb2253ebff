#pragma once

#include "weft/runtime/Context.h"

namespace weft {

/// A queue that kernels enqueue to. It only limits how much a launch may have waiting; the launch holds that itself.
class DeviceQueue final : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::DeviceQueue;
  static constexpr uint32_t PreferredBytes = 16 << 20, MaxBytes = 256 << 20, MaxEvents = 1 << 20;

  /// Gives the application a reference. Under CL_QUEUE_ON_DEVICE_DEFAULT, that is to the default queue if there is one.
  static DeviceQueue &open(Context &Owner, Device &Target, cl_command_queue_properties Bits, uint32_t Bytes,
                           std::vector<cl_queue_properties> Given);
  /// In place of releaseForApplication.
  void close();

  /// Null if the device has none.
  static Ref<DeviceQueue> defaultOf(Context &Owner, const Device &Target);
  void makeDefault();

  Device &device() const { return *Executor; }
  cl_command_queue_properties properties() const { return Properties; }
  const std::vector<cl_queue_properties> &propertyList() const { return PropertyList; }

  /// A kernel's queue_t. It holds all that a launch needs, so the queue may be released while that runs.
  uint64_t kernelValue() const { return Value; }
  static uint32_t bytesOf(uint64_t KernelValue) { return KernelValue; }

private:
  DeviceQueue(Context &Owner, Device &Target, cl_command_queue_properties Bits, uint32_t Bytes,
              std::vector<cl_queue_properties> Given);

  Ref<Device> Executor;
  cl_command_queue_properties Properties;
  std::vector<cl_queue_properties> PropertyList;
  uint64_t Value;
};

} // namespace weft
