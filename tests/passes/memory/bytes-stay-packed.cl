// A uchar4 is one word in each lane, so it needs no shuffle.
// RUN: %avx2 --explain | FileCheck %s --implicit-check-not=interleaved
// CHECK-DAG: dense load
// CHECK-DAG: dense store
kernel void k(global uchar4 *pixels) {
  uchar4 pixel = pixels[get_global_id(0)];
  pixels[get_global_id(0)] = pixel.zyxw + (uchar4)(1);
}
