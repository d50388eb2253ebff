// The queries about a kernel's work-groups and sub-groups on one device.
#include "InfoWriter.h"

#include "weft/device/Groups.h"
#include "weft/device/Profile.h"
#include "weft/runtime/Kernel.h"
#include "weft/runtime/SubGroupSize.h"

namespace weft {
namespace {

const abi::KernelDescription &describedOn(const Kernel &Subject, cl_device_id Handle) {
  const Program &Parent = Subject.program();
  if (!Handle) {
    require(Parent.devices().size() == 1, CL_INVALID_DEVICE, "device is null, but the kernel has several");
    return Subject.description();
  }
  const Kernel::OnDevice *Found = Subject.find(unwrap<Device>(Handle));
  require(Found != nullptr, CL_INVALID_DEVICE, "the kernel has not been built for the device");
  return Found->Code->description();
}

void queryGroups(const Kernel &Subject, const abi::KernelDescription &Declared, cl_kernel_work_group_info Name,
                 InfoWriter Out) {
  const auto [X, Y, Z] = Declared.RequiredLocalSize;
  const device::Profile &Limits = device::profile();
  switch (Name) {
  case CL_KERNEL_WORK_GROUP_SIZE:
    return Out.write<size_t>(std::min(device::maxGroupSize(Declared), X != 0 ? UINT64_MAX : Limits.KernelGroupSize));
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return Out.writeArray<size_t>(device::Sizes{X, Y, Z});
  case CL_KERNEL_LOCAL_MEM_SIZE: return Out.write<cl_ulong>(Subject.localBytes(Declared));
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return Out.write<size_t>(std::min(Limits.RunsInWarps ? Limits.SubGroupSize : device::PreferredRowMultiple,
                                      device::maxGroupSize(Declared)));
  case CL_KERNEL_PRIVATE_MEM_SIZE: return Out.write<cl_ulong>(Declared.PrivateBytes);
  case CL_KERNEL_SPILL_MEM_SIZE_INTEL: return Out.write<cl_ulong>(0);
  default: refuseQuery();
  }
}

uint64_t subGroupSize(const abi::KernelDescription &Declared) {
  return Declared.RequiredSubGroupSize != 0 ? Declared.RequiredSubGroupSize : abi::DefaultSubGroupSize;
}

uint64_t subGroupsIn(const abi::KernelDescription &Declared, uint64_t Items) {
  return (Items + subGroupSize(Declared) - 1) / subGroupSize(Declared);
}

size_t dimensionsIn(size_t Bytes) {
  require(Bytes % sizeof(size_t) == 0 && Bytes != 0 && Bytes <= sizeof(device::Sizes), CL_INVALID_VALUE,
          "a size is not that of one, two or three size_t");
  return Bytes / sizeof(size_t);
}

uint64_t itemsOfInput(size_t InputSize, const void *Input) {
  require(Input != nullptr, CL_INVALID_VALUE, "input_value is null");
  device::Sizes Local{1, 1, 1};
  std::copy_n(static_cast<const size_t *>(Input), dimensionsIn(InputSize), Local.begin());
  return device::volume(Local);
}

/// Zeros if no group of the kernel has that many whole sub-groups.
device::Sizes localSizeFor(const abi::KernelDescription &Declared, uint64_t SubGroups) {
  if (const auto [X, Y, Z] = Declared.RequiredLocalSize; X != 0)
    return subGroupsIn(Declared, device::volume({X, Y, Z})) == SubGroups ? device::Sizes{X, Y, Z} : device::Sizes{};
  const uint64_t Limit = std::min(device::maxGroupSize(Declared), device::profile().MaxItemSizes[0]);
  if (SubGroups == 0 || SubGroups > Limit / subGroupSize(Declared))
    return {};
  return {SubGroups * subGroupSize(Declared), 1, 1};
}

} // namespace
} // namespace weft

using namespace weft;

cl_int clGetKernelWorkGroupInfo(cl_kernel Handle, cl_device_id DeviceHandle, cl_kernel_work_group_info Name,
                                size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    const Kernel &Subject = unwrap<Kernel>(Handle);
    queryGroups(Subject, describedOn(Subject, DeviceHandle), Name, {Room, Value, SizeOut});
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel Handle, cl_device_id DeviceHandle, cl_kernel_sub_group_info Name,
                               size_t InputSize, const void *Input, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    const abi::KernelDescription &Declared = describedOn(unwrap<Kernel>(Handle), DeviceHandle);
    require(device::profile().has("__opencl_c_subgroups"), CL_INVALID_OPERATION, "the device has no sub-groups");
    const InfoWriter Out(Room, Value, SizeOut);
    switch (Name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      itemsOfInput(InputSize, Input);
      return Out.write<size_t>(subGroupSize(Declared));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return Out.write<size_t>(subGroupsIn(Declared, itemsOfInput(InputSize, Input)));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
      require(InputSize == sizeof(size_t), CL_INVALID_VALUE, "input_value_size is not that of a size_t");
      return Out.writeBytes(localSizeFor(Declared, itemsOfInput(InputSize, Input)).data(),
                            (Value || Room != 0 ? dimensionsIn(Room) : 3) * sizeof(size_t));
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: return Out.write<size_t>(subGroupsIn(Declared, device::maxGroupSize(Declared)));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return Out.write<size_t>(0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: return Out.write<size_t>(attributedSubGroupSize(Declared));
    default: refuseQuery();
    }
  });
}
