// What the calls that enqueue or set something have in common with those that record or update it in a command buffer.
// Each function checks its arguments as the call of the same name does.
#pragma once

#include "Enqueue.h"

#include "weft/device/Groups.h"
#include "weft/runtime/Kernel.h"

namespace weft {

void copyBuffer(Enqueue &Call, cl_mem SourceHandle, cl_mem TargetHandle, size_t SourceOffset, size_t TargetOffset,
                size_t Size);
void copyBufferRect(Enqueue &Call, cl_mem SourceHandle, cl_mem TargetHandle, const size_t *SourceOrigin,
                    const size_t *TargetOrigin, const size_t *Region, size_t SourceRowPitch, size_t SourceSlicePitch,
                    size_t TargetRowPitch, size_t TargetSlicePitch);
void fillBuffer(Enqueue &Call, cl_mem Handle, const void *Pattern, size_t PatternSize, size_t Offset, size_t Size);
void copyImage(Enqueue &Call, cl_mem SourceHandle, cl_mem TargetHandle, const size_t *SourceOrigin,
               const size_t *TargetOrigin, const size_t *Region);
void copyImageToBuffer(Enqueue &Call, cl_mem ImageHandle, cl_mem BufferHandle, const size_t *Origin,
                       const size_t *Region, size_t Offset);
void copyBufferToImage(Enqueue &Call, cl_mem BufferHandle, cl_mem ImageHandle, size_t Offset, const size_t *Origin,
                       const size_t *Region);
void fillImage(Enqueue &Call, cl_mem ImageHandle, const void *Color, const size_t *Origin, const size_t *Region);

/// The kernel as it is on the queue's device.
const abi::KernelDescription &builtKernel(const Queue &Target, const Kernel &Launched);
/// The command for one launch. Its range has been through checkedGlobalRange, and Local may be null.
Ref<Command> createLaunch(Queue &Target, const Kernel &Launched, device::NdRange Range, const size_t *Local);

void setKernelArgument(Kernel &Subject, cl_uint Index, size_t Size, const void *Value);
void setKernelSvmArgument(Kernel &Subject, cl_uint Index, const void *Address);
void setKernelExecutionInfo(Kernel &Subject, cl_kernel_exec_info Name, size_t Size, const void *Value);

} // namespace weft
