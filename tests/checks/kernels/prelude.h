// A line that ends in the name of a check must be part of such a finding, and each finding must have such a line.
// Kernels without one are correct.
#define KERNEL(NAME, ...) kernel void NAME(global int *in, global int *out __VA_OPT__(, ) __VA_ARGS__)
#define G ((int)get_global_id(0))
#define L ((int)get_local_id(0))
