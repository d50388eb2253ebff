// The least work that can still be checked.
#ifndef STEP
#define STEP 1
#endif

__kernel void increment(__global uint *counters) { counters[get_global_id(0)] += STEP; }
