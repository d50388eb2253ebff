#include "weft/runtime/LaunchChecks.h"

#include "weft/device/Profile.h"
#include "weft/runtime/Error.h"

#include <algorithm>

namespace weft {

using device::profile;

device::NdRange checkedGlobalRange(uint32_t Dimensions, const size_t *Offset, const size_t *Global) {
  require(Dimensions >= 1 && Dimensions <= 3, CL_INVALID_WORK_DIMENSION, "work_dim is not 1, 2 or 3");
  device::NdRange Range{.Dimensions = Dimensions};
  uint64_t Items = 1;
  bool TooMany = false;
  for (uint32_t Axis = 0; Axis < Dimensions; ++Axis) {
    Range.Global[Axis] = Global ? Global[Axis] : 0;
    Range.Offset[Axis] = Offset ? Offset[Axis] : 0;
    require(Range.Offset[Axis] <= SIZE_MAX - Range.Global[Axis], CL_INVALID_GLOBAL_OFFSET,
            "an offset and its global size together exceed size_t");
    TooMany |= __builtin_mul_overflow(Items, Range.Global[Axis], &Items);
  }
  require(!TooMany || std::ranges::count(Range.Global, 0) != 0, CL_INVALID_GLOBAL_WORK_SIZE,
          "the number of work-items exceeds size_t");
  return Range;
}

void checkLocalSize(const abi::KernelDescription &Declared, const size_t *Local, device::NdRange &Range) {
  const auto [X, Y, Z] = Declared.RequiredLocalSize;
  if (!Local && X == 0)
    return;
  Range.Local = {1, 1, 1};
  std::copy_n(Local ? Local : device::Sizes{X, Y, Z}.data(), Range.Dimensions, Range.Local.begin());
  require(X == 0 || Range.Local == device::Sizes{X, Y, Z}, CL_INVALID_WORK_GROUP_SIZE,
          "the local size is not the kernel's reqd_work_group_size");
  const bool MustDivide = Declared.RequiresUniformGroups || !profile().NonUniformGroups;
  const uint64_t Limit = device::maxGroupSize(Declared);
  for (const unsigned Axis : {0, 1, 2}) {
    require(Range.Local[Axis] != 0, CL_INVALID_WORK_GROUP_SIZE, "a local size is zero");
    require(Range.Local[Axis] <= profile().MaxItemSizes[Axis], CL_INVALID_WORK_ITEM_SIZE,
            "a local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES");
    require(!MustDivide || Range.Global[Axis] % Range.Local[Axis] == 0, CL_INVALID_WORK_GROUP_SIZE,
            "the local size does not divide the global size, and the kernel needs uniform groups");
  }
  require(device::volume(Range.Local) <= Limit, CL_INVALID_WORK_GROUP_SIZE,
          "the group exceeds CL_KERNEL_WORK_GROUP_SIZE");
}

void requireWithin(uint64_t Used, uint64_t Limit, const char *What) {
  if (Used > Limit)
    refuse(CL_OUT_OF_RESOURCES,
           "the kernel uses " + std::to_string(Used) + " " + What + ", and the device allows " + std::to_string(Limit));
}

} // namespace weft
