// RUN: %avx2 --hot --emit asm --schedule=width=1,loops=along | FileCheck %s
// CHECK-DAG: vpsadbw {{.*}}ymm
// CHECK-DAG: vpmaddwd {{.*}}ymm
kernel void k(global const uchar *a, global const uchar *b, global int *out) {
  int sum = 0;
  for (int i = 0; i < 512; i++)
    sum += abs(a[get_global_id(0) * 512 + i] - b[i]);
  out[get_global_id(0)] = sum;
}

kernel void products(global const char *a, global const char *b, global int *out) {
  int sum = 0;
  for (int i = 0; i < 512; i++)
    sum += a[get_global_id(0) * 512 + i] * b[i];
  out[get_global_id(0)] = sum;
}
