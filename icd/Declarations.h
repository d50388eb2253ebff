// The OpenCL headers with every deprecated call, and what the older ones that Weft builds against lack.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "weft/api/Extensions.h"

/// For the few functions that a loader looks up by name.
#define WEFT_EXPORT __attribute__((visibility("default")))
