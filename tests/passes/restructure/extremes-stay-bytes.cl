// RUN: %avx2 --hot --disjoint --schedule width=32 --emit=asm | FileCheck %s --implicit-check-not=vpmovzx
// CHECK-DAG: vpminub {{.*}}ymm
// CHECK-DAG: vpmaxub {{.*}}ymm
kernel void k(global const uchar *a, global const uchar *b, global const uchar *c, global uchar *out) {
  const int id = get_global_id(0), p = a[id], q = b[id], r = c[id];
  const int low = min(min(p, q), r), high = max(max(p, q), r);
  out[id] = (p + q + r - low - high) ^ (high - low);
}
