// Four bytes are one load for each lane, and pixels at clamped ids are dense where a test allows.
// RUN: %avx2 --vector-width=8 --emit=ir --kernel=quad | FileCheck %s --implicit-check-not='load i8'
// RUN: %avx2 --vector-width=8 --hot --explain --kernel=pixel | FileCheck %s --check-prefix=PIXEL
// CHECK: load <4 x i8>
kernel void quad(global int *out, global const uchar *in, global const int *order) {
  global const uchar *own = in + order[get_global_id(0)];
  out[get_global_id(0)] = own[0] * own[1] + own[2] * own[3];
}

kernel void pixel(global int *out, global const uchar *in, int width) {
  const int at = 3 * clamp((int)get_global_id(0) - 1, 0, width - 1);
  // PIXEL: .cl:[[@LINE+1]]:{{.*}} gather of 3 neighbours, transposed, or dense where a test allows
  out[get_global_id(0)] = in[at] * in[at + 1] + in[at + 2];
}
