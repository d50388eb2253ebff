// A finite impulse response filter. Each group stages its samples and their overlap in local memory.
__kernel void filter(__global const float *samples, __constant float *taps, __global float *filtered, int tap_count,
                     __local float *window) {
  const int item = get_local_id(0), items = get_local_size(0);
  const int first = get_group_id(0) * items;
  for (int i = item; i < items + tap_count - 1; i += items)
    window[i] = samples[first + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int t = 0; t < tap_count; t++)
    sum += taps[t] * window[item + t];
  filtered[first + item] = sum;
}
