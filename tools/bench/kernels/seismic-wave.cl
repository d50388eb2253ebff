// One step of the acoustic wave equation, eighth order in space. Each work-item marches through z with its column in
// registers. The grids have a halo of RADIUS cells.
#define RADIUS 4

__kernel void propagate(__global const float *previous, __global const float *current, __global const float *velocity,
                        __global float *next, __constant float *coefficient, int size) {
  const int plane = size * size;
  int at = RADIUS * plane + (get_global_id(1) + RADIUS) * size + get_global_id(0) + RADIUS;
  float column[2 * RADIUS + 1];
  for (int i = 1; i <= 2 * RADIUS; i++)
    column[i] = current[at + (i - 1 - RADIUS) * plane];
  for (int z = RADIUS; z < size - RADIUS; z++, at += plane) {
#pragma unroll
    for (int i = 0; i < 2 * RADIUS; i++)
      column[i] = column[i + 1];
    column[2 * RADIUS] = current[at + RADIUS * plane];
    float laplacian = 3 * coefficient[0] * column[RADIUS];
#pragma unroll
    for (int r = 1; r <= RADIUS; r++)
      laplacian += coefficient[r] * (column[RADIUS - r] + column[RADIUS + r] + current[at - r] + current[at + r] +
                                     current[at - r * size] + current[at + r * size]);
    next[at] = 2 * column[RADIUS] - previous[at] + velocity[at] * laplacian;
  }
}
