// What the OpenCL headers that Weft builds against lack, or have in an outdated form, as the specification has it.
#pragma once

#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#ifndef CL_DEVICE_SPIRV_EXTENSIONS_KHR
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB
#endif

#ifndef CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#endif

#ifndef CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR
#define CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR 0x1076
#define CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR (1 << 0)
#define CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR (1 << 1)
#define CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR (1 << 2)
#endif

#ifndef CL_MEM_DEVICE_ADDRESS_EXT
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
#endif

#ifndef CL_MEM_IMMUTABLE_EXT
#define CL_MEM_IMMUTABLE_EXT (1 << 6)
#endif

#ifndef CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR (1 << 0)
#endif

/// Applications find these by clGetExtensionFunctionAddressForPlatform. The namespace keeps them apart from the
/// headers' functions of the same names, which may be those of another revision.
namespace weft::api {

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t, void *,
                                        cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
                                         const void *, cl_uint, const cl_event *, cl_event *);
cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id, cl_program, const char *, size_t *, void **);

cl_int clSetKernelArgDevicePointerEXT(cl_kernel, cl_uint, cl_ulong);

inline constexpr cl_version CommandBufferRevision = CL_MAKE_VERSION(0, 9, 8);
inline constexpr cl_version MutableDispatchRevision = CL_MAKE_VERSION(0, 9, 5);

/// CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR, and the cl_mutable_dispatch_config_khr that it stands for.
inline constexpr cl_uint DispatchUpdateType = 0;
struct DispatchUpdate {
  cl_mutable_command_khr Command;
  cl_uint ArgumentCount;
  cl_uint SvmArgumentCount;
  cl_uint ExecutionInfoCount;
  cl_uint Dimensions;
  const cl_mutable_dispatch_arg_khr *Arguments;
  const cl_mutable_dispatch_arg_khr *SvmArguments;
  const cl_mutable_dispatch_exec_info_khr *ExecutionInfo;
  const size_t *Offset;
  const size_t *Global;
  const size_t *Local;
};

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint, const cl_command_queue *, const cl_properties *, cl_int *);
cl_int clRetainCommandBufferKHR(cl_command_buffer_khr);
cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr);
cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr);
cl_int clEnqueueCommandBufferKHR(cl_uint, cl_command_queue *, cl_command_buffer_khr, cl_uint, const cl_event *,
                                 cl_event *);
cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr, cl_uint, size_t, void *, size_t *);
cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr, cl_uint, const cl_uint *, const void **);
cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr, cl_uint, size_t, void *, size_t *);

/// A call that records a command. Its own parameters stand between those that all such calls have.
template <class... Own>
using RecordingCall = cl_int(cl_command_buffer_khr, cl_command_queue, const cl_properties *, Own..., cl_uint,
                             const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *);
using Triple = const size_t *;

RecordingCall<> clCommandBarrierWithWaitListKHR;
RecordingCall<cl_mem, cl_mem, size_t, size_t, size_t> clCommandCopyBufferKHR;
RecordingCall<cl_mem, cl_mem, Triple, Triple, Triple, size_t, size_t, size_t, size_t> clCommandCopyBufferRectKHR;
RecordingCall<cl_mem, cl_mem, size_t, Triple, Triple> clCommandCopyBufferToImageKHR;
RecordingCall<cl_mem, cl_mem, Triple, Triple, Triple> clCommandCopyImageKHR;
RecordingCall<cl_mem, cl_mem, Triple, Triple, size_t> clCommandCopyImageToBufferKHR;
RecordingCall<cl_mem, const void *, size_t, size_t, size_t> clCommandFillBufferKHR;
RecordingCall<cl_mem, const void *, Triple, Triple> clCommandFillImageKHR;
RecordingCall<cl_kernel, cl_uint, Triple, Triple, Triple> clCommandNDRangeKernelKHR;
RecordingCall<void *, const void *, size_t> clCommandSVMMemcpyKHR;
RecordingCall<void *, const void *, size_t, size_t> clCommandSVMMemFillKHR;

} // namespace weft::api
