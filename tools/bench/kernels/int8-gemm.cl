// A quantised matrix product, C = A * transpose(B), with four bytes of a row packed together and tiles in local memory.
#define TILE 16

int dot4(char4 a, char4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
multiply(__global const char4 *a, __global const char4 *b, __global int *c, int quads) {
  __local char4 a_tile[TILE][TILE], b_tile[TILE][TILE];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int row = get_global_id(1), first_column = get_group_id(0) * TILE;
  int sum = 0;
  for (int k = 0; k < quads; k += TILE) {
    a_tile[ty][tx] = a[row * quads + k + tx];
    b_tile[tx][ty] = b[(first_column + ty) * quads + k + tx];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; i++)
      sum += dot4(a_tile[ty][i], b_tile[i][tx]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * get_global_size(0) + first_column + tx] = sum;
}
