#include "weft/runtime/SubGroupSize.h"

#include "weft/device/Profile.h"

namespace weft {

uint32_t attributedSubGroupSize(const abi::KernelDescription &Kernel) {
  return Kernel.Attributes.find("intel_reqd_sub_group_size") != std::string::npos ? Kernel.RequiredSubGroupSize : 0;
}

uint32_t chooseSubGroupSize(const abi::KernelDescription &Declared, const abi::Semantics &Meaning) {
  if (const uint32_t Attributed = attributedSubGroupSize(Declared))
    return Attributed;
  if (Meaning.SubGroupSize != 0)
    return Meaning.SubGroupSize;
  return Declared.RequiredSubGroupSize != 0 ? Declared.RequiredSubGroupSize : device::profile().SubGroupSize;
}

} // namespace weft
