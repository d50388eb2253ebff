// VMINPD would flush the denormal that is only moved here. Half of the comparisons are turned round by a constant mask.
// RUN: %avx512 -cl-denorms-are-zero --tuning intel --hot --disjoint --local-size 32 --emit asm | FileCheck %s \
// RUN:   --implicit-check-not vminpd --implicit-check-not vmaxpd
// CHECK: vcmp{{.*}}pd
kernel void sort(global double *values) {
  local double tile[64];
  const int own = get_local_id(0);
  tile[own] = values[own], tile[own + 32] = values[own + 32];
  for (int size = 2; size <= 64; size *= 2)
    for (int step = size / 2; step > 0; step >>= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const int low = 2 * own - (own & (step - 1));
      const double first = tile[low], second = tile[low + step];
      if ((first > second) == ((low & size) == 0))
        tile[low] = second;
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  values[own] = tile[own], values[own + 32] = tile[own + 32];
}
