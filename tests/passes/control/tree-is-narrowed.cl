// Each level of a tree visits only the work-items that take part, and saves nothing.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not=gather --implicit-check-not="lane by lane"
// CHECK: regions between barriers, 0 bytes saved
kernel void k(local float *sums) {
  uint id = get_local_id(0);
  for (uint active = get_local_size(0) / 2; active > 0; active /= 2) {
    // CHECK: .cl:[[@LINE+1]]:{{.*}} only work-items that can pass this test are visited
    if (id < active)
      sums[id] += sums[id + active];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
