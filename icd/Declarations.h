// The OpenCL headers with every deprecated call, and what the older ones that Weft builds against lack.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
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

extern "C" cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id, cl_program, const char *, size_t *, void **);
extern "C" cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
                                                   void *, cl_uint, const cl_event *, cl_event *);
extern "C" cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
                                                    const void *, cl_uint, const cl_event *, cl_event *);

/// For the few functions that a loader looks up by name.
#define WEFT_EXPORT __attribute__((visibility("default")))
