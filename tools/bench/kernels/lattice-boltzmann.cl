// One step of a D2Q9 lattice Boltzmann flow on a torus: pull from the neighbours, then bounce back or relax.
__constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float weight[9] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                              1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

__kernel void stream_collide(__global const float *before, __global float *after, __global const uchar *solid,
                             int width, int height, float omega) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int cells = width * height, cell = y * width + x;
  float f[9];
  for (int i = 0; i < 9; i++) {
    const int from_x = (x - step_x[i] + width) % width;
    const int from_y = (y - step_y[i] + height) % height;
    f[i] = before[i * cells + from_y * width + from_x];
  }
  if (solid[cell]) {
    for (int i = 0; i < 9; i++)
      after[i * cells + cell] = f[opposite[i]];
    return;
  }
  float density = 0, ux = 0, uy = 0;
  for (int i = 0; i < 9; i++) {
    density += f[i];
    ux += step_x[i] * f[i];
    uy += step_y[i] * f[i];
  }
  ux /= density;
  uy /= density;
  for (int i = 0; i < 9; i++) {
    const float along = step_x[i] * ux + step_y[i] * uy;
    const float balance = weight[i] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
    after[i * cells + cell] = f[i] + omega * (balance - f[i]);
  }
}
