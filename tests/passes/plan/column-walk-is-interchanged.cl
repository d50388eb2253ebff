// Work-items take turns in a loop down columns, but not in one along a row.
// RUN: %avx2 --explain --hot --kernel=columns | FileCheck %s
// RUN: %avx2 --explain --hot --kernel=window | FileCheck %s --check-prefix=WINDOW
// CHECK: work-items take turns
kernel void columns(global float *out, global const float *in, int rows, int width) {
  float sum = 0;
  for (int row = 0; row < rows; row++)
    sum += in[row * width + get_global_id(0)];
  out[get_global_id(0)] = sum;
}

// WINDOW-NOT: work-items take turns
kernel void window(global float *out, global const float *in, int taps) {
  float sum = 0;
  for (int tap = 0; tap < taps; tap++)
    sum += in[tap + get_global_id(0)];
  out[get_global_id(0)] = sum;
}
