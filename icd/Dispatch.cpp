// How a loader and an application find the entry points.
#include "CommandBuffer.h"
#include "Platform.h"

#include "weft/device/Profile.h"

#include <CL/cl_icd.h>

#include <array>
#include <cstring>
#include <tuple>

namespace weft {
namespace {

/// Converts to any entry point of an extension that Weft lacks. A loader calls these without asking first.
struct Refusal {
  template <class Result, class... Parameters> using EntryPoint = Result (*)(Parameters...);

  template <class Result, class... Parameters> constexpr operator EntryPoint<Result, Parameters...>() const {
    return []([[maybe_unused]] Parameters... Values) -> Result {
      if constexpr (std::is_pointer_v<Result>) {
        if (cl_int *CodeOut = std::get<sizeof...(Values) - 1>(std::tie(Values...)))
          *CodeOut = CL_INVALID_OPERATION;
        return nullptr;
      } else {
        return CL_INVALID_OPERATION;
      }
    };
  }
};

constexpr cl_icd_dispatch Table = [] {
  cl_icd_dispatch Entries{};
#define OWN(NAME) Entries.NAME = NAME
  OWN(clGetPlatformIDs);
  OWN(clGetPlatformInfo);
  OWN(clGetDeviceIDs);
  OWN(clGetDeviceInfo);
  OWN(clCreateContext);
  OWN(clCreateContextFromType);
  OWN(clRetainContext);
  OWN(clReleaseContext);
  OWN(clGetContextInfo);
  OWN(clCreateCommandQueue);
  OWN(clRetainCommandQueue);
  OWN(clReleaseCommandQueue);
  OWN(clGetCommandQueueInfo);
  OWN(clSetCommandQueueProperty);
  OWN(clCreateBuffer);
  OWN(clCreateImage2D);
  OWN(clCreateImage3D);
  OWN(clRetainMemObject);
  OWN(clReleaseMemObject);
  OWN(clGetSupportedImageFormats);
  OWN(clGetMemObjectInfo);
  OWN(clGetImageInfo);
  OWN(clCreateSampler);
  OWN(clRetainSampler);
  OWN(clReleaseSampler);
  OWN(clGetSamplerInfo);
  OWN(clCreateProgramWithSource);
  OWN(clCreateProgramWithBinary);
  OWN(clRetainProgram);
  OWN(clReleaseProgram);
  OWN(clBuildProgram);
  OWN(clUnloadCompiler);
  OWN(clGetProgramInfo);
  OWN(clGetProgramBuildInfo);
  OWN(clCreateKernel);
  OWN(clCreateKernelsInProgram);
  OWN(clRetainKernel);
  OWN(clReleaseKernel);
  OWN(clSetKernelArg);
  OWN(clGetKernelInfo);
  OWN(clGetKernelWorkGroupInfo);
  OWN(clWaitForEvents);
  OWN(clGetEventInfo);
  OWN(clRetainEvent);
  OWN(clReleaseEvent);
  OWN(clGetEventProfilingInfo);
  OWN(clFlush);
  OWN(clFinish);
  OWN(clEnqueueReadBuffer);
  OWN(clEnqueueWriteBuffer);
  OWN(clEnqueueCopyBuffer);
  OWN(clEnqueueReadImage);
  OWN(clEnqueueWriteImage);
  OWN(clEnqueueCopyImage);
  OWN(clEnqueueCopyImageToBuffer);
  OWN(clEnqueueCopyBufferToImage);
  OWN(clEnqueueMapBuffer);
  OWN(clEnqueueMapImage);
  OWN(clEnqueueUnmapMemObject);
  OWN(clEnqueueNDRangeKernel);
  OWN(clEnqueueTask);
  OWN(clEnqueueNativeKernel);
  OWN(clEnqueueMarker);
  OWN(clEnqueueWaitForEvents);
  OWN(clEnqueueBarrier);
  OWN(clGetExtensionFunctionAddress);
  OWN(clSetEventCallback);
  OWN(clCreateSubBuffer);
  OWN(clSetMemObjectDestructorCallback);
  OWN(clCreateUserEvent);
  OWN(clSetUserEventStatus);
  OWN(clEnqueueReadBufferRect);
  OWN(clEnqueueWriteBufferRect);
  OWN(clEnqueueCopyBufferRect);
  OWN(clCreateSubDevices);
  OWN(clRetainDevice);
  OWN(clReleaseDevice);
  OWN(clCreateImage);
  OWN(clCreateProgramWithBuiltInKernels);
  OWN(clCompileProgram);
  OWN(clLinkProgram);
  OWN(clUnloadPlatformCompiler);
  OWN(clGetKernelArgInfo);
  OWN(clEnqueueFillBuffer);
  OWN(clEnqueueFillImage);
  OWN(clEnqueueMigrateMemObjects);
  OWN(clEnqueueMarkerWithWaitList);
  OWN(clEnqueueBarrierWithWaitList);
  OWN(clGetExtensionFunctionAddressForPlatform);
  OWN(clCreateCommandQueueWithProperties);
  OWN(clCreatePipe);
  OWN(clGetPipeInfo);
  OWN(clSVMAlloc);
  OWN(clSVMFree);
  OWN(clEnqueueSVMFree);
  OWN(clEnqueueSVMMemcpy);
  OWN(clEnqueueSVMMemFill);
  OWN(clEnqueueSVMMap);
  OWN(clEnqueueSVMUnmap);
  OWN(clCreateSamplerWithProperties);
  OWN(clSetKernelArgSVMPointer);
  OWN(clSetKernelExecInfo);
  OWN(clCloneKernel);
  OWN(clCreateProgramWithIL);
  OWN(clEnqueueSVMMigrateMem);
  OWN(clGetDeviceAndHostTimer);
  OWN(clGetHostTimer);
  OWN(clGetKernelSubGroupInfo);
  OWN(clSetDefaultDeviceCommandQueue);
  OWN(clSetProgramReleaseCallback);
  OWN(clSetProgramSpecializationConstant);
  OWN(clCreateBufferWithProperties);
  OWN(clCreateImageWithProperties);
  OWN(clSetContextDestructorCallback);
#undef OWN
  Entries.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo;
  Entries.clCreateFromGLBuffer = Refusal();
  Entries.clCreateFromGLTexture2D = Refusal();
  Entries.clCreateFromGLTexture3D = Refusal();
  Entries.clCreateFromGLRenderbuffer = Refusal();
  Entries.clGetGLObjectInfo = Refusal();
  Entries.clGetGLTextureInfo = Refusal();
  Entries.clEnqueueAcquireGLObjects = Refusal();
  Entries.clEnqueueReleaseGLObjects = Refusal();
  Entries.clGetGLContextInfoKHR = Refusal();
  Entries.clCreateSubDevicesEXT = Refusal();
  Entries.clRetainDeviceEXT = Refusal();
  Entries.clReleaseDeviceEXT = Refusal();
  Entries.clCreateEventFromGLsyncKHR = Refusal();
  Entries.clCreateFromGLTexture = Refusal();
  Entries.clCreateFromEGLImageKHR = Refusal();
  Entries.clEnqueueAcquireEGLObjectsKHR = Refusal();
  Entries.clEnqueueReleaseEGLObjectsKHR = Refusal();
  Entries.clCreateEventFromEGLSyncKHR = Refusal();
  return Entries;
}();

struct ExtensionFunction {
  std::string_view Extension;
  std::string_view Name;
  void *Address;
};

void *findExtensionFunction(std::string_view Name) {
  constexpr std::string_view Usm = "cl_intel_unified_shared_memory";
  constexpr std::string_view Recording = "cl_khr_command_buffer";
#define ALIAS(EXTENSION, NAME, FUNCTION) {EXTENSION, #NAME, reinterpret_cast<void *>(FUNCTION)}
#define OWN(EXTENSION, NAME) ALIAS(EXTENSION, NAME, NAME)
#define NEWER(EXTENSION, NAME) ALIAS(EXTENSION, NAME, api::NAME)
  const ExtensionFunction Functions[] = {
      OWN("cl_khr_icd", clIcdGetPlatformIDsKHR),
      OWN("cl_khr_icd", clGetPlatformInfo),
      ALIAS("cl_khr_icd", clSettleChecksWEFT, check::host::settle),
      ALIAS("cl_khr_create_command_queue", clCreateCommandQueueWithPropertiesKHR, clCreateCommandQueueWithProperties),
      ALIAS("cl_khr_il_program", clCreateProgramWithILKHR, clCreateProgramWithIL),
      ALIAS("__opencl_c_subgroups", clGetKernelSubGroupInfoKHR, clGetKernelSubGroupInfo),
      OWN("cl_khr_suggested_local_work_size", clGetKernelSuggestedLocalWorkSizeKHR),
      NEWER("cl_intel_global_variable_access", clGetDeviceGlobalVariablePointerINTEL),
      NEWER("cl_intel_global_variable_access", clEnqueueReadGlobalVariableINTEL),
      NEWER("cl_intel_global_variable_access", clEnqueueWriteGlobalVariableINTEL),
      OWN(Usm, clHostMemAllocINTEL),
      OWN(Usm, clDeviceMemAllocINTEL),
      OWN(Usm, clSharedMemAllocINTEL),
      OWN(Usm, clMemFreeINTEL),
      OWN(Usm, clMemBlockingFreeINTEL),
      OWN(Usm, clGetMemAllocInfoINTEL),
      OWN(Usm, clSetKernelArgMemPointerINTEL),
      OWN(Usm, clEnqueueMemFillINTEL),
      OWN(Usm, clEnqueueMemsetINTEL),
      OWN(Usm, clEnqueueMemcpyINTEL),
      OWN(Usm, clEnqueueMigrateMemINTEL),
      OWN(Usm, clEnqueueMemAdviseINTEL),
      NEWER("cl_ext_buffer_device_address", clSetKernelArgDevicePointerEXT),
      NEWER(Recording, clCreateCommandBufferKHR),
      NEWER(Recording, clRetainCommandBufferKHR),
      NEWER(Recording, clReleaseCommandBufferKHR),
      NEWER(Recording, clFinalizeCommandBufferKHR),
      NEWER(Recording, clEnqueueCommandBufferKHR),
      NEWER(Recording, clGetCommandBufferInfoKHR),
      NEWER(Recording, clCommandBarrierWithWaitListKHR),
      NEWER(Recording, clCommandCopyBufferKHR),
      NEWER(Recording, clCommandCopyBufferRectKHR),
      NEWER(Recording, clCommandCopyBufferToImageKHR),
      NEWER(Recording, clCommandCopyImageKHR),
      NEWER(Recording, clCommandCopyImageToBufferKHR),
      NEWER(Recording, clCommandFillBufferKHR),
      NEWER(Recording, clCommandFillImageKHR),
      NEWER(Recording, clCommandNDRangeKernelKHR),
      NEWER(Recording, clCommandSVMMemcpyKHR),
      NEWER(Recording, clCommandSVMMemFillKHR),
      NEWER(MutableDispatch, clUpdateMutableCommandsKHR),
      NEWER(MutableDispatch, clGetMutableCommandInfoKHR),
  };
#undef NEWER
#undef OWN
#undef ALIAS
  for (const ExtensionFunction &Each : Functions)
    if (Each.Name == Name && device::profile().has(Each.Extension))
      return Each.Address;
  return nullptr;
}

} // namespace

const void *dispatchTable() {
  // The one entry of OpenCL 3.1 follows the last of 3.0, where the headers' table may end.
  constexpr size_t OlderBytes = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void *);
  static const auto Entries = [] {
    std::array<void *, OlderBytes / sizeof(void *) + 1> All{};
    std::memcpy(static_cast<void *>(All.data()), &Table, OlderBytes);
    All.back() = reinterpret_cast<void *>(clGetKernelSuggestedLocalWorkSizeKHR);
    return All;
  }();
  return static_cast<const void *>(Entries.data());
}

} // namespace weft

using namespace weft;

WEFT_EXPORT void *clGetExtensionFunctionAddress(const char *Name) {
  return apiCreate(nullptr, nullptr, [&] { return Name ? findExtensionFunction(Name) : nullptr; });
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id Handle, const char *Name) {
  return isHandleOf<Platform>(Handle) ? clGetExtensionFunctionAddress(Name) : nullptr;
}
