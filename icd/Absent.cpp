// The optional parts of OpenCL 3.0 that the device reports as absent. Each call gives the error laid down for that.
#include "Platform.h"

#include "weft/runtime/Program.h"
#include "weft/runtime/Queue.h"

using namespace weft;

cl_mem clCreatePipe(cl_context Handle, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&]() -> cl_mem {
    unwrap<Context>(Handle);
    refuse(CL_INVALID_OPERATION, "the device has no pipes");
  });
}

cl_int clGetPipeInfo(cl_mem Handle, cl_pipe_info, size_t, void *, size_t *) {
  return apiCall(Handle, [] { refuse(CL_INVALID_MEM_OBJECT, "the device has no pipes"); });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context Handle, cl_device_id DeviceHandle, cl_command_queue) {
  return apiCall(Handle, [&] {
    unwrapDeviceOf(unwrap<Context>(Handle), DeviceHandle);
    refuse(CL_INVALID_OPERATION, "the device has no device-side queues");
  });
}

cl_int clSetCommandQueueProperty(cl_command_queue Handle, cl_command_queue_properties, cl_bool,
                                 cl_command_queue_properties *) {
  return apiCall(Handle, [&] {
    unwrap<Queue>(Handle);
    refuse(CL_INVALID_OPERATION, "a queue's properties cannot be changed");
  });
}

cl_int clSetProgramReleaseCallback(cl_program Handle, void(CL_CALLBACK *)(cl_program, void *), void *) {
  return apiCall(Handle, [&] {
    unwrap<Program>(Handle);
    refuse(CL_INVALID_OPERATION, "the device has no destructors of program-scope variables");
  });
}
