// A printf runs lane by lane, and the rest of the kernel does not.
// RUN: %avx2 --vector-width=8 --explain | FileCheck %s
// CHECK: k: width 8
kernel void k(global float *data) {
  // CHECK: .cl:[[@LINE+1]]:{{.*}} dense load
  float v = data[get_global_id(0)];
  if (v < 0)
    // CHECK: .cl:[[@LINE+1]]:{{.*}} lane by lane: printf
    printf("%f\n", v);
}
