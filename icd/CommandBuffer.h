// What the entry points of command buffers share.
#pragma once

#include "Boundary.h"

#include "weft/runtime/CommandBuffer.h"

namespace weft {

inline constexpr std::string_view MutableDispatch = "cl_khr_command_buffer_mutable_dispatch";

inline constexpr cl_mutable_dispatch_fields_khr UpdatableFields =
    CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR | CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR |
    CL_MUTABLE_DISPATCH_ARGUMENTS_KHR | CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

/// Whether a cl_mutable_dispatch_asserts_khr promises that no update adds groups.
bool checkedAssertions(cl_bitfield Assertions);

/// Leaves the zeros that stand for no local size if Local is null.
void setGivenLocalSize(device::NdRange &Range, const size_t *Local);

/// The command for a recorded launch, or null if it may lack arguments and does.
Ref<Command> createRecordedLaunch(Queue &Target, const Kernel &Launched, const device::NdRange &Range,
                                  bool MayBeIncomplete);

} // namespace weft
