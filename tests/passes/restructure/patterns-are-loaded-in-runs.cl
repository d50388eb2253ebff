// RUN: %avx2 --hot --kernel k --explain | FileCheck %s --implicit-check-not=gather
// RUN: %avx2 --hot --kernel spans_rows --local-size 4,8 --explain | FileCheck %s --check-prefix=ROWS
kernel void k(global const float *in, global float *out) {
  const int id = get_global_id(0);
  // CHECK: .cl:[[@LINE+1]]:{{.*}} load in a pattern that repeats
  out[id] = in[id / 4 * 40 + id % 4];
}

kernel void spans_rows(global const float *in, global float *out) {
  // ROWS: .cl:[[@LINE+1]]:{{.*}} load in a pattern that repeats
  const float own = in[get_global_id(1) * 64 + get_global_id(0)];
  out[get_global_id(1) * 64 + get_global_id(0)] = sub_group_reduce_add(own);
}
