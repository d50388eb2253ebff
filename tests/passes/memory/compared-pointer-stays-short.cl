// A pointer that has just been followed lies in its buffer, so comparing it does not cost a 64-bit offset.
// RUN: %avx2 --schedule=width=8,loops=lanes --emit ir | FileCheck %s --implicit-check-not='phi <{{[0-9]+}} x {{i64|ptr}}'
// CHECK: phi <{{[0-9]+}} x i32>
kernel void k(global const int *starts, global const float *in, global float *out) {
  const int id = get_global_id(0);
  float sum = 0;
  for (global const float *p = in + starts[id], *end = in + starts[id + 1]; p < end; ++p)
    sum += *p;
  out[id] = sum;
}
