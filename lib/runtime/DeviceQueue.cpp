#include "weft/runtime/DeviceQueue.h"

namespace weft {
namespace {

uint64_t newNumber() {
  static std::atomic<uint32_t> Count{0};
  return ++Count;
}

} // namespace

DeviceQueue::DeviceQueue(Context &Owner, Device &Target, cl_command_queue_properties Bits, uint32_t Bytes,
                         std::vector<cl_queue_properties> Given)
    : ContextObject(Kind, Owner), Executor(Target), Properties(Bits), PropertyList(std::move(Given)),
      Value(newNumber() << 32 | Bytes) {}

DeviceQueue &DeviceQueue::open(Context &Owner, Device &Target, cl_command_queue_properties Bits, uint32_t Bytes,
                               std::vector<cl_queue_properties> Given) {
  const auto Made = Ref<DeviceQueue>::adopt(new DeviceQueue(Owner, Target, Bits, Bytes, std::move(Given)));
  auto &[Lock, Defaults] = Owner.defaultDeviceQueues();
  const std::lock_guard Guard(Lock);
  DeviceQueue *Opened = Made.get();
  if ((Bits & CL_QUEUE_ON_DEVICE_DEFAULT) != 0)
    Opened = Defaults.try_emplace(&Target, Opened).first->second;
  Opened->retainForApplication();
  return *Opened;
}

void DeviceQueue::close() {
  const Ref<DeviceQueue> Self(this);
  auto &[Lock, Defaults] = context().defaultDeviceQueues();
  const std::lock_guard Guard(Lock);
  if (applicationCount() == 1)
    std::erase_if(Defaults, [this](const auto &Entry) { return Entry.second == this; });
  releaseForApplication();
}

Ref<DeviceQueue> DeviceQueue::defaultOf(Context &Owner, const Device &Target) {
  auto &[Lock, Defaults] = Owner.defaultDeviceQueues();
  const std::lock_guard Guard(Lock);
  const auto Found = Defaults.find(&Target);
  return Ref<DeviceQueue>(Found == Defaults.end() ? nullptr : Found->second);
}

void DeviceQueue::makeDefault() {
  auto &[Lock, Defaults] = context().defaultDeviceQueues();
  const std::lock_guard Guard(Lock);
  Defaults[Executor.get()] = this;
}

} // namespace weft
