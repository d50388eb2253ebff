// A batch of 1024-point FFTs, one for each group: Stockham's algorithm in radix 4, in local memory.
#define POINTS 1024
#define ITEMS (POINTS / 4)

float2 multiply(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
transform(__global const float2 *signal, __global float2 *spectrum, __global const float2 *twiddle) {
  __local float2 stage[POINTS];
  const int item = get_local_id(0);
  const int first = get_group_id(0) * POINTS;
  float2 v[4];
  for (int i = 0; i < 4; i++)
    v[i] = signal[first + item + i * ITEMS];
  for (int span = 1; span < POINTS; span *= 4) {
    const int k = item & (span - 1);
    for (int i = 1; i < 4; i++)
      v[i] = multiply(v[i], twiddle[i * k * (ITEMS / span)]);
    const float2 even_sum = v[0] + v[2], even_difference = v[0] - v[2];
    const float2 odd_sum = v[1] + v[3], odd_turned = (float2)(v[1].y - v[3].y, v[3].x - v[1].x);
    const int to = (item - k) * 4 + k;
    stage[to] = even_sum + odd_sum;
    stage[to + span] = even_difference + odd_turned;
    stage[to + 2 * span] = even_sum - odd_sum;
    stage[to + 3 * span] = even_difference - odd_turned;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 4; i++)
      v[i] = stage[item + i * ITEMS];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; i++)
    spectrum[first + item + i * ITEMS] = v[i];
}
