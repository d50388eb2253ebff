// RUN: %avx2 --hot --local-size 64 --explain | FileCheck %s --implicit-check-not=gather --implicit-check-not=scatter
// RUN: %avx2 --hot --local-size 64 --explain --schedule unroll-levels=0 | FileCheck %s --check-prefix=ROLLED
// CHECK: each level between barriers has its own code
// ROLLED: gather
kernel void k(global int *data) {
  local int tile[128];
  const int id = get_local_id(0);
  tile[id] = data[id];
  tile[id + 64] = data[id + 64];
  for (int step = 64; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int low = 2 * (id & -step) + (id & (step - 1)), a = tile[low], b = tile[low + step];
    tile[low] = a + b;
    tile[low + step] = a - b;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = tile[id] ^ tile[id + 64];
}
