// cl_khr_kernel_clock. All scopes read the clock of the device's profiling.
#include "overloads.h"

#define DEFINE_CLOCK(SCOPE)                                                                                            \
  BUILTIN ulong clock_read_##SCOPE(void) { return weft_serve(ReadClock, 0, 0, 0, 0, NULL); }                           \
  BUILTIN uint2 clock_read_hilo_##SCOPE(void) { return as_uint2(clock_read_##SCOPE()); }
DEFINE_CLOCK(device)
DEFINE_CLOCK(work_group)
DEFINE_CLOCK(sub_group)
